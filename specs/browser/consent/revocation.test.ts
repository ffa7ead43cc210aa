import { beforeAll, expect, test } from 'vitest';
import { EXTENSION_ID } from '../../../actions/extension-id.ts';
import { shiftClock } from '../../support/chrome-ui.ts';
import { refIn, servePages, startPaired, until } from '../../support/index.ts';
import { expectRevoked, queueClick } from '../../support/queued-click.ts';

const HOUR = 3_600_000;

let setup, postern, browser, owner, agent;

beforeAll(async () => {
  setup = await startPaired();
  ({ postern, browser, owner, agent } = setup);
});

async function freshSite() {
  const site = await servePages();
  await owner.allow(site.origin);
  return site;
}

test.each([
  [
    '"Allow page control" off',
    ['disabled'],
    { revoke: () => owner.set('Allow page control', false), restore: () => owner.set('Allow page control', true) },
  ],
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
])('%s stops a queued action and the next', (_way, codes, revocation) => expectRevoked(setup, codes, revocation));

/** A site whose grant has eight seconds left, given under a clock that was set back. */
async function siteWithShortGrant() {
  const site = await freshSite();
  await shiftClock(browser, 8000 - HOUR);
  const granting = agent.must('activate', {
    ref: refIn(await agent.must('open', { url: site.page('<button>Go</button>') }), 'Go'),
  });
  await owner.answer('Allow for 1 hour');
  await granting;
  await shiftClock(browser, 0);
  // If the link compared clocks meanwhile, each call seems an hour late until it next does, and the grant would lapse.
  const isInTime = async () => (await agent.call('snapshot')).error !== 'timeout';
  if (await isInTime()) return site;
  await until(isInTime, 'the link to compare clocks again');
  return siteWithShortGrant();
}

test('a lapsed grant stops a queued action, which must ask again', async () => {
  const site = await siteWithShortGrant();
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
