import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { readAll } from '../../support/editing.ts';
import { inTab, type PageServer, refOn, type Setup, servePages, startPaired } from '../../support/index.ts';
import { randomPassage } from '../../support/random-passages.ts';
import { widgetPage } from '../../widgets/page.ts';

const RUNS = Number(process.env.RUNS ?? 10);
let setup: Setup;
let site: PageServer;

beforeAll(async () => {
  [setup, site] = await Promise.all([startPaired(), servePages()]);
  await setup.owner.allow(site.origin, 'Act');
});

const LINES = `<div id=doc contenteditable style="white-space:pre-wrap"></div><script>
  const state = () => [...doc.children].map((line) => line.textContent).join('\\n');</script>`;

test.each([
  ['a text area', async () => site.page('<textarea id=doc></textarea><script>const state = () => doc.value</script>')],
  ['an editable element', async () => site.page(`${LINES}<script>doc.innerHTML = '<div>old</div>'</script>`)],
  ['CodeMirror 5', () => widgetPage(site, 'codemirror5', 'old')],
  ['CodeMirror 6', () => widgetPage(site, 'codemirror', 'old')],
])('random passages of random documents in %s', async (_name, serve) => {
  const { agent } = setup;
  const url = await serve();
  const ref = refOn(await agent.must('open', { url }), /textbox/);
  const holds = fc.asyncProperty(randomPassage, async ({ document, replace, value, count, expected }) => {
    await agent.must('fill', { fields: [{ ref, value: document }] });
    const result = await agent.call('fill', { fields: [{ ref, replace, value }] });
    expect([result.error, result.count], result.text).toEqual(
      count === 1 ? [undefined, undefined] : ['fill_rejected', count],
    );
    expect([await inTab(setup, url, 'return state()'), (await readAll(agent, ref)).text]).toEqual([expected, expected]);
  });
  await fc.assert(holds, { seed: 17, numRuns: RUNS, endOnFailure: true });
  await agent.must('close');
});
