import { beforeAll, expect, test } from 'vitest';
import { type Rig, startRig } from '../faults/rig.ts';
import { brokenPromises, type Plan, perform } from '../faults/run.ts';
import '../support/index.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig();
});

// Each fault and each phase at least once. `specs/long/send-faults.test.ts` runs every pair many times.
const CASES: [Plan['fault'], Plan['phase'], outcome: string, reason?: string][] = [
  ['bridge', 'waiting', 'sent'],
  ['worker', 'waiting', 'sent'],
  ['tab', 'waiting', 'not_sent', 'tab_closed'],
  ['cut', 'approved', 'sent'],
  ['bridge', 'dispatched', 'not_sent', 'interrupted'],
  ['stall', 'dispatched', 'sent'],
  ['worker', 'marked', 'unknown', 'interrupted'],
  ['tab', 'clicked', 'unknown', 'tab_closed'],
  ['mcp', 'clicked', 'sent'],
  ['bridge', 'clicked', 'sent'],
  ['browser', 'clicked', 'unknown', 'interrupted'],
  ['cut', 'acknowledged', 'sent'],
];

test.each(CASES.map(([fault, phase, outcome, reason], seed) => ({ fault, phase, outcome, reason, seed })))(
  'a $fault fault while a send is $phase gives $outcome and breaks no promise',
  async ({ outcome, reason, ...plan }) => {
    const story = await perform(rig, plan);
    expect(brokenPromises(rig, story), JSON.stringify(story)).toEqual([]);
    expect(story.receipts[0], JSON.stringify(story)).toEqual({ outcome, reason });
    if (outcome === 'unknown') expect(story.receipts).toHaveLength(1);
    else expect(rig.server.count(story.subject)).toBe(1);
  },
);
