// What "Guard" adds to the time of a load, beside "Act".
import { median, timed } from './measure.ts';
import { connectAgent, installPostern } from './postern.ts';
import { serveSite } from './site.ts';
import { figure, markdownTable } from './table.ts';

const LOADS = [
  ['A form', 'navigate', 'form'],
  ['A list of 5,000 nodes', 'navigate', 'inbox5k'],
  ['A page with 40 scripts and 10 fetches', 'navigate', 'parts'],
  ['The form, in a new tab', 'open', 'form'],
] as const;

export async function guardTable(rounds: number, headed: boolean): Promise<string> {
  const [free, guarded] = await Promise.all([serveSite(), serveSite()]);
  const installation = await installPostern(free, headed);
  await installation.owner.allow(guarded.origin, 'Guard');
  const sides = await Promise.all(
    [free, guarded].map(async (site) => ({ site, meter: await connectAgent(installation) })),
  );
  for (const { site, meter } of sides) await meter.call('open', { url: site.visit('form').url });

  const rows: string[][] = [];
  for (const [name, tool, page] of LOADS) {
    const samples = new Map(sides.map((side) => [side, [] as number[]]));
    for (let round = 0; round < rounds; round++)
      for (const side of round % 2 ? sides : sides.toReversed()) {
        const visit = side.site.visit(page);
        if (tool === 'open') await side.meter.call('close');
        const [ms] = await timed(() => side.meter.call(tool, { url: visit.url }));
        await visit.confirm('load');
        samples.get(side)?.push(ms);
      }
    const [act = 0, guard = 0] = [...samples.values()].map(median);
    rows.push([name, `\`${tool}\``, `${figure(act)} ms`, `${figure(guard)} ms`, (guard / act).toFixed(2)]);
  }
  const head = [`Median of ${rounds}`, 'Tool', '"Act"', '"Guard"', 'Ratio (aim: 1.1)'];
  return markdownTable(head, ['---', '---', '--:', '--:', '--:'], rows);
}
