// Each assistant, set up by `postern setup`, sends one message. The mailbox's server says what arrived.
import { createHash } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { startPracticeMailbox } from '../../cli/demo/mailbox/server.ts';
import { run } from '../package/run.ts';
import { defer, Postern, servePages, temporaryFolder } from '../support/index.ts';
import { APPROVE } from '../support/owner.ts';
import { ASSISTANTS, CODEX, writeFiles } from './assistants.ts';
import { ScriptedModel } from './model.ts';

const ROWS = 4000;
const NAMES = 'Seat F7: Zoë\n';
const postern = new Postern();
let mailbox, model, owner, longPage;

beforeAll(async () => {
  [mailbox, model, { owner }] = await Promise.all([
    startPracticeMailbox(),
    ScriptedModel.start(),
    postern.pairBrowser(),
  ]);
  defer(mailbox.close);
  const site = await servePages();
  longPage = site.page(Array.from({ length: ROWS }, (_, row) => `<p><a href="#${row}">Row ${row}</a>`).join(''));
  await owner.allow(site.origin);
  await owner.allow(mailbox.url);
  await owner.set('Allow sending', true);
});

/** A client may put words of its own around a result. */
const headOf = (result) => JSON.parse(/\{".*\}$/m.exec(result)?.[0] ?? '{}');

/** Reads a long page to its end, then sends. Each `yield` is a call, and gives its result's first line. */
function* job(subject) {
  yield ['open', { url: longPage }];
  let { cursor } = yield ['snapshot', { max_bytes: 1_000_000 }];
  while (cursor) ({ cursor } = yield ['snapshot', { cursor }]);
  yield ['open', { url: mailbox.url.replace('http://', '') }];
  const attachments = [{ name: 'names.txt', base64: Buffer.from(NAMES).toString('base64') }];
  yield ['draft', { to: ['tickets@theatre.test'], subject, body: 'Two seats, please.', attachments }];
  const { snapshot_id, digest } = yield ['seal', {}];
  const send = ['send', { idempotency_key: subject, snapshot_id, digest }];
  while ((yield send).outcome === 'pending');
  yield send;
}

function nextCall(subject, results) {
  const steps = job(subject);
  let step = steps.next();
  for (const result of results) step = steps.next(headOf(result));
  return step.value && { tool: step.value[0], args: step.value[1] };
}

test.each(ASSISTANTS)('$id reads a long page whole, sends once, and leaves the bridge running', async (assistant) => {
  const subject = `From ${assistant.id}`;
  writeFiles(assistant, postern.home, model.url);
  const said = await postern.cli('setup', '--yes', '--client', assistant.id);
  if (assistant === CODEX) appendFileSync(join(postern.home, '.codex/config.toml'), /default_tools_.*/.exec(said)[0]);
  // So that the bridge is one that the assistant's own server started.
  await postern.cli('stop');

  mailbox.deliveries.length = 0;
  let approval;
  model.seen = { tools: [], results: [] };
  model.script = (results) => {
    const call = nextCall(subject, results);
    if (call?.tool === 'send') approval ??= owner.answer(APPROVE);
    return call;
  };
  const env = { PATH: process.env.PATH, HOME: postern.home, ...assistant.env?.(model.url) };
  const { code, stdout, stderr } = await run(assistant.command, { env, cwd: temporaryFolder('project') });
  const { results } = model.seen;
  const log = [stdout, stderr, ...results].map((text) => text.slice(0, 400)).join('\n');
  expect([code, headOf(results.at(-1) ?? '').outcome], log).toEqual([0, 'sent']);

  expect(await approval).toContain(subject);
  const sha256 = createHash('sha256').update(NAMES).digest('hex');
  expect(mailbox.deliveries).toMatchObject([
    { to: ['tickets@theatre.test'], subject, body: 'Two seats, please.', attachments: [{ name: 'names.txt', sha256 }] },
  ]);
  expect(headOf(results.at(-1)).agent).toMatch(new RegExp(`^${assistant.agent}-[0-9a-f]{6}$`));
  expect(results.map(headOf).filter(({ error }) => error)).toEqual([]);

  const parts = results.slice(1).filter((result) => result.includes('"Row '));
  expect(parts.flatMap((part) => part.match(/"Row \d+"/g))).toEqual(
    Array.from({ length: ROWS }, (_, row) => `"Row ${row}"`),
  );
  for (const part of parts) expect(part).toMatch(/^<untrusted-page (\w+)>$.*^<\/untrusted-page \1>$/ms);
  expect((await postern.status()).pid).toEqual(expect.any(Number));
});
