// phpMyAdmin, JupyterLab and Node-RED. Each `expect` is what a model guessed on first meeting the page.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { cleanUp } from '../support/index.ts';
import { Clerk } from './clerk.ts';
import { startJupyter } from './servers/jupyter.ts';
import { startNodeRed } from './servers/node-red.ts';
import { startPhpMyAdmin } from './servers/phpmyadmin.ts';

let app, clerk;
function using(start) {
  beforeAll(async () => {
    app = await start();
    clerk = await Clerk.start(app);
  });
  afterAll(cleanUp);
}

describe('phpMyAdmin', () => {
  using(startPhpMyAdmin);
  beforeAll(() => {
    app.database.query(`CREATE TABLE shop.orders (customer VARCHAR(40) PRIMARY KEY, region VARCHAR(40) NOT NULL);
      INSERT INTO shop.orders VALUES ('Bolt', 'East')`);
  });
  const rows = () => app.database.query('SELECT * FROM shop.orders');

  async function insert(customer, region) {
    await clerk.open('/index.php?route=/table/change&db=shop&table=orders');
    const form = await clerk.sender.agent.must('snapshot', { within: await clerk.ref(/ table$/) });
    const refs = form.text.match(/e\w+(?= textbox)/g);
    await clerk.sender.agent.must('fill', {
      fields: [customer, region].map((value, at) => ({ ref: refs[at], value })),
    });
    return clerk.submit(/button "Go"/, '1 row inserted.');
  }

  test('a row, under the names of its columns, but not a duplicate', async () => {
    const receipt = await insert('Acme Tools', 'West');
    expect(receipt.outcome).toBe('sent');
    expect(receipt.payload.fields).toContainEqual(
      expect.objectContaining({ label: 'customer (Value)', value: 'Acme Tools' }),
    );
    const again = await insert('Acme Tools', 'South coast');
    expect([again.outcome, again.text]).toEqual(['unknown', expect.stringContaining('Duplicate entry')]);
    expect(rows()).toEqual([
      ['Acme Tools', 'West'],
      ['Bolt', 'East'],
    ]);
  });

  test('a cell, which commits on Enter', async () => {
    const { agent } = clerk.sender;
    await clerk.open('/index.php?route=/sql&db=shop&table=orders');
    const [cell] = /e\w+(?= \w+ "East")/.exec((await agent.must('snapshot', { find: 'East' })).text);
    await agent.must('activate', { ref: cell, gesture: 'double' });
    const ref = await clerk.ref(/textbox.*value="East"/);
    await agent.must('fill', { fields: [{ ref, value: 'North' }] });
    expect((await clerk.sender.send({ ref, key: 'Enter' })).outcome).toBe('sent');
    expect(rows()).toContainEqual(['Bolt', 'North']);
  });
});

describe('JupyterLab', () => {
  using(startJupyter);
  const cell = { cell_type: 'code', id: 'a', metadata: {}, source: '1+1', outputs: [], execution_count: null };
  const kernelspec = { name: 'python3', display_name: 'Python 3', language: 'python' };

  test('a notebook that was edited and run, but not where it cannot be written', async () => {
    const folder = join(app.files, 'work');
    mkdirSync(folder);
    writeFileSync(
      join(folder, 'sums.ipynb'),
      JSON.stringify({ cells: [cell], metadata: { kernelspec }, nbformat: 4, nbformat_minor: 5 }),
    );
    await clerk.open('/lab/tree/work/sums.ipynb');
    await clerk.fill(/textbox.*value="1\+1"/, '6*7');
    await clerk.sender.agent.must('wait', { text: 'Idle', timeout_ms: 24_000 });
    await clerk.click(/button "Run this cell/);
    await clerk.sender.agent.must('wait', { text: '42' });
    await clerk.sender.agent.must('wait', { text: 'Idle' });
    const receipt = await clerk.submit(/button "Save and create/, 'Saving completed');
    expect(receipt, JSON.stringify(receipt)).toMatchObject({
      outcome: 'sent',
      request: { method: 'PUT' },
    });
    const [saved] = JSON.parse(readFileSync(join(folder, 'sums.ipynb'), 'utf8')).cells;
    expect(saved).toMatchObject({ source: ['6*7'], outputs: [{ data: { 'text/plain': ['42'] } }] });

    await clerk.open('/lab/tree/work/sums.ipynb');
    await clerk.fill(/textbox.*value="6\*7"/, 'total = 7*8');
    const sealed = await clerk.sender.submit({
      ref: await clerk.ref(/button "Save and create/),
      expect: 'Saving completed',
    });
    rmSync(join(folder, 'sums.ipynb'));
    mkdirSync(join(folder, 'sums.ipynb'));
    expect((await clerk.sender.approve(sealed))[0].outcome).not.toBe('sent');
  });
});

describe('Node-RED', () => {
  using(startNodeRed);
  const flow = (name) => [
    { id: 't', type: 'tab', label: 'Flow 1' },
    { id: 'n', z: 't', type: 'inject', name, x: 200, y: 100, wires: [[]] },
  ];

  async function askToRename(name) {
    const { agent } = clerk.sender;
    const refTo = async (find) =>
      /e\w+(?= \w+ "[^"]*(Ticker|Deploy)")/.exec((await agent.must('snapshot', { find })).text)[0];
    await app.deploy(flow('Ticker'));
    await clerk.open('/');
    await agent.must('wait', { text: 'Ticker', timeout_ms: 24_000 });
    await agent.must('activate', { ref: await refTo('Ticker'), gesture: 'double' });
    await clerk.fill(/textbox "Name"/, name);
    await clerk.click(/button "Done"/);
    return clerk.sender.submit({ ref: await refTo('Deploy'), expect: 'Successfully deployed' });
  }

  test('a changed node, whose new value the approval shows', async () => {
    const sealed = await askToRename('Morning bell');
    expect(sealed.payload.fields).toContainEqual({ label: 'Name', value: 'Morning bell', set_earlier: true });
    expect(await clerk.sender.approve(sealed)).toMatchObject([{ outcome: 'sent', request: { path: '/flows' } }]);
    expect(await app.flows()).toMatchObject([{}, { name: 'Morning bell' }]);
  });

  test('a change that meets a newer one on the server is not sent', async () => {
    const sealed = await askToRename('Evening bell');
    await app.deploy(flow('By someone else'));
    expect((await clerk.sender.approve(sealed))[0].outcome).not.toBe('sent');
    expect(await app.flows()).toMatchObject([{}, { name: 'By someone else' }]);
  });
});
