// A send is judged by its request as well as by its page, and one approval gives one request.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { FORM, FormDesk, redirect, scripted, status, TITLE } from '../../support/form-desk.ts';
import { inTab, refIn, servePages } from '../../support/index.ts';

let desk: FormDesk;
beforeAll(async () => {
  desk = await FormDesk.start();
});
afterEach(() => desk.sender.settleAll());

const inTurn =
  (...routes) =>
  (request, response) =>
    (routes.length > 1 ? routes.shift() : routes[0])(request, response);
const RETRY =
  'for (let i = 0; i < 3; i++) if ((await add().catch(() => ({}))).ok) return say("Saved"); say("Gave up"); await add("end")';

test("a receipt has the request and the evidence, and the page's words reach the agent but not the disk", async () => {
  const receipt = await desk.submit(
    { page: FORM.replace('=add', '=add?token=abc123'), add: redirect('done'), done: '<p>1 of 2 marmots booked.</p>' },
    '2 of 2 marmots booked',
  );
  const request = { method: 'POST', path: expect.stringMatching(/^\/form-\d+\/add$/), status: 303 };
  expect(receipt).toMatchObject({ outcome: 'sent', evidence: 'expected_text', request });
  expect(receipt.text).toContain('1 of 2 marmots');
  const { postern, agent } = desk.sender.setup;
  expect((await agent.must('receipts')).receipts).toMatchObject([{ evidence: 'expected_text', request }]);
  const files = readdirSync(postern.stateFolder).filter((name) => name.startsWith('postern.db'));
  const stored = files.map((name) => readFileSync(join(postern.stateFolder, name), 'latin1')).join();
  expect([stored.includes(receipt.request.path), /marmots|abc123/.test(stored)]).toEqual([true, false]);
});

test.each([
  ['an error page with the expected heading', { page: FORM, add: status(500, '<h1>Saved</h1>') }, 500],
  ['a redirect to such a page', { page: FORM, add: redirect('done'), done: status(500, '<h1>Saved</h1>') }, 303],
  ['a confirmation ahead of an error', { page: scripted('say("Saved"); add()'), add: status(500) }, 500],
  [
    'a confirmation ahead of a late request',
    { page: scripted('say("Saved"); await pause(200); add()'), add: status(503) },
    503,
  ],
  [
    'an error beside telemetry',
    { page: scripted('await fetch("log", { method: "POST" }); say("Saved"); add()'), log: '', add: status(500) },
    500,
  ],
])('%s is not sent', async (_name, routes, code) => {
  expect(await desk.submit(routes, 'Saved')).toMatchObject({
    outcome: 'unknown',
    reason: 'request_failed',
    request: { status: code },
  });
});

test('a confirmation that the page takes back after its answer is not sent', async () => {
  const script = 'say("Saved"); await add(); out.role = "alert"; say("It could not be saved")';
  const form = await desk.open({
    page: scripted(script),
    add: (_, response) => void setTimeout(() => response.end('{}'), 500),
  });
  const [receipt] = await desk.sender.approve(await desk.ask(form, 'Saved'));
  expect([receipt.outcome, receipt.reason, receipt.text]).toEqual([
    'unknown',
    'site_error',
    expect.stringContaining('could not'),
  ]);
});

test('telemetry that fails or stays open costs no confirmation', async () => {
  const script = 'for (const path of ["log", "poll"]) fetch(path, { method: "POST" }); await add(); say("Saved")';
  const receipt = await desk.submit({ page: scripted(script), log: status(500), poll: () => {}, add: '{}' }, 'Saved');
  expect(receipt).toMatchObject({ outcome: 'sent', request: { status: 200 } });
});

test('an open request is not sent, whatever the page shows, until its answer comes after the command has ended', async () => {
  let held;
  const form = await desk.open({
    page: scripted('say("Saved"); add()'),
    add: (_, response) => {
      held = response;
    },
  });
  const { request } = await desk.ask(form, 'Saved');
  await desk.sender.approvals.answer('Approve and send');
  const now = () => desk.sender.agent.must('send', { ...request, wait_ms: 0 });
  await expect
    .poll(now, { timeout: 40_000, interval: 500 })
    .toMatchObject({ outcome: 'unknown', reason: 'request_open' });
  held.end('{}');
  expect(await desk.sender.agent.must('send', request)).toMatchObject({ outcome: 'sent', request: { status: 200 } });
  await expect.poll(() => desk.sender.approvals.count('It was sent')).toBe(0);
});

test.each([
  ['a time-out', [status(504)], 'unknown', 1],
  ['a lost connection', [(_, response) => void response.destroy()], 'unknown', 1],
  ['a 401', [status(401), status(200)], 'sent', 2],
  ['a 429 and then an error', [status(429), status(502)], 'unknown', 2],
])("a script's retry after %s", async (_name, answers, outcome, count) => {
  const receipt = await desk.submit({ page: scripted(RETRY), add: inTurn(...answers) }, 'Saved');
  expect([receipt.outcome, receipt.posts().length]).toEqual([outcome, count]);
});

test("a script's second submit is stopped, and the agent's next send of the same words is not", async () => {
  const form = await desk.open({
    page: scripted('await add(); await add().catch(() => {}); say(out.textContent ? "Saved again" : "Saved")'),
    add: '{}',
  });
  for (const [index, words] of ['Saved', 'Saved again'].entries()) {
    const { outcome } = await desk.sender.send({ ref: refIn(form.page, 'Go'), expect: words });
    expect([outcome, form.posts().length]).toEqual(['sent', index + 1]);
  }
});

test('Chrome does not repeat a form whose server hangs up', async () => {
  const form = await desk.open({ page: FORM, add: (_, response) => void response.destroy(), idle: '' });
  await inTab(
    desk.sender.setup,
    form.page.url,
    'return Promise.all([1, 2, 3].map((n) => fetch("idle?" + n).then((r) => r.text())))',
  );
  const [receipt] = await desk.sender.approve(await desk.ask(form, 'Saved'));
  expect([receipt.outcome, receipt.request.status, form.posts().length]).toEqual(['unknown', undefined, 1]);
});

test.each([
  ['everywhere, as a firewall does', 403, () => true],
  ['at the form alone', 417, ({ method }) => method === 'POST'],
])('a server that refuses the Expect header %s still gets its form', async (_name, code, refuses) => {
  const site = await servePages({
    '/': FORM.replace('name=title', `name=title value="${TITLE}"`),
    '/add': '<p>Saved</p>',
  });
  site.server.on('checkContinue', (request, response) =>
    refuses(request) ? response.writeHead(code).end() : site.server.emit('request', request, response),
  );
  await desk.sender.setup.owner.allow(site.origin, 'Act');
  const page = await desk.sender.openAlone(site.origin);
  expect(await desk.sender.send({ ref: refIn(page, 'Go'), expect: 'Saved' })).toMatchObject({
    outcome: 'sent',
    request: { status: 200 },
  });
  expect(site.requests.filter(({ method }) => method === 'POST')).toMatchObject([
    { body: 'title=Paint+the+north+fence' },
  ]);
});

test('a page that acts on a press before the interceptor blocks it is not told as not sent', async () => {
  const early = '<script>addEventListener("pointerdown", () => { add(); box.value = ""; }, true)</script>';
  const receipt = await desk.submit({ page: scripted('', early), add: '{}' }, 'Saved');
  expect([receipt.outcome, receipt.posts().length]).toEqual(['unknown', 1]);
});

test('a frame of another site is watched and guarded too', async () => {
  const { sender } = desk;
  const inner = await servePages({ '/': scripted('say("Saved"); await add(); add()'), '/add': status(504) });
  const url = `http://localhost:${inner.port}/`;
  await sender.setup.owner.allow(url, 'Act');
  const receipt = await desk.submit({ page: `<iframe src="${url}"></iframe>` }, 'Saved');
  expect(receipt).toMatchObject({ outcome: 'unknown', request: { status: 504 } });
  expect(inner.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
});

test('a script that gives up waiting does not send again, even with a new body', async () => {
  const script = `for (const attempt of [1, 2]) await fetch('add', { method: 'POST', body: box.value + attempt, signal: AbortSignal.timeout(600) }).catch(() => {});
    say('Gave up')`;
  const receipt = await desk.submit({ page: scripted(script), add: () => {} }, 'Saved');
  expect([receipt.outcome, receipt.posts().length]).toEqual(['unknown', 1]);
});
