import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { LIMITS } from '../../../actions/limits.ts';
import { answerSend, matchBridge } from '../../../authz/send.ts';
import { PAYMENTS, WorkerBench } from '../../../specs/faults/worker-bench.ts';

const FORMS = ['left', 'right'];
const isUntried = ({ state }) => state === 'waiting' || state === 'approved';
const nth = (list, n) => list.at(-1 - (n % list.length));

function end(model, send, outcome, reason?) {
  Object.assign(send, { state: outcome, result: { outcome, reason } });
  for (const other of model.sends) {
    if (isUntried(other) && other.seal.isUsed) end(model, other, 'not_sent', 'seal_expired');
  }
}

/** What docs/sending.md says of a dispatch that the owner approved. `fault` comes just after `step`. */
function expectedOf(model, { seal }, fault, step) {
  const strikes = (at) => fault !== 'none' && step === at;
  if (!model.sending) return ['not_sent', 'sending_disabled'];
  if (strikes('read')) return fault === 'crash' ? undefined : ['not_sent', 'sending_disabled'];
  if (model.values[seal.form] !== seal.value) return ['not_sent', 'draft_changed'];
  seal.isUsed = true;
  if (strikes('marker')) return fault === 'crash' ? ['unknown', 'interrupted'] : ['not_sent', 'sending_disabled'];
  if (model.frameMode === 'read') return ['not_sent', 'read_only'];
  model.clicks.push(seal.form);
  return strikes('click') && fault === 'crash' ? ['unknown', 'interrupted'] : ['sent'];
}

/** Each step moves the model, and does the same thing to the real worker. */
const STEPS = {
  /** The bridge asks about a new seal or, as an honest one never would, about any earlier one. */
  async offer(model, bench, form, earlier) {
    let seal = earlier === null ? undefined : nth(model.seals, earlier);
    if (!seal) {
      if (model.seals.length === LIMITS.sealsPerTab) return;
      seal = { ...(await bench.seal(form, `s${model.seals.length}`)), form, value: model.values[form] };
      model.seals.push(seal);
    }
    const send = { id: `send${model.sends.length}`, seal, state: 'waiting' };
    const open = [...model.sends.filter(isUntried), send].map(({ id, seal: { snapshotId, digest, agent, tab } }) => ({
      ...{ id, snapshotId, digest, agent, tab },
      requestedAt: Date.now(),
    }));
    await bench.state.ledger.update((ledger, now) => matchBridge(ledger, open, now));
    model.sends.push(send);
    if (seal.isUsed) end(model, send, 'not_sent', 'seal_expired');
  },
  async answer(model, bench, n, approve, isForged) {
    const send = nth(model.sends, n);
    if (!send) return;
    const digest = isForged ? 'x' : send.seal.digest;
    const isTaken = await bench.state.ledger.update((ledger, now) =>
      answerSend(ledger, { id: send.id, digest, approve }, now),
    );
    expect(isTaken).toBe(send.state === 'waiting' && !isForged);
    if (isTaken && approve) send.state = 'approved';
    else if (isTaken) end(model, send, 'not_sent', 'denied');
  },
  /** The bridge says it three times at once. */
  async dispatch(model, bench, n, isForged, fault, step) {
    const send = nth(model.sends, n);
    if (!send) return;
    const isApproved = send.state === 'approved' && !isForged;
    const expected = isApproved
      ? expectedOf(model, send, fault, step)
      : isUntried(send) && ['not_sent', 'not_approved'];
    if (expected) end(model, send, ...expected);

    const crashed = new Promise((resolve) => {
      bench.onStep = (at) => {
        if (at !== step) return;
        if (fault === 'revoke') STEPS.setSending(model, bench, false);
        if (fault === 'crash') resolve(bench.crash() ?? 'crashed');
      };
    });
    const dispatches = [1, 2, 3].map(() => bench.dispatcher.dispatch(send.id, isForged ? 'x' : send.seal.digest));
    const ending = await Promise.race([Promise.all(dispatches), crashed]);
    bench.onStep = () => {};
    if (ending === 'crashed') await bench.restart();
  },
  edit(model, bench, form, value) {
    model.values[form] = bench.values[form] = value;
  },
  setSending(model, bench, on) {
    model.sending = on;
    return bench.state.policy.setSwitch('sending', on);
  },
  setFrameMode(model, bench, mode) {
    model.frameMode = mode;
    return bench.state.policy.updateSite(PAYMENTS, { mode });
  },
  restart: (_model, bench) => bench.restart(),
  lapse(model) {
    vi.setSystemTime(Date.now() + LIMITS.commandMs);
    for (const send of model.sends) if (send.state === 'approved') send.state = 'waiting';
  },
};

function command(name, ...parts) {
  return fc.tuple(...parts).map((args) => ({
    check: (model) => name !== 'offer' || model.frameMode !== 'read',
    toString: () => `${name}${JSON.stringify(args)}`,
    async run(model, bench) {
      await STEPS[name](model, bench, ...args);
      await bench.state.ledger.update(() => {});
      await new Promise(setImmediate);
      expect(bench.clicks).toEqual(model.clicks);
      for (const { id, state, result } of model.sends) {
        if (result) expect({ reason: undefined, ...bench.settled.get(id) }).toMatchObject(result);
        else
          expect([bench.state.ledger.current.sends.get(id).stage.name, bench.settled.has(id)]).toEqual([state, false]);
      }
    },
  }));
}

afterEach(() => vi.useRealTimers());

test('the worker clicks once for each approval and never otherwise, through any order of requests and faults', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const rarely = fc.nat(7).map((n) => n === 7);
  const mostly = rarely.map((is) => !is);
  const form = fc.constantFrom(...FORMS);
  const offer = command('offer', form, fc.option(fc.nat(2), { freq: 2 }));
  const answer = command('answer', fc.nat(1), mostly, rarely);
  const faults = [fc.constantFrom('none', 'none', 'crash', 'revoke'), fc.constantFrom('read', 'marker', 'click')];
  const dispatch = command('dispatch', fc.nat(1), rarely, ...faults);
  const changes = fc.oneof(
    command('edit', form, fc.constantFrom('1', '2')),
    command('setSending', mostly),
    command('setFrameMode', fc.constantFrom('read', 'ask', 'act')),
    command('restart'),
    command('lapse'),
  );
  const commands = fc.commands([offer, offer, answer, answer, answer, dispatch, dispatch, changes], { size: '+1' });
  const reached = new Set();
  const property = fc.asyncProperty(commands, async (steps) => {
    const model = { seals: [], sends: [], clicks: [], values: { left: '1', right: '1' }, sending: true };
    const real = await WorkerBench.start();
    await fc.asyncModelRun(() => ({ model, real }), steps);
    for (const { result } of model.sends) if (result) reached.add(result.reason ?? result.outcome);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
  expect([...reached].sort()).toEqual(
    'denied draft_changed interrupted not_approved read_only seal_expired sending_disabled sent'.split(' '),
  );
});

test.each([
  ['readForm', { fields: 'none' }, 'not_sent', 0],
  ['armForm', { actionPoint: { x: 'left' } }, 'not_sent', 0],
  ['pointThroughFrame', { x: Number.NaN, y: 0 }, 'not_sent', 0],
  ['watchText', { found: true, lines: [] }, 'unknown', 1],
])('a malformed answer to %s confirms nothing', async (name, answer, outcome, clicks) => {
  const bench = await WorkerBench.start();
  const { ledger } = bench.state;
  const { snapshotId, digest, agent, tab } = await bench.seal('left', 's');
  await ledger.update((draft, now) => {
    matchBridge(draft, [{ id: 'send', snapshotId, digest, agent, tab, requestedAt: now }], now);
    answerSend(draft, { id: 'send', digest, approve: true }, now);
  });
  bench.answers[name] = answer;
  await bench.dispatcher.dispatch('send', digest);
  expect([bench.settled.get('send').outcome, bench.clicks.length]).toEqual([outcome, clicks]);
});
