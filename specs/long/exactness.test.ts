import { test } from 'vitest';
import { expectChangesRefused, expectRefusedWhileSending, expectUnknown } from '../support/exactness.ts';

test.each(['gmail', 'slack'] as const)('%s delivers nothing that changed after sealing', (name) =>
  expectChangesRefused(name),
);

test('a send waits out no notice of an earlier one: it is not activated while the site is still sending', () =>
  expectRefusedWhileSending());

test("an acknowledgement that is old, unsettled or another's gives unknown", async () => {
  const mailCases = [
    ['none', 'visible'],
    ['none', 'hidden'],
    ['old-shown-again', 'hidden'],
    ['old-reinserted', 'hidden'],
    ['other-composer'],
    ['stays-sending'],
    ['other-notice'],
    ['account-switch'],
  ];
  const chatCases = [
    'stays-pending',
    'failed',
    'earlier-identical',
    'someone-else',
    'someone-else-follow-up',
    'other-conversation',
    'other-text',
    'account-switch',
  ];
  await expectUnknown(mailCases, chatCases);
});
