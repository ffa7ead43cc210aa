import { afterEach, beforeAll, expect, test } from 'vitest';
import { type PageServer, refIn, servePages, startPaired, type TestAgent } from '../support/index.ts';
import { widgetPage } from '../widgets/page.ts';

let agent: TestAgent;
let site: PageServer;

beforeAll(async () => {
  const [setup, pages] = await Promise.all([startPaired(), servePages()]);
  [agent, site] = [setup.agent, pages];
  await setup.owner.allow(site.origin, 'Act');
});
afterEach(() => agent.call('close'));

async function openWidget(name: string) {
  site.records.length = 0;
  const page = await agent.must('open', { url: await widgetPage(site, name) });
  return {
    page,
    fill: (label: string, value: string) => agent.call('fill', { fields: [{ ref: refIn(page, label), value }] }),
    /** The widget's own model, as the page sends it to the server. */
    async expectState(state: string) {
      await agent.must('activate', { ref: refIn(page, 'Save') });
      await expect.poll(() => site.records).toEqual([state]);
      site.records.length = 0;
    },
  };
}

test.each(['quill', 'prosemirror', 'lexical', 'codemirror'])(
  '%s takes text and lines, with no Enter, and can be emptied',
  async (name) => {
    const { fill, expectState } = await openWidget(name);
    for (const value of ['One line (with <b>signs</b>) 你好', 'First\nSecond 👩‍👩‍👧\nThird', '', 'x']) {
      const result = await fill('Editor', value);
      expect(result.error, result.text).toBeUndefined();
      await expectState(value);
    }
  },
);

test('codemirror takes more lines than it draws', async () => {
  const { fill, expectState } = await openWidget('codemirror');
  const value = Array.from({ length: 1500 }, (_, line) => `  new line ${line}`).join('\n');
  const result = await fill('Editor', value);
  expect(result.error, result.text).toBeUndefined();
  await expectState(value);
});

test('react-select filters as it is filled, and takes an option by click or by key', async () => {
  const { page, fill, expectState } = await openWidget('react-select');
  const offered = await fill('Trees', 'Man');
  expect(offered.text).not.toContain('Maple');
  await agent.must('activate', { ref: refIn(offered, 'Mango') });
  expect((await fill('Trees', 'O')).error).toBeUndefined();
  for (const key of ['ArrowDown', 'Enter']) await agent.must('press', { ref: refIn(page, 'Trees'), key });
  await expectState('mango,olive');
});

test('imask reformats what fits and rejects what does not', async () => {
  const { fill, expectState } = await openWidget('imask');
  expect((await fill('Phone', '5550100199')).text).toContain('holds "+1 (555) 010-0199"');
  expect((await fill('Amount', '1234.5')).text).toContain('holds "1,234.50"');
  expect((await fill('Plate', 'ab123')).text).toContain('holds "AB-123"');
  await expectState('15550100199|1234.5|AB123');
  for (const [label, value] of [
    ['Phone', '555010019988'],
    ['Amount', '9.999'],
    ['Plate', '123ab'],
  ]) {
    expect((await fill(label, value)).error, label).toBe('fill_rejected');
  }
});

test('a virtual list scrolls to its end, and a reused row refuses its old ref', async () => {
  const { page, expectState } = await openWidget('virtual-list');
  const end = await agent.must('scroll', { direction: 'bottom' });
  expect((await agent.call('activate', { ref: refIn(page, 'Open') })).error).toBe('element_changed');
  await agent.must('activate', { ref: refIn(end.text.slice(end.text.indexOf('Order 10000')), 'Open') });
  await expectState('10000');
});
