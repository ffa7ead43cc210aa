// Three ways to take a permission back. `specs/browser/consent/revocation.test.ts` has the others.
import { beforeAll, test } from 'vitest';
import { dragOutOfGroup } from '../support/chrome-ui.ts';
import { startPaired } from '../support/index.ts';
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
