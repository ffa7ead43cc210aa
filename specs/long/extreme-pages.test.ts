import { beforeAll, expect, test } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { refIn, servePages, startPaired } from '../support/index.ts';
import { bodyOf, times } from '../support/seeing.ts';

const nested = (display: string): string => `<body><script>let at = document.body;
  for (let n = 0; n < 5000; n++) { at = at.appendChild(document.createElement(n % 2 ? 'nav' : 'div')); at.style.display = '${display}'; }
  at.innerHTML = '<button>Last</button>'</script>`;

let agent, site, calm;

beforeAll(async () => {
  const setup = await startPaired();
  [agent, site] = [setup.agent, await servePages()];
  // Another site, and so another process.
  const elsewhere = (url) => url.replace('127.0.0.1', 'localhost');
  await setup.owner.allow(site.origin, 'Act');
  await setup.owner.allow(elsewhere(site.origin), 'Act');
  calm = await agent.must('open', { url: elsewhere(site.page('<button onclick="record(1)">Go</button>')) });
});

test.each([
  ['500,000 nodes', `${times(125_000, (n) => `<p><a href=#>Link ${n}</a> text`)}<button>Last</button>`],
  ['5,000 levels of boxes', nested('block')],
  ['5,000 levels with no box', nested('contents')],
  ['a script that never ends', '<button>Last</button><script>onload = () => setTimeout(() => { for (;;); })</script>'],
])('a page with %s gets a bounded answer or a clear error, and another tab keeps working', async (name, html) => {
  const { tab } = await agent.must('open', { url: site.page('Start') });
  const calls = [
    ['navigate', { url: site.page(html) }],
    ['snapshot'],
    ['read'],
    ['snapshot', { find: 'Last' }],
    ['screenshot'],
  ] as const;
  for (const [tool, args] of calls) {
    site.records.length = 0;
    const began = Date.now();
    const [answer] = await Promise.all([
      agent.call(tool, { tab, ...args }),
      agent.must('activate', { ref: refIn(calm, 'Go') }),
    ]);
    console.log(`${name}: ${tool} gave ${answer.message ?? `${answer.text.length} bytes`} in ${Date.now() - began} ms`);
    if (answer.error) expect(answer.error, answer.text).toMatch(/^(timeout|not_reachable)$/);
    else expect(Buffer.byteLength(bodyOf(answer))).toBeLessThanOrEqual(LIMITS.snapshotBytes);
    await expect.poll(() => site.records).toEqual([1]);
  }
  await agent.must('close', { tab });
});
