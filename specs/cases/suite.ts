import { beforeAll, test } from 'vitest';
import { type BrowserOptions, type Setup, startPaired } from '../support/index.ts';
import { argumentsOf, type Case } from './case.ts';
import { type CaseServer, serveCases } from './server.ts';

const GIVES_SNAPSHOT = new Set(['snapshot', 'navigate']);

/** Drives each case through MCP in a background tab of its own, and judges it by what its page recorded. */
export function runCases(cases: Case[], options?: BrowserOptions): void {
  let setup: Setup;
  let server: CaseServer;

  beforeAll(async () => {
    [setup, server] = await Promise.all([startPaired(options), serveCases()]);
    await setup.owner.allow(server.origin, 'Act');
    await setup.owner.allow(server.otherSite, 'Act');
  });

  test.concurrent.for(cases.map((each) => [each.why, each] as const))('%s', async ([, testCase], { expect }) => {
    const { agent } = setup;
    const visit = server.visit(testCase);
    const { tab, text } = await agent.must('open', { url: visit.url });
    let snapshot = text;
    try {
      for (const step of testCase.steps) {
        if (step.do === 'change') {
          await visit.ask('change');
          continue;
        }
        const result = await agent.call(step.do, argumentsOf(step, tab, snapshot));
        if (GIVES_SNAPSHOT.has(step.do) && !result.error) snapshot = result.text;
        expect([step.error].flat(), result.text).toContain(result.error);
        for (const words of step.has ?? []) expect(result.text).toContain(words);
        for (const words of step.lacks ?? []) expect(result.text).not.toContain(words);
      }
      await expect.poll(() => visit.records).toEqual(testCase.records);
      await visit.ask('flush');
      expect(visit.records).toEqual(testCase.records);
    } finally {
      await agent.call('close', { tab });
    }
  });
}
