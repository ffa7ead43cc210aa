// A site with files, for the tests of `download`. Chrome's own downloads are watched, and must stay at none.
import { createHash, randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { afterEach, beforeAll, expect } from 'vitest';
import { numberedLines } from './editing.ts';
import { pdfOf } from './files.ts';
import { type PageServer, refOn, type Setup, servePages, startPaired } from './index.ts';
import type { Route } from './pages.ts';

export const BILL = pdfOf([['Total due 412.50']]);
export const NOISE = randomBytes(3_000_000);
export const LONG = numberedLines(3000, (line) => `${line};Müller;12,50 €`);
export const hashOf = (content: Buffer | string) => createHash('sha256').update(content).digest('hex');
const serving =
  (content: Buffer | string, type: string, headers = {}): Route =>
  (_, response) =>
    response.writeHead(200, { 'content-type': type, ...headers }).end(content);
const named = (name: string) => ({ 'content-disposition': `attachment; ${name}` });

export let setup: Setup;
export let site: PageServer;
export let other: PageServer;
export const saved: string[] = [];

async function start() {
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
}

async function tidy() {
  expect(saved.splice(0)).toEqual([]);
  expect((await setup.agent.must('tabs')).tabs).toHaveLength(1);
  await setup.agent.must('close');
}

export function serveFiles(): void {
  beforeAll(start);
  afterEach(tidy);
}

export const open = async (html: string) =>
  refOn(await setup.agent.must('open', { url: site.page(html) }), /"Get"|embed|iframe/);
export const download = async (html: string) => setup.agent.call('download', { ref: await open(html) });
export const button = (script: string) => `<button onclick="${script}">Get</button>`;
export const SAVE = `const url = window.URL.createObjectURL(new Blob(['a;1'], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href: url, download: 'rows.csv' }).click(); window.URL.revokeObjectURL(url)`;
