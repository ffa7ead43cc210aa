import { beforeAll, expect, test } from 'vitest';
import { EXTENSION_ID } from '../../actions/extension-id.ts';
import { dragOutOfGroup, shiftClock } from '../support/chrome-ui.ts';
import { refIn, servePages, startPaired } from '../support/index.ts';
import { queueClick } from '../support/queued-click.ts';

const HOUR = 3_600_000;

let setup, postern, browser, owner, agent;

beforeAll(async () => {
  setup = await startPaired();
  ({ postern, browser, owner, agent } = setup);
});

async function freshSite(mode) {
  const site = await servePages();
  await owner.allow(site.origin, mode);
  return site;
}

const switchOff = (name) => ({ revoke: () => owner.set(name, false), restore: () => owner.set(name, true) });

test.each([
  ['leaving the tab group', ['tab_not_found', 'stale_ref'], { revoke: ({ url }) => dragOutOfGroup(browser, url) }],
  ['"Enabled" off', ['disabled'], switchOff('Enabled')],
  ['"Allow page control" off', ['disabled'], switchOff('Allow page control')],
  ['mode "Read"', ['read_only'], { revoke: ({ site }) => owner.setMode(site.origin, 'Read') }],
  [
    'removing the site on the options page',
    ['site_not_allowed'],
    {
      revoke: ({ site }) =>
        owner.onPage('options.html', async (ui) => {
          await ui.click(`Remove ${site.origin}`);
          await expect
            .poll(() =>
              ui.page.eval((origin) => chrome.permissions.contains({ origins: [`${origin}/*`] }), site.origin),
            )
            .toBe(false);
        }),
    },
  ],
  [
    "removing the site in Chrome's settings",
    ['site_not_allowed'],
    {
      async revoke({ site }) {
        const settings = await browser.open('chrome://extensions/');
        await settings.eval(
          (id, pattern) => chrome.developerPrivate.removeHostPermission(id, pattern),
          EXTENSION_ID,
          `${site.origin}/*`,
        );
        await settings.close();
      },
    },
  ],
  [
    '`postern pause`, until the popup resumes',
    ['disabled'],
    { revoke: () => postern.cli('pause'), restore: () => owner.set('Enabled', true) },
  ],
])('%s stops a queued action and the next', async (_way, codes, { revoke, restore }) => {
  const site = await freshSite('Act');
  const click = await queueClick(setup, site);
  await revoke({ site, url: click.url });
  expect(codes).toContain((await click.release()).error);
  expect(codes).toContain((await click.again()).error);
  expect(await click.count()).toBe(0);
  await restore?.();
  if (restore) expect((await click.again()).error).toBeUndefined();
});

test('a lapsed grant stops a queued action, which must ask again', async () => {
  const site = await freshSite();
  await shiftClock(browser, 8000 - HOUR);
  const granting = agent.must('activate', {
    ref: refIn(await agent.must('open', { url: site.page('<button>Go</button>') }), 'Go'),
  });
  await owner.answer('Allow for 1 hour');
  await granting;
  await shiftClock(browser, 0);

  const click = await queueClick(setup, site);
  await shiftClock(browser, 8000);
  const queued = click.release();
  await owner.answer('Deny');
  expect((await queued).error).toBe('denied');
  expect(await click.count()).toBe(0);
});

test('a grant removed on the options page covers nothing more', async () => {
  const site = await freshSite();
  const ref = refIn(await agent.must('open', { url: site.page('<button onclick="record(1)">Go</button>') }), 'Go');
  const granting = agent.must('activate', { ref });
  await owner.answer('Allow for 1 hour');
  await granting;
  await owner.onPage('options.html', (ui) => ui.click(`Revoke assistant on ${site.origin}`));

  const next = agent.call('activate', { ref });
  await owner.answer('Deny');
  expect((await next).error).toBe('denied');
  expect(site.records).toEqual([1]);
});
