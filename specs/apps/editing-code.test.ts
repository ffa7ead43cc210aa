// Files, a wiki page, a query and a function, each judged by what its app stores.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { numberedLines, readAll } from '../support/editing.ts';
import { cleanUp, refIn, refOn, startPaired } from '../support/index.ts';
import type { App } from './servers/app.ts';
import { startGitea } from './servers/gitea.ts';
import { startJupyter } from './servers/jupyter.ts';
import { startNodeRed } from './servers/node-red.ts';
import { startPhpMyAdmin } from './servers/phpmyadmin.ts';

afterEach(cleanUp);

const SCRIPT = `${numberedLines(800, (line) => (line % 10 === 1 ? `def step_${line}():` : `    total = ${line}  # é\t👍`))}\n`;
const base64 = (text: string): string => Buffer.from(text).toString('base64');

async function workIn<Started extends App>(start: () => Promise<Started>) {
  const app = await start();
  const { browser, owner, agent } = await startPaired();
  await app.signIn(browser);
  await owner.allow(app.home, 'Act');
  /** Waits until a search shows a line like this, and gives its ref. */
  async function find(phrase: string, line: RegExp): Promise<string> {
    const look = async (): Promise<string> => refOn(await agent.must('snapshot', { find: phrase }), line);
    return vi.waitFor(look, { timeout: 60_000, interval: 250 });
  }
  return {
    app,
    agent,
    find,
    open: (path: string) => agent.must('open', { url: app.origin + path }),
    fill: (ref: string, entry: object) => agent.must('fill', { fields: [{ ref, ...entry }] }),
    press: async (name: string, role = 'button') =>
      agent.must('activate', { ref: await find(name, new RegExp(`${role} "${name}"(?!.*(disabled|unreachable))`)) }),
  };
}

test('Gitea: one line of a file is committed, and one passage of a 26 KB wiki page takes under 4 KB of answers', async () => {
  const { app, agent, find, open, fill, press } = await workIn(startGitea);
  await app.api('/user/repos', { body: { name: 'notes', auto_init: true, default_branch: 'main' } });
  const file = '/repos/owner/notes/contents/steps.py';
  await app.api(file, { body: { content: base64(SCRIPT) } });
  await open('/owner/notes/_edit/main/steps.py');
  const editor = await find('step_1(', /textbox .*step_1\(/);
  expect((await readAll(agent, editor)).text).toBe(SCRIPT);
  await fill(editor, { replace: 'total = 555 ', value: 'total = -1 ' });
  await press('Commit Changes');
  const committed = async (): Promise<string> => String(Buffer.from((await app.api(file)).content, 'base64'));
  await expect.poll(committed).toBe(SCRIPT.replace('total = 555 ', 'total = -1 '));

  const wiki = numberedLines(
    330,
    (line) => `Paragraph ${line} says that the  office opens at nine, as it has always done.\r\n\r`,
  ).trim();
  await app.api('/repos/owner/notes/wiki/new', { body: { title: 'Handbook', content_base64: base64(wiki) } });
  await open('/owner/notes/wiki/Handbook?action=_edit');
  const found = await agent.must('snapshot', { find: 'Paragraph 200 says' });
  expect(found.text).toContain('Paragraph 200 says that the  office opens at nine');
  const passage = 'Paragraph 200 says that the  office opens at';
  const filled = await fill(refOn(found, /textbox/), { replace: `${passage} nine`, value: `${passage} ten` });
  expect(Buffer.byteLength(found.text + filled.text)).toBeLessThanOrEqual(4096);
  await press('Save Page');
  const saved = async (): Promise<string> =>
    String(Buffer.from((await app.api('/repos/owner/notes/wiki/page/Handbook')).content_base64, 'base64'));
  await expect.poll(saved).toBe(wiki.replace(`${passage} nine`, `${passage} ten`));
});

test('JupyterLab: one line of an 800-line file, and a cell with its indentation', async () => {
  const { app, agent, find, open, fill, press } = await workIn(startJupyter);
  const [script, notebook] = [join(app.files, 'steps.py'), join(app.files, 'sums.ipynb')];
  writeFileSync(script, SCRIPT);
  await open('/lab/tree/steps.py');
  const editor = await find('step_1(', /textbox .*step_1\(/);
  expect((await readAll(agent, editor)).text).toBe(SCRIPT);
  await fill(editor, { replace: 'total = 555 ', value: 'total = -1 ' });
  await press('File', 'menuitem');
  await agent.must('activate', { ref: await find('Save Python File', /menuitem "Save Python File(?! As)/) });
  await expect.poll(() => readFileSync(script, 'utf8')).toBe(SCRIPT.replace('total = 555 ', 'total = -1 '));
  await agent.must('close');

  const sources = ['def double(x):\n    return x + 1', 'print(double(21))'];
  const cells = sources.map((source, id) => ({
    id: `c${id}`,
    cell_type: 'code',
    metadata: {},
    outputs: [],
    execution_count: null,
    source,
  }));
  const metadata = { kernelspec: { name: 'python3', display_name: 'Python 3', language: 'python' } };
  writeFileSync(notebook, JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }));
  await open('/lab/workspaces/sums/tree/sums.ipynb');
  // Until the notebook has finished loading, what stands around a cell can change, and its ref is then refused.
  await agent.must('wait', { text: 'Idle', timeout_ms: 24_000 });
  const cell = await find('def double', /textbox .*def double/);
  expect((await readAll(agent, cell)).text).toBe(sources[0]);
  await fill(cell, { replace: 'return x + 1', value: 'if x:\n        return (x * 2)' });
  await agent.must('activate', { ref: await find('Save and create', /button "Save and create/) });
  const saved = (): string[] =>
    JSON.parse(readFileSync(notebook, 'utf8')).cells.map(({ source }: { source: string[] }) =>
      [source].flat().join(''),
    );
  await expect.poll(saved).toEqual(['def double(x):\n    if x:\n        return (x * 2)', sources[1]]);
});

test('JupyterLab: a line is typed in a terminal, and runs on Enter', async () => {
  const { app, agent, find, open, fill } = await workIn(startJupyter);
  await open('/lab');
  await agent.must('activate', {
    ref: await find('Terminal', /(button|clickable) "(Start a new terminal.*|Terminal)"/),
  });
  const ref = await find('Terminal input', /textbox "Terminal input"/);
  await fill(ref, { value: 'echo $((6 * 7)) | tee answer.txt' });
  await fill(ref, { replace: '* 7', value: '* 8' });
  await agent.must('press', { ref, key: 'Enter' });
  await vi.waitFor(() => expect(readFileSync(join(app.files, 'answer.txt'), 'utf8')).toBe('48\n'), 20_000);
  await expect.poll(async () => (await readAll(agent, ref)).text).toMatch(/answer\.txt\n48\n/);
});

test('phpMyAdmin: a query is written, corrected and run', async () => {
  const { app, agent, find, open, fill, press } = await workIn(startPhpMyAdmin);
  app.database.query(
    "CREATE TABLE shop.stock (id INT PRIMARY KEY, name TEXT); INSERT INTO shop.stock VALUES (1, 'rope'), (2, 'map')",
  );
  await open('/index.php?route=/table/sql&db=shop&table=stock');
  const editor = await find('SELECT * FROM', /textbox .*SELECT \* FROM/);
  expect((await readAll(agent, editor)).text).toBe('SELECT * FROM `stock` WHERE 1');
  await fill(editor, { value: "UPDATE stock\n  SET name = 'a  chart'\n  WHERE id = 1" });
  await fill(editor, { replace: 'id = 1', value: 'id = 2' });
  await press('Go');
  await expect
    .poll(() => JSON.stringify(app.database.query('SELECT name FROM shop.stock ORDER BY id')))
    .toMatch(/rope.*a {2}chart/);
});

test('Node-RED: a function is edited and deployed', async () => {
  const { app, agent, find, open, fill, press } = await workIn(startNodeRed);
  const func = `${numberedLines(120, (line) => `if (msg.n === ${line}) {\n    msg.rate = ${line};\n}`)}\nreturn msg;`;
  const node = { id: 'f1', type: 'function', z: 't1', name: 'Rates', func, outputs: 1, x: 200, y: 100, wires: [[]] };
  await app.deploy([{ id: 't1', type: 'tab', label: 'Flow 1' }, node]);
  await open('/#node/f1/edit');
  // Node-RED is still drawing the dialog and setting its address when the code first shows, which can end a ref.
  const readEditor = async (): Promise<string> => {
    const ref = await find('msg.n === 1)', /textbox .*msg\.n === 1\)/);
    expect((await readAll(agent, ref)).text).toBe(func);
    return ref;
  };
  const editor = await vi.waitFor(readEditor, 90_000);
  await fill(editor, { replace: 'msg.rate = 99;', value: 'msg.rate = 0;' });
  await press('Done');
  await agent.must('activate', { ref: refIn(await agent.must('snapshot', { find: 'Deploy' }), 'Deploy') });
  const deployed = async (): Promise<unknown> => (await app.flows()).find(({ id }) => id === 'f1')?.func;
  await expect.poll(deployed).toBe(func.replace('msg.rate = 99;', 'msg.rate = 0;'));
});
