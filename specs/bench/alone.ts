// Figures that only Postern has.
import { createHash, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../actions/limits.ts';
import { until } from '../../cli/browser/until.ts';
import { parseResult, refIn } from '../support/agent.ts';
import { cpuMs, median, timed } from './measure.ts';
import { connectAgent, type Installation, posternAgent } from './postern.ts';
import type { Site } from './site.ts';
import { formTask } from './stages.ts';
import { figure, markdownTable } from './table.ts';

type Agent = Awaited<ReturnType<typeof posternAgent>>;
type Row = [work: string, result: string];

const ROUNDS = 7;
const AGENTS = 8;
const REST_MS = 10_000;

async function medianMs(sample: () => Promise<number>): Promise<string> {
  const samples: number[] = [];
  for (let round = 0; round < ROUNDS; round++) samples.push(await sample());
  return `${figure(median(samples))} ms`;
}

async function firstAnswer(installation: Installation): Promise<number> {
  const [ms, meter] = await timed(async () => {
    const started = await connectAgent(installation);
    await started.call('tabs');
    return started;
  });
  await meter.close();
  return ms;
}

async function upload({ postern }: Installation, site: Site, agent: Agent): Promise<Row> {
  const bytes = randomBytes(LIMITS.fileBytes);
  const path = join(postern.home, 'large.bin');
  writeFileSync(path, bytes);
  await postern.cli('artifact', 'add', path);
  const files = [{ sha256: createHash('sha256').update(bytes).digest('hex') }];
  const result = await medianMs(async () => {
    const visit = site.visit('upload');
    const ref = refIn(await agent.open(visit.url), 'File');
    const started = performance.now();
    await agent.meter.call('upload', { ref, files });
    return (await visit.confirm('file', ({ byteLength }) => byteLength === bytes.length)).at - started;
  });
  return ['A staged 25 MB file, until the page has read it (aim: 2,000 ms)', result];
}

async function approval({ owner }: Installation, site: Site, agent: Agent): Promise<Row> {
  await owner.set('Allow sending', true);
  const result = await medianMs(async () => {
    const visit = site.visit('form');
    const page = await agent.open(visit.url);
    await agent.meter.call('fill', { fields: [{ ref: refIn(page, 'Field 1'), value: visit.url }] });
    const { snapshot_id, digest } = parseResult(
      await agent.meter.call('seal', { ref: refIn(page, 'Submit'), expect: 'Application received' }),
    );
    const send = { idempotency_key: snapshot_id, snapshot_id, digest };
    await agent.meter.call('send', { ...send, wait_ms: 0 });
    const ms = await owner.onPage('approvals.html', async (ui) => {
      await ui.page.eval("() => addEventListener('click', () => { globalThis.clickedAt = Date.now() }, true)");
      await ui.click('Approve and send');
      const { when } = await visit.confirm('pressed');
      return Number(when) - Number(await ui.page.eval('() => globalThis.clickedAt'));
    });
    await agent.meter.call('send', send);
    return ms;
  });
  return ['"Approve and send" until the page gets its click', result];
}

async function crowd(installation: Installation, site: Site): Promise<Row[]> {
  const agents = await Promise.all(Array.from({ length: AGENTS }, () => posternAgent(installation, site)));
  const together = (count: number): Promise<string> =>
    medianMs(
      async () => (await timed(() => Promise.all(agents.slice(0, count).map((agent) => formTask(agent, site)))))[0],
    );
  const rows: Row[] = [
    ['Form task, one agent', await together(1)],
    [`Form task, ${AGENTS} agents at once, until the last is done`, await together(AGENTS)],
  ];
  for (const { meter } of agents) await meter.call('close').finally(meter.close);
  return rows;
}

async function rest({ browser }: Installation, site: Site, agent: Agent): Promise<Row[]> {
  const { url } = site.visit('form');
  await agent.open(url);
  const started = performance.now();
  while ((await browser.targets()).some((target) => target.url === url && target.attached)) {
    if (performance.now() - started > 2 * LIMITS.debuggerIdleMs) throw new Error('an idle tab kept the debugger');
    await sleep(500);
  }
  const letGo = `${figure((performance.now() - started) / 1000)} s`;
  const browserMs = async (): Promise<number> => {
    const { processInfo } = await browser.send<{ processInfo: { cpuTime: number }[] }>('SystemInfo.getProcessInfo');
    return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
  };
  const [ownBefore, browserBefore] = [cpuMs(agent.pids()), await browserMs()];
  await sleep(REST_MS);
  const share = (ms: number): string => `${((100 * ms) / REST_MS).toFixed(1)}% of a core`;
  return [
    ['An idle tab lets go of the debugger after', letGo],
    ['CPU at rest after that: bridge and `postern mcp`', share(cpuMs(agent.pids()) - ownBefore)],
    ['CPU at rest after that: the whole browser', share((await browserMs()) - browserBefore)],
  ];
}

export async function aloneTable(installation: Installation, site: Site, agent: Agent): Promise<string> {
  const { postern } = installation;
  const rows = [
    await upload(installation, site, agent),
    await approval(installation, site, agent),
    ...(await crowd(installation, site)),
    ...(await rest(installation, site, agent)),
  ];
  await agent.meter.close();
  const warm = await medianMs(() => firstAnswer(installation));
  const cold = await medianMs(async () => {
    await until(async () => (await postern.status()).browsers.some(({ connected }) => connected), 'the browser');
    await postern.cli('stop');
    return firstAnswer(installation);
  });
  rows.push(
    ['Starting `postern mcp` to the answer of `tabs`, bridge running', warm],
    ['The same, bridge stopped', cold],
  );
  return markdownTable([`Postern alone, median of ${ROUNDS}`, ''], ['---', '--:'], rows);
}
