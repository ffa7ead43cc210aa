import { PNG } from 'pngjs';
import { beforeAll, expect, test } from 'vitest';
import { extensionUrl } from '../../cli/browser/browser.ts';
import { badge, inWorker } from '../support/chrome-ui.ts';
import { makeCertificate, refIn, servePages, startPaired } from '../support/index.ts';

const PRIVATE =
  '<title>PRIVATE title</title><body style="background:#f0f"><h1>PRIVATE text</h1><button>PRIVATE button</button>';
const LOOK_ALIKES = ['shop.example.evil.test', 'xshop.example', 'www.shop.example'];

let postern, browser, owner, agent, site, other, shop, hidden;

beforeAll(async () => {
  const certificate = await makeCertificate('shop.example', ...LOOK_ALIKES);
  [site, other, shop] = await Promise.all([
    servePages(),
    servePages({ '/PRIVATE-path': PRIVATE }),
    servePages({ '/': 'Shop' }, certificate),
  ]);
  const hosts = Object.fromEntries(['shop.example', ...LOOK_ALIKES].map((host) => [host, shop.port]));
  ({ postern, browser, owner, agent } = await startPaired({ hosts, certificate: certificate.cert }));
  hidden = `${other.origin}/PRIVATE-path?PRIVATE-query`;
  await owner.allow(site.origin, 'Act');
  await owner.allow('https://shop.example/');
});

const redirectTo = (location) => (_request, response) => void response.writeHead(302, { location }).end();

async function expectDark(tab) {
  for (const [tool, args] of [
    ['snapshot'],
    ['read'],
    ['screenshot'],
    ['scroll', { direction: 'down' }],
    ['wait', { text: 'text' }],
    ['navigate', { go: 'reload' }],
  ]) {
    const result = await agent.call(tool, { tab, ...args });
    expect(result, tool).toMatchObject({ error: 'site_not_allowed', message: expect.stringContaining(other.origin) });
    expect(result.image).toBeUndefined();
    expect(result.text).not.toContain('PRIVATE');
  }
  const { tabs } = await agent.must('tabs');
  expect(tabs.find((listed) => listed.tab === tab)).toEqual({ tab, origin: other.origin, browser: expect.any(String) });
  expect(await postern.cli('journal', '--json')).not.toContain('PRIVATE');
}

test('a redirect leaves the tab dark', async () => {
  site.routes['/away'] = redirectTo(hidden);
  const opened = await agent.call('open', { url: `${site.origin}/away` });
  expect(opened).toMatchObject({ error: 'site_not_allowed', origin: other.origin });
  expect(opened.text).not.toContain('PRIVATE');
  await expectDark(opened.tab);
});

test('a followed link reports only the origin, and going back works', async () => {
  site.routes['/out'] = redirectTo(hidden);
  const page = await agent.must('open', { url: site.page('<a href="/out">Onward</a>') });
  const followed = await agent.must('activate', { ref: refIn(page, 'Onward') });
  expect(followed.origin).toBe(other.origin);
  expect(followed.text).not.toContain('PRIVATE');
  await expectDark(page.tab);
  expect((await agent.must('navigate', { go: 'back' })).text).toContain('Onward');
});

test.each([
  ['tab', `window.open('/out')`],
  ['pop-up window', `window.open('/out', '', 'width=300,height=300')`],
])("a %s that a click opens is the agent's, and dark", async (_kind, script) => {
  site.routes['/out'] = redirectTo(hidden);
  const page = await agent.must('open', { url: site.page(`<button onclick="${script}">Open</button>`) });
  const activeTabs = () =>
    inWorker(browser, async () =>
      (await chrome.tabs.query({ active: true, windowType: 'normal' })).map(({ id }) => id),
    );
  const before = await activeTabs();
  const clicked = await agent.must('activate', { ref: refIn(page, 'Open') });
  expect(clicked.text).not.toContain('PRIVATE');
  const [tab] = clicked.opened;
  await expect
    .poll(async () => (await agent.must('tabs')).tabs.find((listed) => listed.tab === tab)?.origin)
    .toBe(other.origin);
  await expectDark(tab);
  expect(await activeTabs()).toEqual(before);
  await agent.must('close', { tab });
});

test('a frame leaks no text, title, path or pixel', async () => {
  const url = site.page(
    `<h1>Outer</h1><iframe src="${hidden}" width="600" height="400" onload="document.body.append('Framed')"></iframe>`,
  );
  await agent.must('open', { url });
  await agent.must('wait', { text: 'Framed' });
  for (const tool of ['snapshot', 'read'])
    expect((await agent.must(tool)).text).toSatisfy((text) => text.includes('Outer') && !text.includes('PRIVATE'));
  expect((await agent.call('wait', { text: 'PRIVATE text', timeout_ms: 200 })).error).toBe('timeout');

  const { data } = PNG.sync.read((await agent.must('screenshot')).image);
  let magenta = 0;
  for (let at = 0; at < data.length; at += 4) if (data[at] > 240 && data[at + 1] < 20 && data[at + 2] > 240) magenta++;
  expect(magenta).toBe(0);
});

test('look-alikes, other ports and what is no website are refused before any request', async () => {
  expect((await agent.must('open', { url: 'https://SHOP.example:443/' })).text).toContain('Shop');
  shop.requests.length = 0;
  const refused = [
    ...LOOK_ALIKES.map((host) => `https://${host}/`),
    'https://shop.example:8443/',
    'https://shop.example./',
    'https://shоp.example/',
    'http://shop.example/',
    'https://shop.example@xshop.example/',
    'https://ada:secret@shop.example/',
    `http://localhost:${site.port}/`,
    (await postern.proof()).page,
    'file:///',
    'data:text/html,hello',
    'javascript:document.write(1)',
    'chrome://settings',
    extensionUrl('approvals.html'),
  ];
  for (const url of refused) {
    for (const tool of ['open', 'navigate'])
      expect((await agent.call(tool, { url })).error, `${tool} ${url}`).toBe('site_not_allowed');
  }
  expect(shop.requests).toEqual([]);
  await owner.answer('Decline all');
  await expect.poll(() => badge(browser)).toBe('ON');
});

test('a site behind a sign-on works through `handoff`, with the identity provider never allowed', async () => {
  site.routes['/app'] = (request, response) =>
    request.path.includes('ticket')
      ? '<h1>Welcome back</h1>'
      : redirectTo(`${other.origin}/sign-on`)(request, response);
  other.routes['/sign-on'] = `${PRIVATE}<a href="${site.origin}/app?ticket">Sign in</a>`;
  const { tab, error, next } = await agent.call('open', { url: `${site.origin}/app` });
  expect({ error, next }).toEqual({ error: 'site_not_allowed', next: expect.stringContaining('handoff') });

  const handedOff = agent.must('handoff', { reason: 'Please sign in to the app' });
  const provider = await browser.find(({ url }) => url.endsWith('/sign-on'), 'the sign-on page');
  await expect.poll(() => badge(browser)).toBe('1');
  await provider.eval(() => document.querySelector('a').click());
  await browser.find(({ url }) => url.endsWith('?ticket'), 'the app');
  expect(await owner.answer('Done')).toContain('Please sign in to the app');
  expect(await handedOff).toMatchObject({ tab, text: expect.stringContaining('Welcome back') });
  expect((await agent.call('open', { url: hidden })).error).toBe('site_not_allowed');
});
