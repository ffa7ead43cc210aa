// `download` and `read` of an artifact. Chrome's own downloads are watched, and must stay at none.
import { createHash, randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { numberedLines } from '../support/editing.ts';
import { pdfOf } from '../support/files.ts';
import { type PageServer, refIn, refOn, type Setup, servePages, startPaired } from '../support/index.ts';
import type { Route } from '../support/pages.ts';

const BILL = pdfOf([['Total due 412.50']]);
const NOISE = randomBytes(3_000_000);
const LONG = numberedLines(3000, (line) => `${line};Müller;12,50 €`);
const hashOf = (content: Buffer | string) => createHash('sha256').update(content).digest('hex');
const serving =
  (content: Buffer | string, type: string, headers = {}): Route =>
  (_, response) =>
    response.writeHead(200, { 'content-type': type, ...headers }).end(content);
const named = (name: string) => ({ 'content-disposition': `attachment; ${name}` });

let setup: Setup;
let site: PageServer;
let other: PageServer;
const saved: string[] = [];

beforeAll(async () => {
  const routes = (): Record<string, Route> => ({
    '/bill': serving(BILL, 'application/pdf', named('filename=bill.pdf')),
    '/shown.pdf': serving(BILL, 'application/pdf'),
    '/noise': serving(gzipSync(NOISE), 'application/octet-stream', {
      'content-encoding': 'gzip',
      ...named("filename*=UTF-8''..%2F%C3%BCber.bin"),
    }),
    '/long.csv': serving(LONG, 'text/csv'),
    '/viewer': '<p>A viewer',
    '/away': (_, response) => response.writeHead(302, { location: `${other.origin}/bill` }).end(),
  });
  [setup, site, other] = await Promise.all([startPaired(), servePages(routes()), servePages(routes())]);
  await setup.owner.allow(site.origin, 'Act');
  await setup.browser.send('Browser.setDownloadBehavior', { behavior: 'deny', eventsEnabled: true });
  setup.browser.events.on('Browser.downloadWillBegin', ({ suggestedFilename }) => saved.push(suggestedFilename));
});
afterEach(async () => {
  expect(saved.splice(0)).toEqual([]);
  expect((await setup.agent.must('tabs')).tabs).toHaveLength(1);
  await setup.agent.must('close');
});

const open = async (html: string) =>
  refOn(await setup.agent.must('open', { url: site.page(html) }), /"Get"|embed|iframe/);
const download = async (html: string) => setup.agent.call('download', { ref: await open(html) });
const button = (script: string) => `<button onclick="${script}">Get</button>`;
const SAVE = `const url = window.URL.createObjectURL(new Blob(['a;1'], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href: url, download: 'rows.csv' }).click(); window.URL.revokeObjectURL(url)`;

test("a file is taken and read only behind the switch, and is one agent's", async () => {
  const { agent, owner, postern } = setup;
  const ref = await open('<a href=/bill>Get</a>');
  expect(await agent.call('download', { ref })).toMatchObject({ error: 'disabled' });
  expect(site.requests.map(({ path }) => path)).not.toContain('/bill');
  await owner.set('Allow reading files', true);
  const file = await agent.must('download', { ref });
  expect(file).toMatchObject({ name: 'bill.pdf', type: 'application/pdf', size: BILL.length, sha256: hashOf(BILL) });
  const artifact = { artifact: file.sha256 };
  expect((await agent.must('read', artifact)).text).toMatch(/<untrusted-page \w+>\n.*Total due 412\.50\n<\/untrusted/s);
  expect((await (await postern.agent('other')).call('read', artifact)).error).toBe('invalid_request');
  await owner.set('Allow reading files', false);
  expect((await agent.call('read', artifact)).error).toBe('disabled');
  await owner.set('Allow reading files', true);
});

test.each([
  ['<a href=/shown.pdf>Get</a>', 'shown.pdf', BILL],
  ['<a href=/noise target=_blank>Get</a>', 'über.bin', NOISE],
  ['<a href=/viewer download=page.html>Get</a>', 'page.html', '<p>A viewer'],
  ['<a href="data:text/plain,hi" download>Get</a>', 'download.txt', 'hi'],
  [`<a href=/bill onclick="window.open('/viewer', 'w', 'width=300'); return false">Get</a>`, 'bill.pdf', BILL],
  ['<form method=post action=/bill target=_blank><button>Get</button></form>', 'bill.pdf', BILL],
  [button(SAVE), 'rows.csv', 'a;1'],
  [button(`setTimeout(() => { ${SAVE} }, 1500)`), 'rows.csv', 'a;1'],
  [button("const tab = window.open(); fetch('/viewer').then(() => tab.location = '/bill')"), 'bill.pdf', BILL],
  [
    button("document.body.append(Object.assign(document.createElement('iframe'), { hidden: true, src: '/bill' }))"),
    'bill.pdf',
    BILL,
  ],
  ['<embed src=/shown.pdf>', 'shown.pdf', BILL],
  ['<iframe src=/shown.pdf></iframe>', 'shown.pdf', BILL],
  [
    `<meta http-equiv=content-security-policy content="frame-src 'none'"><a href=/bill download>Get</a>`,
    'bill.pdf',
    BILL,
  ],
])('%s gives %s', async (html, name, content) => {
  const result = await download(html);
  expect(result, result.text).toMatchObject({ name, sha256: hashOf(content) });
});

test('without a ref it takes the file that the tab shows, and no web page', async () => {
  await open('<a href=/shown.pdf>Get</a>');
  expect((await setup.agent.call('download')).error).toBe('invalid_request');
  await setup.agent.must('navigate', { url: `${site.origin}/shown.pdf` });
  expect(await setup.agent.must('download')).toMatchObject({ name: 'shown.pdf', sha256: hashOf(BILL) });
});

test('a long file comes in pages that join to the whole', async () => {
  const { sha256 } = await download('<a href=/long.csv>Get</a>');
  const pages: string[] = [];
  for (let args: object | undefined = { artifact: sha256 }; args; ) {
    const { text, cursor } = await setup.agent.must('read', args);
    pages.push(text.split('\n').slice(2, -1).join('\n'));
    args = cursor && { cursor };
  }
  expect([pages.length > 3, pages.join('')]).toEqual([true, LONG]);
});

test('a click that asks a question first is made once', async () => {
  const ref = await open(button("record('click'); if (confirm('All rows?')) location = '/bill'"));
  expect(await setup.agent.must('download', { ref })).toMatchObject({ dialog: { message: 'All rows?' } });
  await setup.agent.must('dialog', { accept: true });
  expect((await setup.agent.must('download', { ref })).name).toBe('bill.pdf');
  await expect.poll(() => site.records).toEqual(['click']);
});

test.each([
  ['/away', 'site_not_allowed', 'has not allowed'],
  ['/missing', 'not_reachable', 'status 404'],
  ['/viewer', 'not_reachable', 'a web page'],
  ['/huge', 'too_large', 'is over'],
  ['/broken', 'not_reachable', 'broke'],
])('a link to %s says why it gives no file', async (path, error, cause) => {
  const promising = (length: number) => ({ 'content-type': 'application/zip', 'content-length': length });
  site.routes['/huge'] = (_, response) => void response.writeHead(200, promising(LIMITS.fileBytes + 1)).write(NOISE);
  site.routes['/broken'] = (_, response) =>
    void response.writeHead(200, promising(9000)).write('x'.repeat(4000), () => response.destroy());
  expect(await download(`<a href=${path} target=_blank>Get</a>`)).toMatchObject({
    error,
    message: expect.stringContaining(cause),
  });
});

test.each([
  ['<a href=/bill>Get</a>', { download: 'bill.pdf' }],
  [button(SAVE), { download: 'rows.csv' }],
  ['<a href=/bill target=_blank>Get</a>', {}],
])('`activate` on %s says that it began a download', async (html, facts) => {
  const result = await setup.agent.must('activate', { ref: await open(html) });
  expect(result).toMatchObject({ ...facts, note: expect.stringContaining('Do not click again') });
  await expect.poll(() => saved.splice(0)).toHaveLength(1);
});

test('it is a click for the mode', async () => {
  await setup.owner.allow(other.origin, 'Read');
  const ref = refIn(await setup.agent.must('open', { url: other.page('<a href=/bill>Get</a>') }), 'Get');
  expect((await setup.agent.call('download', { ref })).error).toBe('read_only');
});

test('a seal says where an attached file came from, under any name', async () => {
  const { agent } = setup;
  const url = site.page('<form method=post><input type=file name=f aria-label=File><button>Go</button></form>');
  const page = await agent.must('open', { url });
  await agent.must('upload', { ref: refIn(page, 'File'), files: [{ sha256: hashOf(LONG), name: 'cv.csv' }] });
  const { payload } = await agent.must('seal', { ref: refIn(page, 'Go') });
  expect(payload.fields[0].files).toMatchObject([{ name: 'cv.csv', source: { site: site.origin, name: 'long.csv' } }]);
});

test("the owner's own next download in that tab is theirs", async () => {
  const url = site.page('<a href=/bill style="position: fixed; inset: 0">Get</a>');
  await setup.agent.must('download', { ref: refIn(await setup.agent.must('open', { url }), 'Get') });
  const page = await setup.browser.find((target) => target.url === url, 'the tab');
  for (const type of ['mousePressed', 'mouseReleased'] as const)
    await page.send('Input.dispatchMouseEvent', { type, x: 50, y: 50, button: 'left', clickCount: 1 });
  await expect.poll(() => saved.splice(0)).toEqual(['bill.pdf']);
});
