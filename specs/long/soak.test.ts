import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { workerOf } from '../support/chrome-ui.ts';
import { refIn, servePages, startPaired } from '../support/index.ts';

const ACTIONS = 10_000;
const SAMPLE_EVERY = 1000;
const MB = 1024 * 1024;
const PAGE = `<label>Name <input></label><p id="out"></p><script>let count = 0</script>
  <button onclick="out.textContent = 'Count ' + ++count">Count</button>`;

const residentMb = (pid: number) => Number(execFileSync('ps', ['-o', 'rss=', '-p', `${pid}`])) / 1024;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] as number;

test('10,000 actions leave the memory of bridge, MCP server and worker flat', async () => {
  const [{ postern, browser, owner, agent }, site] = await Promise.all([startPaired(), servePages()]);
  const url = site.page(PAGE);
  await owner.allow(url, 'Act');
  const { pid } = await postern.status();

  async function workerHeapMb(): Promise<number> {
    const worker = await workerOf(browser);
    await worker.send('HeapProfiler.collectGarbage');
    const { usedSize } = await worker.send<{ usedSize: number }>('Runtime.getHeapUsage');
    await worker.detach();
    return usedSize / MB;
  }

  const samples = [];
  for (let done = 0; done < ACTIONS; ) {
    // 100 actions: one tab's whole life.
    const page = await agent.must('open', { url });
    for (let round = 1; round <= 16; round++) {
      await agent.must('fill', { fields: [{ ref: refIn(page, 'Name'), value: `Ada ${round}` }] });
      await agent.must('activate', { ref: refIn(page, 'Count') });
      await agent.must('wait', { text: `Count ${round}` });
      expect((await agent.must('snapshot')).text).toContain(`Ada ${round}`);
      await agent.must('snapshot', { find: 'Count' });
      await agent.must('read');
    }
    await agent.must('tabs');
    await agent.must('navigate', { go: 'reload' });
    await agent.must('close');
    done += 100;
    if (done % SAMPLE_EVERY > 0) continue;
    samples.push({ done, bridge: residentMb(pid), mcp: residentMb(agent.pid), worker: await workerHeapMb() });
    process.stdout.write(`${JSON.stringify(samples.at(-1))}\n`);
  }

  // The first thousands fill the compiler's caches and SQLite's.
  const growth = (part: 'bridge' | 'mcp' | 'worker') =>
    median(samples.slice(-3).map((sample) => sample[part])) - median(samples.slice(3, 6).map((sample) => sample[part]));
  expect(growth('bridge')).toBeLessThan(5);
  expect(growth('mcp')).toBeLessThan(5);
  expect(growth('worker')).toBeLessThan(0.5);
});
