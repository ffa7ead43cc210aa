// How the time of `fill` and `draft` grows with the lines of a value.
import { readFileSync } from 'node:fs';
import { serveChat } from '../sites/chat.ts';
import { startStandIns } from '../sites/stand-ins.ts';
import { refOn } from '../support/agent.ts';
import { inTab } from '../support/browser.ts';
import { defer } from '../support/cleanup.ts';
import { numberedLines } from '../support/editing.ts';
import { importProfile } from '../support/owner.ts';
import { servePages } from '../support/pages.ts';
import { type Setup, startPaired } from '../support/postern.ts';
import { widgetPage } from '../widgets/page.ts';
import { median, timed } from './measure.ts';
import { figure, markdownTable } from './table.ts';

const [FEW, MANY] = [1000, 10_000];
const GUIDE = new URL('../../docs/add-a-site.md', import.meta.url);

/** `held` is an expression for the text that the page then has. */
type Target = [name: string, tool: 'fill' | 'draft', url: string, held: string];

async function sample(setup: Setup, [, tool, url, held]: Target, lines: number): Promise<number> {
  const { agent } = setup;
  const value = numberedLines(lines, (line) => `${line},some item,4.50`);
  const page = await agent.must('open', { url });
  // The composer is opened, and the debugger attached, before the clock starts.
  const argumentsFor = (text: string): object =>
    tool === 'draft' ? { body: text } : { fields: [{ ref: refOn(page, /textbox/), value: text }] };
  await agent.must(tool, argumentsFor('old'));
  const [ms, result] = await timed(() => agent.must(tool, argumentsFor(value)));
  const landed = String(await inTab(setup, result.url, `return ${held}`));
  if (!landed.replace(/\n+/g, '\n').includes(value)) throw new Error(`${lines} lines did not land at ${url}`);
  await agent.must('close');
  return ms;
}

export async function linesTable(rounds: number, headed: boolean): Promise<string> {
  const [standIns, chat, site] = await Promise.all([startStandIns(), serveChat(), servePages()]);
  defer(standIns.stop);
  const setup = await startPaired({ ...standIns.launch, headed });
  for (const { origin } of [site, chat]) await setup.owner.allow(origin, 'Act');
  const [, profile = ''] = /```jsonc\n([^`]*)```/.exec(readFileSync(GUIDE, 'utf8')) ?? [];
  await importProfile(setup, profile.replace('https://chat.example.com', chat.origin));
  const editable = "[...document.querySelectorAll('[contenteditable=true]')].map((each) => each.innerText).join()";
  const targets: Target[] = [
    ['A text area', 'fill', site.page('<textarea id=doc></textarea>'), 'doc.value'],
    ['An editable element', 'fill', site.page('<div contenteditable=true></div>'), editable],
    ['CodeMirror 6', 'fill', await widgetPage(site, 'codemirror', ''), 'state()'],
    ['Quill 2', 'fill', await widgetPage(site, 'quill', ''), 'state()'],
    ['Monaco', 'fill', await widgetPage(site, 'monaco', ''), 'state()'],
    ['A text area', 'draft', `${chat.origin}/`, 'box.value'],
    ['The Gmail stand-in', 'draft', standIns.gmail.url, editable],
  ];
  const rows: string[][] = [];
  for (const target of targets) {
    const [few, many]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      few.push(await sample(setup, target, FEW));
      many.push(await sample(setup, target, MANY));
    }
    const [name, tool] = target;
    const times = [few, many].map((samples) => `${figure(median(samples))} ms`);
    rows.push([name, `\`${tool}\``, ...times, (median(many) / median(few)).toFixed(1)]);
    console.error(rows.at(-1)?.join('  '));
  }
  const head = [`Median of ${rounds}`, 'Tool', '1,000 lines', '10,000 lines (aim: 2,000 ms)', 'Ratio (aim: 12)'];
  return markdownTable(head, ['---', '---', '--:', '--:', '--:'], rows);
}
