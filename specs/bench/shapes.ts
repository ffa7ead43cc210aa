// How the time of a whole snapshot grows with a list, for each way in which a page makes its items operable.
import { servePages } from '../support/pages.ts';
import { startPaired } from '../support/postern.ts';
import { times } from '../support/seeing.ts';
import { median, timed } from './measure.ts';
import { figure, markdownTable } from './table.ts';

const [FEW, MANY] = [800, 8000];
const listen = (selector: string, ...events: string[]): string =>
  `<script>for (const each of document.querySelectorAll('${selector}'))
    for (const name of ${JSON.stringify(events)}) each.addEventListener(name, () => {})</script>`;

/** `#` in an item stands for its number. */
const SHAPES: Record<string, [before: string, item: string, after: string]> = {
  'A list with `onclick`': ['<ul onclick="void 0">', '<li><b>Item #</b> <button>Go</button></li>', '</ul>'],
  'Blocks in one that listens': ['<div id=all>', '<div class=row>Item #</div>', `</div>${listen('#all', 'click')}`],
  'Blocks that each listen': ['', '<p>Item # <i>new</i></p>', listen('p', 'click', 'mouseenter')],
  'A list that takes drops': ['<ul>', '<li draggable=true>Item #</li>', `</ul>${listen('ul', 'drop', 'pointerdown')}`],
  'A table that listens': ['<table onclick="void 0">', '<tr><td>Item #<td>due', '</table>'],
  'Shapes in a drawing': [
    '<svg onclick="void 0" height=9000>',
    '<circle r=4 cx=200 cy=# /><text y=#>Item #</text>',
    '</svg>',
  ],
  'Actions shown on hover': [
    '<style>li button { display: none } li:hover button { display: inline }</style><ul>',
    '<li>Item # <button>Go</button></li>',
    '</ul>',
  ],
  'Icons under one pointer': [
    '<style>ul { cursor: pointer } i { display: inline-block; width: 9px; height: 9px; background: red }</style><ul>',
    '<li>Item # <i class=star></i> <i class=trash title=Bin></i></li>',
    '</ul>',
  ],
  'A menu of links': ['<ul role=menu>', '<li role=menuitem><a href="/#">Item #</a></li>', '</ul>'],
  'Labelled fields': ['<form>', '<p><label for=f#>Item #</label><input id=f# name=f#></p>', '</form>'],
};

export async function shapesTable(rounds: number, headed: boolean): Promise<string> {
  const [site, { agent, owner }] = await Promise.all([servePages(), startPaired({ headed })]);
  await owner.allow(site.origin, 'Act');
  await agent.must('open', { url: site.page('Start') });
  const rows: string[][] = [];
  for (const [name, [before, item, after]] of Object.entries(SHAPES)) {
    async function sample(items: number): Promise<number> {
      const html = before + times(items, (n) => item.replaceAll('#', String(n))) + after;
      await agent.must('navigate', { url: site.page(html) });
      const [ms, { cursor }] = await timed(() => agent.must('snapshot', { max_bytes: 4_000_000 }));
      if (cursor) throw new Error(`${name}: the snapshot of ${items} items ran out of time`);
      return ms;
    }
    const [few, many]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      few.push(await sample(FEW));
      many.push(await sample(MANY));
    }
    rows.push([name, `${figure(median(few))} ms`, `${figure(median(many))} ms`, figure(median(many) / median(few))]);
    console.error(rows.at(-1)?.join(', '));
  }
  const head = [`Median of ${rounds}`, `${figure(FEW)} items`, `${figure(MANY)} items`, 'Ratio (aim: 12)'];
  return markdownTable(head, ['---', '--:', '--:', '--:'], rows);
}
