// What a reader of mail must be able to tell: whose words they are, and what a list's rows show.
import { beforeAll, expect, test } from 'vitest';
import { pdfOf } from '../../support/files.ts';
import { type PageServer, refIn, type Setup, servePages, startPaired, type ToolResult } from '../../support/index.ts';

let setup: Setup;
let site: PageServer;

beforeAll(async () => {
  [setup, site] = await Promise.all([startPaired(), servePages()]);
  await setup.owner.allow(site.origin, 'Act');
});

const contentOf = ({ text }: ToolResult) =>
  text
    .split('\n')
    .slice(2, -1)
    .join('\n')
    .replace(/^( *)e\w+ /gm, '$1@ ');
const open = (html: string) => setup.agent.must('open', { url: site.page(html) });
const read = async () => contentOf(await setup.agent.must('read'));

test.each(['block', 'inline-block', 'inline', 'contents'])(
  'quotes laid out as %s are marked by level',
  async (display) => {
    const page = await open(`<style>blockquote { display: ${display} }</style>
    Decide.<blockquote>Larger.<blockquote>Smaller.</blockquote>Really.</blockquote>&gt; Mine.`);
    expect(contentOf(page)).toBe(
      '"Decide."\nblockquote\n  "Larger."\n  blockquote\n    "Smaller."\n  "Really."\n"> Mine."',
    );
    expect(await read()).toBe('Decide.\n\n> Larger.\n\n> > Smaller.\n\n> Really.\n\n\\> Mine.');
    expect(contentOf(await setup.agent.must('snapshot', { find: 'Smaller' }))).toMatch(/^blockquote\n {2}blockquote\n/);
  },
);

test('a quote is marked in a cell and in preformatted text too', async () => {
  await open(`<div role=table><div role=row><div role=cell>Mine<blockquote>Theirs</blockquote></div></div></div>
    <pre>Mine<blockquote>One\n<blockquote>Two</blockquote></blockquote>Bye</pre>`);
  expect(await read()).toBe('| Mine (quoted: Theirs) |\n|---|\n\n```\nMine\n> One\n> > Two\nBye\n```');
});

test('plain text keeps its lines, and in `read` its columns', async () => {
  const page = await open('<div style="white-space: pre-wrap">Item    Cost\n  rope  4\n\nBye</div>');
  expect(contentOf(page)).toBe(String.raw`"Item Cost\nrope 4\n\nBye"`);
  expect(await read()).toBe('Item    Cost\n  rope  4\n\nBye');
  await setup.agent.must('wait', { text: 'Cost rope', timeout_ms: 1000 });
});

const LIST = `<style>.on::before { content: "*" } #mark::before { float: left }</style><table>
  <tr><td><i id=mark class=on title=Unread></i><td>Bob<td><a href=/1>Rent</a><td><i class=on title="With attachment"></i>
  <tr><td><i title="Not drawn"></i><i class=on hidden title=Hidden></i><td>Bob<td><a href=/2>Lunch</a><td id=time>9:00</table>`;

test("a row's titled icons are shown if they are drawn", async () => {
  const page = await open(LIST);
  expect(contentOf(page)).toContain(
    'row\n    image "Unread"\n    "Bob"\n    @ link "Rent"\n    image "With attachment"',
  );
  const markdown = await read();
  expect(markdown).toContain('| ![Unread] | Bob | [Rent](/1) | ![With attachment] |');
  expect(page.text + markdown).not.toMatch(/Not drawn|Hidden/);
});

test.each([
  ["time.textContent = '10:00'", ['"Bob"', '@ link "Lunch"', '"10:00"']],
  ["mark.className = ''", ['"Bob"', '@ link "Rent"', 'image "With attachment"']],
  ["time.parentElement.innerHTML = '<td>Bob<td>Tea'", ['"Bob"', '"Tea"']],
])('after %s the answer has that whole row, and no other', async (script, lines) => {
  const page = await open(`<button onclick="${script}">Go</button>${LIST}`);
  const answer = contentOf(await setup.agent.must('activate', { ref: refIn(page, 'Go') }));
  expect(answer.split('\n').map((line) => line.trim())).toEqual(['@ table', 'row', ...lines]);
});

test('a PDF in a tab, a frame or an embed is named as one', async () => {
  site.routes['/bill.pdf'] = (_, response) =>
    response.setHeader('content-type', 'application/pdf').end(pdfOf([['Total']]));
  const tab = await setup.agent.must('open', { url: `${site.origin}/bill.pdf` });
  for (const text of [contentOf(tab), await read()])
    expect(text).toMatch(/^\(a PDF: call `download` with no `ref`.*\)$/);
  await open('<embed src=/bill.pdf><iframe src=/bill.pdf></iframe>');
  await expect
    .poll(async () => contentOf(await setup.agent.must('snapshot')))
    .toMatch(/^@ embed \[PDF: .*\n@ iframe\n {2}\(a PDF: .*\)$/);
});
