// Editors from their real packages, each judged by its own model.
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { numberedLines, readAll } from '../support/editing.ts';
import { inTab, type PageServer, refOn, type Setup, servePages, startPaired } from '../support/index.ts';
import { widgetPage } from '../widgets/page.ts';

let setup: Setup;
let site: PageServer;

beforeAll(async () => {
  [setup, site] = await Promise.all([startPaired(), servePages()]);
  await setup.owner.allow(site.origin, 'Act');
});
afterEach(async () => {
  await setup.agent.call('close');
  expect(site.records.splice(0)).toEqual([]);
});

async function openEditor(name: string, initial?: string, server = site) {
  const { agent } = setup;
  const url = await widgetPage(server, name, initial);
  await agent.must('open', { url });
  await expect.poll(async () => (await agent.must('snapshot')).text).toContain('textbox');
  const page = await agent.must('snapshot');
  const ref = refOn(page, /textbox/);
  return {
    page,
    ref,
    fill: (entry: object) => agent.must('fill', { fields: [{ ref, ...entry }] }),
    tryFill: (entry: object) => agent.call('fill', { fields: [{ ref, ...entry }] }),
    state: () => inTab(setup, url, 'return state()'),
    run: (script: string) => inTab(setup, url, script),
    model: () => inTab(setup, url, 'return model()'),
  };
}

const FILE = `${numberedLines(800, (line) => (line % 9 === 0 ? '' : `\t  step(${line}, "é\u00a0👩‍👩‍👧 שלום") `))}\n`;

describe.each(['monaco', 'monaco-old', 'codemirror5', 'ace', 'codemirror'])('%s', (name) => {
  test('has one ref, and is read whole, edited by passage and replaced', async () => {
    const { page, ref, fill, tryFill, state } = await openEditor(name, FILE);
    expect(page.text.match(/ textbox /g), page.text).toHaveLength(1);
    expect(page.text).toMatch(/textbox .*step\(1, .*step\(2, .*multiline, partial/);
    const read = await readAll(setup.agent, ref);
    expect([read.partial, read.text]).toEqual([undefined, FILE]);

    expect(await tryFill({ replace: 'step(70', value: 'x' })).toMatchObject({ error: 'fill_rejected', count: 10 });
    expect((await tryFill({ format: 'markdown', value: '**x**' })).message).toContain('plain text');
    expect(await state()).toBe(FILE);

    await fill({ replace: 'step(700,', value: 'if (a) {\n    leap(' });
    await fill({ at: 'end', value: '// end' });
    await fill({ at: 'start', value: '// start\n' });
    const edited = `// start\n${FILE.replace('step(700,', 'if (a) {\n    leap(')}// end`;
    expect(await state()).toBe(edited);

    expect((await fill({ value: 'f(\n  "one' })).replaced).toEqual({ [ref]: edited.length });
    expect(await state()).toBe('f(\n  "one');
    await fill({ replace: 'one', value: '(' });
    expect(await state()).toBe('f(\n  "(');
    for (const value of ['', 'x', FILE]) {
      await fill({ value });
      expect(await state()).toBe(value);
      expect((await readAll(setup.agent, ref)).text).toBe(value);
    }
  });
});

test.each(['monaco', 'ace'])('%s keeps CR LF line ends', async (name) => {
  const { ref, fill, state } = await openEditor(name, 'one\r\ntwo\r\nthree');
  expect(await readAll(setup.agent, ref)).toMatchObject({ crlf: true, text: 'one\ntwo\nthree' });
  await fill({ replace: 'one\r\ntwo', value: '1\n2' });
  expect(await state()).toBe('1\r\n2\r\nthree');
});

test('an editor that cuts what is pasted gets all its text back, and one that takes nothing says so', async () => {
  const { tryFill, state, run } = await openEditor('codemirror5', FILE);
  await run(`view.on('beforeChange', (_, change) => {
    if (change.origin === 'paste') change.update(null, null, change.text.slice(0, 100));
  })`);
  expect((await tryFill({ replace: 'step(1,', value: 'leap(' })).message).toContain('All is back as it was');
  expect(await state()).toBe(FILE);
  await run("view.on('beforeChange', (_, change) => change.cancel())");
  expect((await tryFill({ value: FILE.toUpperCase() })).error).toBe('fill_rejected');
});

test.each([
  ['codemirror5-vim', true],
  ['ace-vim', undefined],
])('no key that reads %s changes a number', async (name, partial) => {
  const text = `${FILE}port = 80`;
  const { ref, tryFill, state, run } = await openEditor(name, text);
  await run("window.changes = 0; view.on('change', () => changes++)");
  const whole = { text: partial ? expect.stringContaining('step(1,') : text };
  for (const read of [await readAll(setup.agent, ref), await readAll(setup.agent, ref)])
    expect([read.partial, read]).toMatchObject([partial, whole]);
  expect(await run('return changes')).toBe(0);
  const { error } = await tryFill({ replace: 'step(700,', value: 'leap(' });
  expect([error, await state()]).toEqual(
    partial ? ['fill_rejected', text] : [undefined, text.replace('step(700,', 'leap(')],
  );
});

test('Quill is not left to paste a long text', async () => {
  const { fill, tryFill, state, run } = await openEditor('quill');
  await run("window.pastes = 0; addEventListener('paste', () => pastes++, true)");
  const text = numberedLines(2001, (line) => (line % 9 === 0 ? '' : `${line},  item`));
  await fill({ value: text });
  expect(await state()).toBe(text);
  await fill({ replace: '\n500,', value: `\n${text.slice(0, 3000)}` });
  const edited = text.replace('\n500,', `\n${text.slice(0, 3000)}`);
  expect((await tryFill({ format: 'markdown', value: '- a\n'.repeat(2001) })).message).toContain('at most 2000 lines');
  expect([await state(), await run('return pastes')]).toEqual([edited, 0]);
});

test('an error names a field that has no name', async () => {
  const ref = refOn(await setup.agent.must('open', { url: site.page('<textarea></textarea>') }), /textbox/);
  const { message } = await setup.agent.call('fill', { fields: [{ ref, format: 'markdown', value: '*x*' }] });
  expect(message).toMatch(/^An unnamed text box /);
});

test('in mode "Read" an editor gets no key, and what it draws is marked as a part', async () => {
  const looked = await servePages();
  await setup.owner.allow(looked.origin, 'Read');
  const { ref } = await openEditor('codemirror5', FILE, looked);
  const read = await readAll(setup.agent, ref);
  expect(read.partial).toBe(true);
  expect(read.text).toContain('step(1,');
  expect(read.text).not.toContain('step(799,');
});

describe.each(['quill1', 'quill', 'prosemirror', 'lexical'])('%s', (name) => {
  test('is read, edited by passage and replaced, with no Enter', async () => {
    const { page, ref, fill, state } = await openEditor(name, 'One  two\nthree\nfour five');
    expect(page.text.match(/ textbox /g), page.text).toHaveLength(1);
    expect((await readAll(setup.agent, ref)).text).toBe('One  two\nthree\nfour five');
    for (const [entry, text] of [
      [{ replace: 'three', value: '3 and <b>' }, 'One  two\n3 and <b>\nfour five'],
      [{ replace: 'four', value: 'four or' }, 'One  two\n3 and <b>\nfour or five'],
      [{ replace: ' and <b>\nfour', value: '' }, 'One  two\n3 or five'],
      [{ replace: 'two\n3', value: '2' }, 'One  2 or five'],
      [{ at: 'end', value: '\nsix' }, 'One  2 or five\nsix'],
      [{ at: 'start', value: 'Zero\n' }, 'Zero\nOne  2 or five\nsix'],
      [{ at: 'end', value: '!' }, 'Zero\nOne  2 or five\nsix!'],
      [{ value: 'All\nnew' }, 'All\nnew'],
      [{ value: 'Short' }, 'Short'],
    ] as const) {
      await fill(entry);
      expect(await state(), JSON.stringify(entry)).toBe(text);
    }
  });
});

test.each(['quill1', 'quill'])('%s takes Markdown, and keeps it around a passage', async (name) => {
  const { fill, model } = await openEditor(name);
  await fill({ format: 'markdown', value: '**Pack** [the map](https://example.test/m)\n\n- rope\n\n> soon' });
  await fill({ replace: 'the map', value: 'a good chart' });
  await fill({ at: 'end', format: 'markdown', value: '\n\n1. `go`' });
  expect(await model()).toEqual([
    { insert: 'Pack', attributes: { bold: true } },
    { insert: ' ' },
    { insert: 'a good chart', attributes: { link: 'https://example.test/m' } },
    { insert: '\nrope' },
    { insert: '\n', attributes: { list: 'bullet' } },
    { insert: 'soon' },
    { insert: '\n', attributes: { blockquote: true } },
    { insert: 'go', attributes: { code: true } },
    { insert: '\n', attributes: { list: 'ordered' } },
  ]);
});

test('an editor that has no lists says so, and keeps its text', async () => {
  const { fill, tryFill, model } = await openEditor('prosemirror');
  const before = await model();
  const refused = await tryFill({ format: 'markdown', value: '**Pack**\n\n- rope' });
  expect(refused.message).toBe('The text box "Editor" cannot take lists. All is back as it was.');
  expect(await model()).toBe(before);
  await fill({ format: 'markdown', replace: 'words', value: '*news*' });
  expect(await model()).toBe('doc(paragraph("Old"), paragraph(em("news")))');
});

test('a block editor changes only the block that is filled', async () => {
  const { page, state } = await openEditor('editorjs', 'First\nWe <b>meet</b> on Monday\nThird');
  const fill = (nth: number, entry: object) =>
    setup.agent.must('fill', { fields: [{ ref: refOn(page, /textbox/, nth), ...entry }] });
  expect((await readAll(setup.agent, refOn(page, /textbox/, 1))).text).toBe('We meet on Monday');
  await fill(1, { replace: 'Monday', value: 'Friday' });
  await fill(0, { value: 'Top' });
  expect(await state()).toBe('Top\nWe <b>meet</b> on Friday\nThird');
  await fill(2, { replace: 'Third', value: 'Third\nline' });
  await fill(0, { value: 'One\nTwo' });
  expect(await state()).toBe('One<br>Two\nWe <b>meet</b> on Friday\nThird<br>line');
});

test('a terminal is read, takes a line, and runs it only on Enter', async () => {
  const { page, ref, fill, tryFill, state } = await openEditor('xterm');
  expect(page.text.match(/ textbox /g), page.text).toHaveLength(1);
  expect((await readAll(setup.agent, ref)).text).toContain('total 2\n  notes.txt\n$');
  for (const value of ['ls\n', 'ls\r', 'ls\x03']) expect((await tryFill({ value })).error).toBe('fill_rejected');
  await fill({ value: 'rm notes' });
  await fill({ value: 'cat notes' });
  await fill({ replace: 'cat', value: 'head' });
  await fill({ at: 'end', value: '.txt' });
  expect([await state(), site.records]).toEqual(['head notes.txt', []]);
  await setup.agent.must('press', { ref, key: 'Enter' });
  await expect.poll(() => site.records).toEqual(['ran head notes.txt']);
  site.records.length = 0;
  await fill({ value: 'pwd' });
  expect(await state()).toBe('pwd');
});

test.each(['monaco', 'monaco-old', 'codemirror5', 'ace', 'codemirror'])(
  'a seal shows and covers all the text of %s',
  async (name) => {
    const { fill, run } = await openEditor(name, FILE);
    await run('document.body.prepend(Object.assign(document.createElement("button"), { textContent: "Commit" }))');
    const seal = async () =>
      setup.agent.must('seal', { ref: refOn(await setup.agent.must('snapshot'), /button "Commit"/) });
    await fill({ replace: 'step(400,', value: 'leap(' });
    const first = await seal();
    const shown = first.payload.fields.map(({ value }) => value).filter((value) => value.includes('leap('));
    expect(shown).toEqual([expect.stringMatching(/step\(1,.*step\(800,/s)]);
    expect((await seal()).digest).toBe(first.digest);
    await fill({ replace: 'step(401,', value: 'hop(' });
    expect((await seal()).digest).not.toBe(first.digest);
  },
);

test.each([
  [
    'Hi <b>Bob</b>, see <a href="/p">the plan</a> today',
    'Hi Bob, see the plan today',
    'Hello Bob, see the plan soon',
    'formatting of "Bob"',
  ],
  ['then <span contenteditable="false">@dana</span> finish', 'then @dana finish', 'next @dana done', 'object "@dana"'],
  ['<table><tbody><tr><td>10</td><td>20</td></tr></tbody></table>', '10\n20', '11\n21', 'more than one cell'],
  ['<p>one</p><ul><li>two</li></ul>', 'one\ntwo', '1\n2', 'different formats'],
])('a passage that would destroy what it keeps of %s is refused', async (html, replace, value, cause) => {
  const url = site.page(`<div id=doc contenteditable>${html}</div>`);
  const ref = refOn(await setup.agent.must('open', { url }), /textbox/);
  const result = await setup.agent.call('fill', { fields: [{ ref, replace, value }] });
  expect(result).toMatchObject({ error: 'fill_rejected', message: expect.stringContaining(cause) });
  expect(await inTab(setup, url, 'return doc.innerHTML')).toBe(html);
});
