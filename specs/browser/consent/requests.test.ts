import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { badge } from '../../support/chrome-ui.ts';
import { refIn, servePages, startPaired, temporaryFolder } from '../../support/index.ts';
import { chooseFiles } from '../../support/owner.ts';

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

test('"Allow for 1 hour" covers one agent, and no POST form', async () => {
  const hourly = await postern.agent('hourly');
  const page = await openForm(hourly);
  const first = hourly.must('activate', { ref: refIn(page, 'Save') });
  await owner.answer('Allow for 1 hour');
  await first;
  await hourly.must('activate', { ref: refIn(page, 'Save') });
  await expect.poll(() => site.records).toEqual(['saved 5', 'saved 5']);

  for (const [tool, args] of [
    ['activate', { ref: refIn(page, 'Order') }],
    ['press', { ref: refIn(page, 'Amount'), key: 'Enter' }],
  ]) {
    const ordering = hourly.call(tool, args);
    expect(await owner.answer('Deny')).not.toContain('Allow for 1 hour');
    expect((await ordering).error).toBe('denied');
  }
  expect(site.requests.filter(({ method }) => method === 'POST')).toEqual([]);

  const other = agent.call('activate', { ref: refIn(await openForm(), 'Save') });
  await owner.answer('Deny');
  expect((await other).error).toBe('denied');
});

test('an agent cannot flood the approvals page', async () => {
  const flooder = await postern.agent('flooder');
  const calls = Array.from({ length: 9 }, (_, n) => flooder.call('artifacts', { request: `file ${n}` }));
  for (const call of calls.slice(5)) expect((await call).error).toBe('approval_pending');
  await expect.poll(() => badge(browser)).toBe('5');
  await owner.set('Enabled', false);
  for (const call of calls.slice(0, 5)) expect((await call).error).toBe('disabled');
  await expect.poll(() => badge(browser)).toBe('OFF');
  await owner.set('Enabled', true);
});

test('the owner picks a file for an agent, which learns its hash and not its path', async () => {
  const path = join(temporaryFolder('picked'), 'contract.txt');
  writeFileSync(path, 'signed');
  const asking = agent.must('artifacts', { request: 'the signed contract' });
  await owner.onPage('approvals.html', async (ui) => {
    await ui.shows('the signed contract');
    await chooseFiles(ui, [path]);
    await ui.click('Give file');
    const file = { name: 'contract.txt', size: 6, sha256: createHash('sha256').update('signed').digest('hex') };
    expect(await asking).toMatchObject({ picked: [file], artifacts: [file] });
  });
  expect((await asking).text).not.toContain(path);
});

test("that file is no other agent's, until it is staged from the command line too", async () => {
  const [file] = (await agent.must('artifacts')).artifacts;
  const other = await postern.agent('other');
  expect((await other.must('artifacts')).artifacts).toEqual([]);
  const ref = refIn(await other.must('open', { url: site.page('<input type=file aria-label=File>') }), 'File');
  expect((await other.call('upload', { ref, files: [{ sha256: file.sha256 }] })).error).toBe('invalid_request');
  expect(JSON.parse(await postern.cli('artifact', 'list', '--json'))).toEqual([{ ...file, agent: 'assistant' }]);

  writeFileSync(join(postern.home, 'copy.txt'), 'signed');
  await postern.cli('artifact', 'add', 'copy.txt');
  expect((await other.must('artifacts')).artifacts).toEqual([{ ...file, name: 'copy.txt' }]);
  expect((await agent.must('artifacts')).artifacts).toEqual([file]);
  await postern.cli('artifact', 'remove', file.sha256);
  expect((await agent.must('artifacts')).artifacts).toEqual([]);
});

test('ten new sites take one card, and "Read for 1 hour" lets nothing change', async () => {
  const sites = await Promise.all(Array.from({ length: 10 }, () => servePages({ '/': '<button>Buy</button>' })));
  for (const { origin, requests } of sites) {
    expect((await agent.call('open', { url: origin })).error).toBe('site_not_allowed');
    expect(requests).toEqual([]);
  }
  await expect.poll(() => badge(browser)).toBe('1');
  await browser.preapprove('http://127.0.0.1/*');
  const seen = await owner.answer('Read for 1 hour');
  for (const { port } of sites) expect(seen).toContain(String(port));

  for (const { origin } of sites) expect((await agent.must('open', { url: origin })).text).toContain('Buy');
  expect((await agent.call('activate', { ref: refIn(await agent.must('snapshot'), 'Buy') })).error).toBe('read_only');
});

test('"Development site" lets a secret field be filled, still unseen, and only while it is on', async () => {
  const local = await servePages();
  await owner.allow(local.origin, 'Act');
  const url = local.page('<input type="password" aria-label="Password" oninput="record(value)">');
  const fields = [{ ref: refIn(await agent.must('open', { url }), 'Password'), value: 'made-up-plum-12' }];
  const setDevelopment = (on) => owner.onSite(local.origin, (ui) => ui.check('Development site', on));
  expect((await agent.call('fill', { fields })).error).toBe('secret_field');

  await setDevelopment(true);
  const told = [await agent.must('fill', { fields }), await agent.must('snapshot')];
  await expect.poll(() => local.records).toEqual(['made-up-plum-12']);
  for (const { text } of told) expect(text).not.toContain('made-up');

  await setDevelopment(false);
  expect((await agent.call('fill', { fields })).error).toBe('secret_field');
});
