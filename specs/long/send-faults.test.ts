// FAULT_SEEDS=0-76 chooses the runs. A seed fixes the fault, the phase, the delays and the owner's answers.
import { expect, test } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { type Fault, startRig } from '../faults/rig.ts';
import { brokenPromises, chance, PHASES, type Plan, perform, type Story } from '../faults/run.ts';
import { cleanUp } from '../support/index.ts';

const FAULTS: Fault[] = [
  'bridge',
  'mcp',
  'worker',
  'tab',
  'browser',
  'cut',
  'stall',
  'second tab',
  'by hand',
  'error',
  'slow',
];
const PAIRS = FAULTS.length * PHASES.length;
/** A stall or a server that outlasts the 32-second deadline is slow, so only this round has them. */
const FREEZING_ROUND = 1;

function planOf(seed: number): Plan {
  const fault = FAULTS[seed % FAULTS.length];
  // Once Postern has clicked, the owner's click would be a second send of their own.
  const phases = fault === 'by hand' ? PHASES.slice(0, PHASES.indexOf('marked')) : PHASES;
  const phase = phases[Math.floor(seed / FAULTS.length) % phases.length];
  const round = Math.floor(seed / PAIRS);
  const isLong = round === FREEZING_ROUND;
  const unwilling = phase === 'waiting' && chance(seed, 'owner') < 0.5;
  const slowMs = 2000 * chance(seed, 'server') + (isLong && phase !== 'acknowledged' ? LIMITS.commandMs : 0);
  const mayBatch = ['approved', 'dispatched', 'anytime'].includes(phase);
  const variant = round % 4 === 2 ? 'edited' : round % 4 === 3 && mayBatch ? 'batched' : undefined;
  return { seed, variant, phase, fault: isLong && fault === 'stall' ? 'freeze' : fault, unwilling, slowMs };
}

function tally(stories: Story[]): Record<string, Record<string, number>> {
  const table: Record<string, Record<string, number>> = {};
  for (const { fault, variant = 'plain', receipts } of stories) {
    for (const row of [fault, variant, 'all']) {
      table[row] ??= { runs: 0, sent: 0, not_sent: 0, unknown: 0 };
      table[row].runs++;
      table[row][receipts[0].outcome]++;
    }
  }
  return table;
}

test('no fault at any phase breaks a promise', async () => {
  const [first, last = first] = (process.env.FAULT_SEEDS ?? `0-${13 * PAIRS - 1}`).split('-').map(Number);
  const failures: string[] = [];
  const stories: Story[] = [];
  let rig = await startRig();
  let unjudged: Story[] = [];
  // Judged late, so that a delivery that trails its run is counted too.
  function judge(): void {
    for (const story of unjudged) {
      failures.push(...brokenPromises(rig, story).map((promise) => `${promise}: ${JSON.stringify(story)}`));
    }
    stories.push(...unjudged);
    unjudged = [];
  }

  for (let seed = first; seed <= last; seed++) {
    const plan = planOf(seed);
    const started = Date.now();
    try {
      const story = await perform(rig, plan);
      unjudged.push(story);
      process.stdout.write(
        `${JSON.stringify({ ...story, broken: brokenPromises(rig, story), ms: Date.now() - started })}\n`,
      );
    } catch (error) {
      failures.push(`did not finish: ${JSON.stringify(plan)} ${error}`);
      process.stdout.write(`${failures.at(-1)}\n`);
      judge();
      await cleanUp();
      rig = await startRig();
    }
  }
  judge();
  console.table(tally(stories));
  expect(failures).toEqual([]);
});
