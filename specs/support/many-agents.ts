import { expect, test } from 'vitest';
import { watchForeground } from './chrome-ui.ts';
import { Postern, refIn, servePages } from './index.ts';

const AGENTS = 8;
const ACTIONS_PER_ROUND = 5;

/** In each round every agent works its own tab, and tries another's. */
export function testManyAgents(rounds: number): void {
  test(`${AGENTS} agents on two browsers make ${AGENTS * rounds * ACTIONS_PER_ROUND} actions, each in its own tab alone`, async () => {
    const postern = new Postern();
    const site = await servePages();
    const browsers = [await postern.pairBrowser(), await postern.pairBrowser()];
    for (const { owner } of browsers) await owner.allow(site.origin, 'Act');
    const agents = await Promise.all(Array.from({ length: AGENTS }, (_, n) => postern.agent(`agent-${n}`)));
    const foregroundChanges = await Promise.all(browsers.map(({ browser }) => watchForeground(browser)));

    const { browsers: names } = await agents[0].must('tabs');
    expect(new Set(names).size).toBe(2);
    const unchosen = await agents[0].call('open', { url: site.origin });
    expect(unchosen.error).toBe('invalid_request');
    for (const name of names) expect(unchosen.text).toContain(name);

    const pageOf = (n) =>
      site.page(
        `<h1>Desk ${n}</h1><input id="word" aria-label="Word"><button onclick="record('${n}:' + word.value)">Keep</button>`,
      );
    const pages = await Promise.all(
      agents.map((agent, n) => agent.must('open', { url: pageOf(n), browser: names[n % 2] })),
    );

    await Promise.all(
      agents.map(async (agent, n) => {
        for (let round = 0; round < rounds; round++) {
          await agent.must('fill', { fields: [{ ref: refIn(pages[n], 'Word'), value: `${n}-${round}` }] });
          await agent.must('activate', { ref: refIn(pages[n], 'Keep') });
          expect((await agent.must(round % 2 ? 'read' : 'snapshot')).text.match(/Desk \d/g)).toEqual([`Desk ${n}`]);
          expect((await agent.must('tabs')).tabs.map(({ tab }) => tab)).toEqual([pages[n].tab]);
          const theirs = pages[(n + 1 + (round % (AGENTS - 1))) % AGENTS];
          if (round % 2) expect((await agent.call('snapshot', { tab: theirs.tab })).error).toBe('tab_not_found');
          else expect((await agent.call('activate', { ref: refIn(theirs, 'Keep') })).error).toBe('stale_ref');
        }
      }),
    );

    const expected = agents.flatMap((_, n) => Array.from({ length: rounds }, (_, round) => `${n}:${n}-${round}`));
    await expect.poll(() => site.records.toSorted()).toEqual(expected.sort());
    for (const changes of foregroundChanges) expect(await changes()).toEqual([]);
  }, 300_000);
}
