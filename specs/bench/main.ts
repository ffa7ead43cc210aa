// `npm run bench`. Prints the tables of docs/performance.md; progress goes to stderr.
import { cpus, loadavg, totalmem } from 'node:os';
import { Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../../actions/errors.ts';
import { cleanUp } from '../support/cleanup.ts';
import { aloneTable } from './alone.ts';
import { APPS, type RacedApp } from './apps.ts';
import { bareCdp } from './bare-cdp.ts';
import type { Contender } from './contender.ts';
import { guardTable } from './guard.ts';
import { linesTable } from './lines.ts';
import { median } from './measure.ts';
import { agentBrowser, devtools, PEER_VERSIONS, playwright } from './peers.ts';
import { type Installation, installPostern, posternAgent } from './postern.ts';
import { shapesTable } from './shapes.ts';
import { type Site, serveSite } from './site.ts';
import { click, formTask, lastRowTask, type Metric, type Stage, snapshots } from './stages.ts';
import { FLOOR, figure, POSTERN, raceTable, type Samples } from './table.ts';

const TUNING = ['--timeout-settle', '0', '--snapshot-mode', 'none', '--codegen', 'none'];
const RIVALS: Record<string, [column: string, start: (headed: boolean) => Promise<Contender>]> = {
  playwright: ['Playwright MCP', playwright],
  tuned: ['tuned', (headed) => playwright(headed, TUNING)],
  devtools: ['DevTools MCP', devtools],
  'agent-browser': ['agent-browser', agentBrowser],
  cdp: [FLOOR, bareCdp],
};

function count(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(text);
}

function namesFrom(known: string[]): (text: string) => string[] {
  return (text) => {
    const names = text === 'none' ? [] : text.split(',');
    if (!names.every((name) => known.includes(name)))
      throw new InvalidArgumentError(`Choose from ${known.join(', ')}.`);
    return names;
  };
}

const GROUNDS = ['pages', ...Object.keys(APPS)];

const options = new Command('npm run bench --')
  .option('--headed', 'use browsers with windows, on Xvfb if there is no display', false)
  .option('--rounds <n>', 'rounds of each stage', count, 7)
  .option('--big-rounds <n>', 'rounds on 50,000 nodes', count, 3)
  .option(
    '--against <names>',
    'whom to race, with commas between, or "none"',
    namesFrom(Object.keys(RIVALS)),
    Object.keys(RIVALS),
  )
  .option('--on <names>', 'where to race, with commas between', namesFrom(GROUNDS), GROUNDS)
  .option('--no-alone', 'leave out the figures that only Postern has')
  .option('--lines', 'time only `fill` and `draft` of many lines', false)
  .option('--shapes', 'time only whole snapshots of long lists, in many shapes', false)
  .option('--guard', 'time only loads under "Guard", beside "Act"', false)
  .parse()
  .opts<{
    headed: boolean;
    rounds: number;
    bigRounds: number;
    against: string[];
    on: string[];
    alone: boolean;
    lines: boolean;
    shapes: boolean;
    guard: boolean;
  }>();

const failures: string[] = [];
const loads: number[] = [];

type Heat = [title: string, times: number, stage: Stage];

function warmUp(stage: Stage): Heat {
  return ['warm-up', 1, (...given) => stage(...given).then(() => ({}))];
}

function pageHeats(): Heat[] {
  const { rounds, bigRounds } = options;
  return [
    warmUp(formTask),
    ['form task', rounds, formTask],
    ['click', rounds, click],
    ['5,000 nodes', rounds, snapshots('5k')],
    ['last-row task', rounds, lastRowTask],
    ['50,000 nodes', bigRounds, snapshots('50k')],
  ];
}

/** Every browser gets the cookies of one sign-in. */
async function appHeats(app: RacedApp, { browser, owner }: Installation, contenders: Contender[]): Promise<Heat[]> {
  await app.signIn(browser);
  await owner.allow(app.home, 'Act');
  const { cookies } = await browser.send<{ cookies: object[] }>('Storage.getCookies');
  for (const each of contenders) await each.browser.send('Storage.setCookies', { cookies });
  return Object.entries(app.tasks).flatMap(([title, task]): Heat[] => [warmUp(task), [title, options.rounds, task]]);
}

/** Round-robin, with a rotating start, so that a slow spell of the machine falls on all alike. */
async function race(contenders: [string, Contender][], site: Site, heats: Heat[], samples: Samples): Promise<void> {
  for (const [title, times, stage] of heats) {
    console.error(`${title}…`);
    for (let round = 0; round < times; round++) {
      const first = round % contenders.length;
      for (const [name, contender] of [...contenders.slice(first), ...contenders.slice(0, first)]) {
        const taken = await stage(contender, site).catch((thrown) => {
          failures.push(`${name}, ${title}: ${messageOf(thrown).slice(0, 200)}`);
          console.error(failures.at(-1));
        });
        const kept = samples.get(name);
        for (const [metric, value] of Object.entries(taken ?? {}) as [Metric, number | undefined][]) {
          if (value !== undefined) kept?.set(metric, [...(kept.get(metric) ?? []), value]);
        }
        // Leave no large page busy during the next one's turn.
        await contender.open(site.visit('form').url).catch(() => undefined);
        loads.push(loadavg()[0] ?? 0);
      }
    }
  }
}

async function main(): Promise<void> {
  if (process.platform !== 'linux')
    throw new Error('The benchmark reads memory and CPU time from /proc, so it needs Linux.');
  const { headed, rounds, bigRounds, against } = options;
  if (options.lines) return console.log(await linesTable(rounds, headed));
  if (options.shapes) return console.log(await shapesTable(rounds, headed));
  if (options.guard) return console.log(await guardTable(rounds, headed));
  const site = await serveSite();
  const installation = await installPostern(site, headed);
  const postern = await posternAgent(installation, site);
  const contenders: [string, Contender][] = [[POSTERN, postern]];
  for (const [key, [column, start]] of Object.entries(RIVALS))
    if (against.includes(key)) contenders.push([column, await start(headed)]);

  const samples: Samples = new Map(contenders.map(([name]) => [name, new Map()]));
  const everyone = contenders.map(([, contender]) => contender);
  // The apps come before the page of 50,000 nodes, after which some tools stay large.
  for (const [name, start] of Object.entries(APPS).filter(([name]) => options.on.includes(name))) {
    console.error(`Starting ${name}…`);
    await race(contenders, site, await appHeats(await start(), installation, everyone), samples);
  }
  if (options.on.includes('pages')) await race(contenders, site, pageHeats(), samples);
  const { product } = await installation.browser.send<{ product: string }>('Browser.getVersion');
  const peers = Object.entries(PEER_VERSIONS).map((entry) => entry.join(' '));
  console.log(
    `${headed ? 'Headed' : 'Headless'} ${product}, Node ${process.versions.node}, ${cpus().length} cores (${cpus()[0]?.model}), ${figure(totalmem() / 2 ** 30)} GB; load average ${figure(median(loads))}.`,
  );
  console.log(`${rounds} rounds, ${bigRounds} on 50,000 nodes. Peers: ${peers.join(', ')}.\n\n${raceTable(samples)}`);
  if (failures.length > 0)
    console.log(`\nFailed rounds, left out of the medians:\n${failures.map((failure) => `- ${failure}`).join('\n')}`);
  if (options.alone) console.log(`\n${await aloneTable(installation, site, postern)}`);
}

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => cleanUp().finally(() => process.exit(1)));
await main().catch((thrown) => {
  failures.push(messageOf(thrown));
  console.error(`The benchmark stopped: ${messageOf(thrown)}`);
});
await cleanUp();
process.exit(failures.length > 0 ? 1 : 0);
