// Jobs that need an unnamed menu, a drag or a shape, and two that read much. Each is judged by its app's own data.
import { afterEach, expect, test } from 'vitest';
import { cleanUp } from '../support/index.ts';
import { Clerk } from './clerk.ts';
import { startGitea } from './servers/gitea.ts';
import { startNodeRed } from './servers/node-red.ts';
import { startPhpMyAdmin } from './servers/phpmyadmin.ts';

const REPO = '/repos/owner/garden';

afterEach(cleanUp);

test('Gitea: a comment is edited from its menu, and a card is moved across a column', async () => {
  const gitea = await startGitea();
  const clerk = await Clerk.start(gitea);
  const { agent } = clerk.sender;
  await gitea.api('/user/repos', { body: { name: 'garden', auto_init: true } });
  await gitea.api(`${REPO}/issues`, { body: { title: 'Fix export' } });
  await gitea.api(`${REPO}/issues/1/comments`, { body: { body: 'On Monday.' } });
  await clerk.open('/owner/garden/issues/1');
  await clerk.click(/menu .*icon=kebab/, -1);
  await clerk.click(/menuitem "Edit"/);
  await clerk.fill(/textbox .*On Monday/, 'On Friday.');
  await clerk.click(/button "Save"/);
  await expect.poll(() => gitea.api(`${REPO}/issues/1/comments`)).toMatchObject([{ body: 'On Friday.' }]);

  await clerk.open('/owner/garden/projects/new');
  await clerk.fill(/textbox "Title"/, 'Board');
  await clerk.click(/combobox \[/);
  await clerk.click(/option "Basic Kanban"/);
  await clerk.click(/button "Create Project"/);
  await clerk.open('/owner/garden/issues/new?project=1');
  await clerk.fill(/textbox "Title"/, 'Mend the gate');
  await clerk.click(/button "Create Issue"/);
  await clerk.open('/owner/garden/projects/1');
  const { text } = await agent.must('drag', {
    ref: await clerk.ref(/clickable "Mend the gate/),
    to: await clerk.ref(/drop target/, -1),
  });
  expect(text).toMatch(/what was dragged is now in ".*Done/);
  const board = async () => (await fetch(`${gitea.origin}/owner/garden/projects/1`)).text();
  await expect.poll(board).toMatch(/Done[\s\S]*Mend the gate/);
  expect(gitea.writes.filter(({ path }) => path.endsWith('/move'))).toHaveLength(1);
});

test('phpMyAdmin: 120 rows are read, and exported as CSV', async () => {
  const app = await startPhpMyAdmin();
  const clerk = await Clerk.start(app);
  const { agent, setup } = clerk.sender;
  const names = Array.from({ length: 120 }, (_, at) => `item-${at}-x`);
  app.database.query(
    `CREATE TABLE shop.stock (name VARCHAR(20)); INSERT INTO shop.stock VALUES ${names.map((name) => `('${name}')`)}`,
  );
  async function readOn(args) {
    const { text, cursor } = await agent.must('read', args);
    return text + (cursor ? await readOn({ ...args, cursor }) : '');
  }

  await clerk.open('/index.php?route=/sql&db=shop&table=stock');
  await clerk.fill(/combobox "Number of rows/, '250');
  await expect.poll(async () => (await readOn({})).match(/item-\d+-x/g)).toEqual(names);
  await setup.owner.set('Allow reading files', true);
  await clerk.open('/index.php?route=/table/export&db=shop&table=stock');
  await clerk.fill(/combobox .*"CSV"/, 'CSV');
  const { sha256 } = await agent.must('download', { ref: await clerk.ref(/button "Export"/) });
  expect((await readOn({ artifact: sha256 })).match(/item-\d+-x/g)).toEqual(names);
});

test('Node-RED: a node is added and wired', async () => {
  const app = await startNodeRed();
  const clerk = await Clerk.start(app);
  const { agent } = clerk.sender;
  const start = { id: 'i1', type: 'inject', z: 't1', name: 'Tick', x: 150, y: 100, wires: [[]] };
  await app.deploy([
    { id: 't1', type: 'tab', label: 'Flow 1' },
    { ...start, props: [], repeat: '', crontab: '', once: false },
  ]);
  await clerk.open('/');
  await clerk.ref(/"Tick/);
  await agent.must('drag', { ref: await clerk.ref(/"debug"/), to: await clerk.ref(/\[svg/), to_at: [0.06, 0.03] });
  await agent.must('drag', {
    ref: await clerk.ref(/\[rect, color=#d9d9d9/),
    to: await clerk.ref(/\[rect, color=#d9d9d9/, -1),
  });
  await clerk.click(/"Deploy"/);
  await expect.poll(async () => (await app.flows()).map(({ type }) => type)).toEqual(['tab', 'inject', 'debug']);
  const [, inject, debug] = await app.flows();
  expect(inject.wires).toEqual([[debug.id]]);
});
