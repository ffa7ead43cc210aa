// A few cases of each kind. `specs/long/exactness.test.ts` runs them all.
import { test } from 'vitest';
import { expectChangesRefused, expectUnknown } from '../support/exactness.ts';

test('a mail whose recipients, body, attachment or account changed after sealing is not delivered', () =>
  expectChangesRefused('gmail', ['bcc', 'body', 'attachment', 'account']));

test('a chat message whose channel changed after sealing is not delivered', () =>
  expectChangesRefused('slack', ['channel']));

test('an old notice and an error notice give unknown', () =>
  expectUnknown(
    [
      ['none', 'visible'],
      ['old-shown-again', 'hidden'],
    ],
    ['failed'],
  ));
