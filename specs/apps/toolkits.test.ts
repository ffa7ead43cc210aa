// Widget toolkits from their real packages, each worked through MCP and judged by its own state.
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { refOn } from '../support/agent.ts';
import { servePages, startPaired } from '../support/index.ts';
import { widgetPage } from '../widgets/page.ts';
import { PROGRAMS } from './servers/app.ts';

const SOURCE = { folder: new URL('./toolkits/', import.meta.url), packages: join(PROGRAMS, 'toolkits') };

let site, agent;
beforeAll(async () => {
  const setup = await startPaired();
  site = await servePages();
  await setup.owner.allow(site.origin, 'Act');
  ({ agent } = setup);
});

const open = async (name, initial) => agent.must('open', { url: await widgetPage(site, name, initial, SOURCE) });
const inReach = ({ text }) => ({ text: text.replace(/^.*unreachable: .*$/gm, '') });
const ref = (line, nth, find) =>
  vi.waitFor(async () => refOn(inReach(await agent.must('snapshot', { find })), line, nth), 10_000);
const click = async (line, more = {}, nth = 0) => agent.must('activate', { ref: await ref(line, nth), ...more });
const fill = async (line, value) => agent.must('fill', { fields: [{ ref: await ref(line), value }] });
const drag = async (from, to, more = {}) =>
  agent.must('drag', { ref: await ref(from), to: await ref(to, -1), ...more });

async function expectState(state) {
  site.records.length = 0;
  await click(/button "Save"/);
  await expect.poll(() => site.records).toEqual([state]);
}

test('Ant Design', async () => {
  await open('antd');
  await click(/combobox "Year"/);
  await agent.must('scroll', { ref: await ref(/"1903"/), direction: 'down' });
  await click(/"1912"/, {}, -1);
  await fill(/slider "Price"/, 253);
  await click(/"[Cc]lose"/);
  await click(/textbox "Day"/);
  await click(/cell "15"|clickable "15"/);
  await click(/"Actions"/, { gesture: 'hover' });
  await click(/menuitem "Archive"/);
  await agent.must('activate', {
    ref: refOn(await click(/menuitem "More"/, { gesture: 'hover' }), /menuitem "Export"/),
  });
  await click(/"caret-down"/);
  await click(/"North"/, {}, -1);
  expect((await click(/columnheader "Name/)).text).toMatch(/Ash[\s\S]*Oak/);
  await expectState({
    year: '1912',
    price: 253,
    tag: 'closed',
    day: 15,
    action: 'archive',
    menu: 'export',
    node: ['north'],
    order: 'ascend',
  });
});

test('MUI', async () => {
  await open('mui');
  await click(/combobox "Size"/);
  await click(/option "Large"/);
  await fill(/combobox "Tree"/, 'Oa');
  await click(/option "Oak"/);
  await fill(/slider "Price"/, 253);
  await click(/radio "4 Stars"/);
  await fill(/"Gift"/, true);
  await click(/icon=delete/);
  await click(/button "Archive"/);
  await expectState({ size: 'Large', tree: 'Oak', price: 253, stars: 4, gift: true, chip: 'deleted', archived: true });
});

test('Radix', async () => {
  await open('radix');
  await click(/combobox "Size"/);
  await click(/option "Large"/);
  await click(/button "Actions"/);
  await agent.must('activate', {
    ref: refOn(await click(/menuitem "More"/, { gesture: 'hover' }), /menuitem "Export"/),
  });
  await fill(/slider "Price"/, 253);
  await agent.must('activate', { ref: await ref(/notes/, 0, 'notes.txt'), gesture: 'context' });
  await click(/menuitem "Rename"/);
  await expectState({ size: 'Large', menu: 'export', price: [253], context: 'rename' });
});

test('jQuery UI', async () => {
  await open('jquery-ui');
  await click(/"Next"/);
  await click(/link "15"/);
  await click(/clickable \[color/, { at: [0.75, 0.5] });
  await drag(/"Ash"/, /"Cedar"/);
  await click(/"One"/);
  await click(/"Three"/, { modifiers: ['Control'] });
  await drag(/"Note"/, /"Bin"/);
  await expectState({
    day: '2031-06-15',
    price: 75,
    trees: ['Birch', 'Cedar', 'Ash'],
    picks: ['One', 'Three'],
    binned: 'Note',
  });
});

test.each(["by the browser's own drag", 'by the pointer'])('SortableJS, %s', async (how) => {
  await open('sortable', how);
  expect((await drag(/"Dig"/, /clickable( \[drop target\])?$/)).text).toContain('is now in "Doing"');
  expect((await drag(/"Water"/, /"Sow"/)).text).toContain('is now in "Backlog", before "Sow"');
  await expectState([['Water', 'Sow'], ['Weed'], ['Dig']]);
});

test('AG Grid', async () => {
  await open('ag-grid');
  const cell = (words) => ref(new RegExp(`"${words}"`), -1, words);
  await agent.must('activate', { ref: await cell('Crop 1'), gesture: 'double' });
  await fill(/textbox/, 'Leeks');
  await agent.must('press', { ref: await ref(/textbox/), key: 'Enter' });
  await agent.must('activate', { ref: await cell('Bed 2') });
  await agent.must('activate', { ref: await cell('Bed 4'), modifiers: ['Shift'] });
  for (const _order of ['ascending', 'descending']) await click(/"Bed"/, {}, -1);
  await expectState({ selected: ['Bed 2', 'Bed 3', 'Bed 4'], crop: 'Leeks', first: 'Bed 99' });
});
