import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { MIGRATIONS } from '../../receipts/migrations.ts';
import { sqlite } from '../../receipts/sqlite.ts';
import { CoordinatorBench, SITE } from '../faults/coordinator-bench.ts';

// The first two are one message in two tabs; the last two are two messages in one tab.
const SEALS = [
  { intent: 'hello', tab: 't1', audience: 'bob' },
  { intent: 'hello', tab: 't2', audience: 'bob' },
  { intent: 'goodbye', tab: 't3', audience: 'bob' },
  { intent: 'thanks', tab: 't3', audience: 'carol' },
].map((seal, n) => ({ ...seal, snapshotId: `s${n}`, digest: `d${n}`, agent: 'a', site: SITE, summary: '' }));

function startBench() {
  const bench = new CoordinatorBench(new (sqlite())(':memory:').exec(MIGRATIONS.join(';')));
  for (const seal of SEALS) bench.fromBrowser.sealed(seal);
  return bench;
}

const requestOf = (key, seal) => ({
  idempotency_key: key,
  snapshot_id: seal.snapshotId,
  digest: seal.digest,
  wait_ms: 0,
});
const isSettled = ({ state }) => state === 'sent' || state === 'not_sent';
const outcomeOf = ({ state }) => (state === 'dispatched' ? 'pending' : state);

function moveAll(model, from, to) {
  for (const send of model.sends) if (send.state === from) send.state = to;
}

const blocks = (send, intent) =>
  !isSettled(send) && [send.seal, ...send.earlier].some((each) => each.intent === intent);

function refusalOf({ sends, sending }, seal) {
  if (sends.some((send) => blocks(send, seal.intent))) return 'unresolved_send';
  if (sends.some((send) => (send.seal === seal && send.dispatches > 0) || send.earlier.includes(seal)))
    return 'idempotency_conflict';
  if (!sending) return 'sending_disabled';
  if (sends.some((send) => send.seal.tab === seal.tab && send.state === 'pending')) return 'approval_pending';
}

/** Each step moves the model by the rules in docs/sending.md, and does the same thing to the real coordinator. */
const STEPS = {
  async request(model, bench, key, seal, agent, isForged) {
    const result = await bench.call('send', { ...requestOf(key, seal), ...(isForged && { digest: 'x' }) }, { agent });
    const known = model.sends.find((send) => send.key === key);
    const conflict = known && ((known.earlier[0] ?? known.seal) !== seal || isForged) && 'idempotency_conflict';
    const error = known ? conflict : isForged ? 'digest_mismatch' : refusalOf(model, seal);
    if (error) return expect(result).toEqual({ error });
    const id = bench.open.find(({ snapshotId }) => snapshotId === seal.snapshotId)?.id;
    if (!known) model.sends.push({ key, seal, id, earlier: [], state: 'pending', dispatches: 0 });
    expect(result).toMatchObject({ idempotency_key: key, outcome: outcomeOf(known ?? { state: 'pending' }) });
  },
  approve(model, bench, n, isForged) {
    const send = model.sends.at(-1 - (n % model.sends.length));
    bench.fromBrowser.sendApproved({ id: send?.id ?? 'none', digest: isForged ? 'x' : send?.seal.digest });
    if (send?.state !== 'pending' || isForged) return;
    Object.assign(send, model.sending ? { state: 'dispatched', dispatches: 1 } : { state: 'not_sent' });
  },
  /** The owner ticks all that waits. */
  approveAll(model, bench) {
    for (const n of model.sends.keys()) STEPS.approve(model, bench, n, false);
  },
  async edit(model, bench, n, intent) {
    const send = model.sends.at(-1 - (n % model.sends.length));
    if (!send) return;
    const name = `e${model.edits++}`;
    const seal = { ...send.seal, intent, snapshotId: name, digest: name };
    const editing = async () => bench.fromBrowser.sendEdited({ id: send.id, seal });
    const isRefused = send.state !== 'pending' || model.sends.some((other) => other !== send && blocks(other, intent));
    if (isRefused) return expect(editing()).rejects.toThrow(/already ended|same as another/);
    await editing();
    // An approval of the earlier version counts for nothing.
    bench.fromBrowser.sendApproved({ id: send.id, digest: send.seal.digest });
    const { id } = bench.open.find(({ snapshotId }) => snapshotId === name);
    Object.assign(send, { id, seal, earlier: [...send.earlier, send.seal] });
  },
  report(model, bench, n, outcome) {
    const send = model.sends.at(-1 - (n % model.sends.length));
    if (!send || (send.state === 'pending' && outcome !== 'not_sent')) return;
    bench.fromBrowser.sendSettled({ id: send.id, settlement: { outcome } });
    if (!isSettled(send)) send.state = outcome;
  },
  async cutLink(model, bench) {
    await bench.cutLink();
    moveAll(model, 'dispatched', 'unknown');
  },
  restart(model, bench) {
    bench.restart();
    moveAll(model, 'dispatched', 'unknown');
  },
  passDay(model) {
    vi.setSystemTime(Date.now() + LIMITS.approvalMs);
    moveAll(model, 'pending', 'not_sent');
  },
  unpair(model, bench) {
    bench.plugin.browserUnpaired(1);
    moveAll(model, 'pending', 'not_sent');
  },
  setSending(model, bench, on) {
    model.sending = bench.switches.sending = on;
  },
};

function command(name, ...parts) {
  return fc.tuple(...parts).map((args) => ({
    check: () => true,
    toString: () => `${name}${JSON.stringify(args)}`,
    async run(model, bench) {
      await STEPS[name](model, bench, ...args);
      const receipts = bench.plugin.fromAgent({}).receipts({ limit: 99 }).reverse();
      expect(receipts.map((receipt) => [receipt.idempotency_key, receipt.outcome, receipt.edited])).toEqual(
        model.sends.map((send) => [send.key, outcomeOf(send), send.earlier.length > 0 || undefined]),
      );
      const dispatched = model.sends.filter(({ dispatches }) => dispatches > 0).map(({ id }) => id);
      expect([...bench.dispatched].sort()).toEqual(dispatched.sort());
    },
  }));
}

afterEach(() => vi.useRealTimers());

test('the coordinator follows the model through any order of requests, answers and faults', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const rarely = fc.nat(7).map((n) => n === 7);
  const key = fc.nat(11).map(String);
  const request = command('request', key, fc.constantFrom(...SEALS), fc.constantFrom('a', 'b'), rarely);
  const approve = command('approve', fc.nat(2), rarely);
  const report = command('report', fc.nat(2), fc.constantFrom('sent', 'not_sent', 'unknown'));
  const sending = command(
    'setSending',
    rarely.map((isOff) => !isOff),
  );
  const faults = fc.oneof(...['cutLink', 'restart', 'passDay', 'unpair', 'approveAll'].map((name) => command(name)));
  const edit = command('edit', fc.nat(1), fc.constantFrom('hello', 'thanks', 'mended'));
  const commands = fc.commands([request, request, approve, approve, edit, report, sending, faults], { size: '+1' });
  const reached = new Set();
  const property = fc.asyncProperty(commands, async (steps) => {
    const model = { sends: [], sending: true, edits: 0 };
    await fc.asyncModelRun(() => ({ model, real: startBench() }), steps);
    for (const { state, earlier } of model.sends) reached.add(earlier.length > 0 ? `edited ${state}` : state);
  });
  await fc.assert(property, { seed: 1, numRuns: 120 });
  const states = ['dispatched', 'not_sent', 'pending', 'sent', 'unknown'];
  expect([...reached].sort()).toEqual([...states, ...states.map((state) => `edited ${state}`)].sort());
});

test('a waiting call reports progress, and returns as soon as the outcome is stored', async () => {
  const bench = startBench();
  const said = [];
  const request = { ...requestOf('k', SEALS[0]), wait_ms: undefined };
  const waiting = bench.call('send', request, { progress: ({ message }) => said.push(message) });
  await expect.poll(() => said).toEqual([expect.stringContaining('Approve and send')]);
  const [{ id, digest }] = bench.open;
  bench.fromBrowser.sendApproved({ id, digest });
  await expect.poll(() => said.at(-1)).toContain('confirm');
  await bench.cutLink();
  await expect.poll(() => said.at(-1)).toContain('reconnect');
  bench.fromBrowser.sendSettled({ id, settlement: { outcome: 'sent' } });
  expect(await waiting).toMatchObject({ outcome: 'sent', reason: undefined });
  expect(bench.journal.map(({ outcome }) => outcome)).toEqual(['pending', 'dispatched', 'unknown', 'sent']);
});

test('a card is told of a recent repeat, and of an unsettled send to the same recipients', async () => {
  const bench = startBench();
  await bench.call('send', requestOf('first', SEALS[0]));
  await bench.call('send', requestOf('other', SEALS[2]));
  const first = bench.open.find(({ snapshotId }) => snapshotId === 's0');
  expect(bench.open.map(({ audienceUnsettled }) => audienceUnsettled)).toEqual([true, true]);
  bench.fromBrowser.sendApproved(first);
  bench.fromBrowser.sendSettled({ id: first.id, settlement: { outcome: 'sent' } });
  expect(bench.open).toMatchObject([{ snapshotId: 's2', audienceUnsettled: false, sentBeforeAt: undefined }]);
  await bench.call('send', requestOf('again', SEALS[1]));
  expect(bench.open.find(({ snapshotId }) => snapshotId === 's1').sentBeforeAt).toBeGreaterThan(0);
});

test("`receipts` shows an agent its own sends and no other's", async () => {
  const bench = startBench();
  await bench.call('send', requestOf('mine', SEALS[0]), { agent: 'a' });
  await bench.call('send', requestOf('theirs', SEALS[2]), { agent: 'b' });
  expect(await bench.call('receipts', {})).toMatchObject({ receipts: [{ idempotency_key: 'mine' }] });
  expect(await bench.call('receipts', { idempotency_key: 'theirs' })).toEqual({ receipts: [] });
});

test('a stopping bridge dispatches nothing more, and waits for what is in flight', async () => {
  const bench = startBench();
  await bench.call('send', requestOf('first', SEALS[0]));
  await bench.call('send', requestOf('second', SEALS[2]));
  const [first, second] = bench.open;
  bench.fromBrowser.sendApproved(first);
  const drained = vi.fn();
  bench.plugin.drain().then(drained);
  bench.fromBrowser.sendApproved(second);
  await bench.call('receipts', {});
  expect(drained).not.toHaveBeenCalled();
  await bench.cutLink();
  expect(drained).toHaveBeenCalled();
  expect(bench.dispatched).toEqual([first.id]);
});
