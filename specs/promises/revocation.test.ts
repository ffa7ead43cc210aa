// Three ways to take a permission back. `specs/browser/consent/revocation.test.ts` has the others.
import { beforeAll, expect, test } from 'vitest';
import { dragOutOfGroup, groupTitles } from '../support/chrome-ui.ts';
import { servePages, startPaired } from '../support/index.ts';
import { expectRevoked } from '../support/queued-click.ts';

let setup, browser, owner;

beforeAll(async () => {
  setup = await startPaired();
  ({ browser, owner } = setup);
});

test.each([
  ['leaving the tab group', ['tab_not_found', 'stale_ref'], { revoke: ({ url }) => dragOutOfGroup(browser, url) }],
  [
    '"Enabled" off',
    ['disabled'],
    { revoke: () => owner.set('Enabled', false), restore: () => owner.set('Enabled', true) },
  ],
  ['mode "Read"', ['read_only'], { revoke: ({ site }) => owner.setMode(site.origin, 'Read') }],
])('%s stops a queued action and the next', (_way, codes, revocation) => expectRevoked(setup, codes, revocation));

test('"Enabled" off ends a running call, and the reading that is queued behind it', async () => {
  const site = await servePages();
  await owner.allow(site.origin, 'Read');
  const { tab } = await setup.agent.must('open', { url: site.page('<p>Balance 120</p>') });
  const calls = [setup.agent.call('wait', { tab, text: 'Never' }), setup.agent.call('read', { tab })];
  await setup.agent.must('tabs');
  await expect.poll(() => groupTitles(browser)).toContain('Postern · running');
  await owner.set('Enabled', false);
  expect((await Promise.all(calls)).map(({ error }) => error)).toEqual(['disabled', 'disabled']);
});
