import { beforeAll, expect, test } from 'vitest';
import { badge, groupTitles } from '../support/chrome-ui.ts';
import { refIn, servePages, startPaired } from '../support/index.ts';

const FORM = `<form method="post" action="/order"><label>Amount <input name="amount" value="5" onchange="record(value)"></label>
  <button type="button" onclick="record('saved ' + amount.value)">Save</button> <button>Order</button></form>`;

let postern, browser, owner, agent, site;

beforeAll(async () => {
  ({ postern, browser, owner, agent } = await startPaired());
  site = await servePages({ '/order': 'Ordered' });
  await owner.allow(site.origin);
});

async function openForm(by = agent) {
  site.records.length = 0;
  return by.must('open', { url: site.page(FORM) });
}

/** Makes a call that waits for the owner, and gives up on it once its request shows. */
async function askAndLeave(tool, args) {
  const leaving = new AbortController();
  const call = agent.call(tool, args, { signal: leaving.signal }).catch(() => {});
  await expect.poll(() => badge(browser)).toBe('1');
  leaving.abort();
  await call;
  await agent.must('snapshot');
  await expect.poll(() => groupTitles(browser)).toEqual(['Postern · waiting']);
}

test('under "Ask", the owner sees who wants what, and "Allow once" covers that one action', async () => {
  const page = await openForm();
  await expect.poll(() => badge(browser)).toBe('ON');
  const filling = agent.call('fill', { fields: [{ ref: refIn(page, 'Amount'), value: '7341' }] });
  await expect.poll(() => groupTitles(browser)).toEqual(['Postern · waiting']);
  const seen = await owner.answer('Allow once');
  for (const words of ['assistant', `127.0.0.1:${site.port}`, 'Amount', '7341']) expect(seen).toContain(words);
  expect((await filling).error).toBeUndefined();
  await expect.poll(() => groupTitles(browser)).toEqual(['Postern · done']);

  const saving = agent.call('activate', { ref: refIn(page, 'Save') });
  await owner.answer('Deny');
  expect((await saving).error).toBe('denied');
  expect(site.records).not.toContain('saved 7341');

  const journal = await postern.cli('journal', '--json');
  expect(JSON.parse(journal)).toEqual(
    expect.arrayContaining([
      expect.objectContaining({
        agent: 'assistant',
        site: site.origin,
        action: 'fill',
        grant: expect.any(String),
        outcome: 'ok',
      }),
      expect.objectContaining({ agent: 'assistant', site: site.origin, action: 'activate', outcome: 'denied' }),
      expect.objectContaining({ action: 'action_request', decision: 'allow: once' }),
    ]),
  );
  expect(journal).not.toMatch(/"7341"|page-\d/);
});

test('an unanswered call ends pending, nothing runs by itself, and the same call picks the answer up once', async () => {
  const ref = refIn(await openForm(), 'Save');
  expect((await agent.call('activate', { ref })).error).toBe('approval_pending');
  await owner.answer('Allow once');
  await agent.must('snapshot');
  expect(site.records).toEqual([]);

  await agent.must('activate', { ref });
  await expect.poll(() => site.records).toEqual(['saved 5']);
  const again = agent.call('activate', { ref });
  await owner.answer('Deny');
  expect((await again).error).toBe('denied');
});

test('"Allow once" is void when the values changed meanwhile', async () => {
  const page = await openForm();
  const ref = refIn(page, 'Save');
  await askAndLeave('activate', { ref });
  await owner.answer('Allow once');
  const tab = await browser.find(({ url }) => url === page.url, 'the form');
  await tab.eval(() => Object.assign(document.querySelector('input'), { value: '5000' }).value);

  const retry = agent.call('activate', { ref });
  await owner.answer('Deny');
  expect((await retry).error).toBe('denied');
  expect(site.records).toEqual([]);
});
