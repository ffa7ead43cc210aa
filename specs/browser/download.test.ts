// `download` and `read` of an artifact. specs/long has the many ways in which a page gives a file.
import { expect, test } from 'vitest';
import {
  BILL,
  button,
  download,
  hashOf,
  LONG,
  open,
  other,
  SAVE,
  saved,
  serveFiles,
  setup,
  site,
} from '../support/downloads.ts';
import { refIn } from '../support/index.ts';

serveFiles();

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
  await owner.onPage('options.html', async (ui) => {
    for (const words of ['downloaded the file from the link "Get"', 'read a file on', 'tried to read a file on'])
      await ui.shows(words);
  });
});

test.each([
  [button(SAVE), 'rows.csv', 'a;1'],
  ['<a href=/bill target=_blank>Get</a>', 'bill.pdf', BILL],
])('%s gives %s', async (html, name, content) => {
  expect(await download(html)).toMatchObject({ name, sha256: hashOf(content) });
});

test('a file on a site that is not allowed is refused', async () => {
  expect((await download('<a href=/away>Get</a>')).error).toBe('site_not_allowed');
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
