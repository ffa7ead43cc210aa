import { beforeAll, expect } from 'vitest';
import { test } from '../support/restarting.ts';
import { type Rig, startRig } from './rig.ts';
import { brokenPromises, type Plan, perform } from './run.ts';
import '../support/index.ts';

type FaultCase = [
  seed: number,
  Plan['fault'],
  Plan['phase'],
  outcome: string,
  reason?: string,
  variant?: Plan['variant'],
];

/** One test for each case, on one rig. */
export function testFaults(cases: FaultCase[]): void {
  let rig: Rig;
  beforeAll(async () => {
    rig = await startRig();
  });

  test.each(
    cases.map(([seed, fault, phase, outcome, reason, variant]) => ({ fault, phase, outcome, reason, seed, variant })),
  )(
    'a $fault fault while a send is $phase gives $outcome and breaks no promise',
    async ({ outcome, reason, ...plan }) => {
      const story = await perform(rig, plan);
      expect(brokenPromises(rig, story), JSON.stringify(story)).toEqual([]);
      expect(story.receipts[0], JSON.stringify(story)).toEqual({
        outcome,
        reason,
        edited: plan.variant === 'edited' || undefined,
      });
      if (outcome === 'unknown') expect(story.receipts).toHaveLength(1);
      else expect(rig.server.count(story.subject)).toBe(1);
    },
  );
}
