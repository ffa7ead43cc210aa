import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../actions/limits.ts';
import { noteChangeElsewhere } from './around-sends.ts';
import * as rules from './send.ts';

const sealOf = (snapshotId, at = 0) => ({ snapshotId, digest: `digest of ${snapshotId}`, tab: 't', at });
const offerOf = (id, snapshotId, digest = `digest of ${snapshotId}`) => ({
  id,
  snapshotId,
  digest,
  agent: 'a',
  tab: 't',
  requestedAt: 0,
  audienceUnsettled: false,
});
const at = (now, held = true) => ({ now, isHeld: () => held });
const ledgerOf = (...seals) => ({ seals: new Map(seals.map((id) => [id, sealOf(id)])), sends: new Map() });

function waiting() {
  const ledger = ledgerOf('A');
  rules.matchBridge(ledger, [offerOf('one', 'A')], 0);
  return { ledger, stage: () => ledger.sends.get('one')?.stage };
}

test('whatever the bridge says, a seal is activated at most once, and only on a fresh approval of its digest', () => {
  const id = fc.constantFrom('one', 'two');
  const seal = fc.constantFrom('A', 'B');
  const step = fc.oneof(
    fc.tuple(fc.constant('offer'), fc.array(fc.tuple(id, seal, fc.option(seal, { freq: 2 })), { maxLength: 3 })),
    { weight: 3, arbitrary: fc.tuple(fc.constantFrom('approve', 'dispatch'), id, seal) },
    fc.tuple(fc.constantFrom('deny', 'sent', 'unknown', 'acknowledge', 'settle'), id, seal),
    fc.tuple(fc.constantFrom('restart', 'wait', 'withdraw')),
  );
  let activations = 0;
  const property = fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
    const ledger = ledgerOf('A', 'B');
    const approvedAt = new Map();
    const activated = new Map();
    let now = 0;
    for (const [kind, id, seal] of steps) {
      const digest = `digest of ${seal}`;
      if (kind === 'wait') now += LIMITS.commandMs / 2;
      rules.sweep(ledger, at(now));
      if (kind === 'offer') {
        const offers = id.map(([id, seal, claimed]) => offerOf(id, seal, `digest of ${claimed ?? seal}`));
        rules.matchBridge(ledger, offers, now);
      }
      if (kind === 'approve' && rules.answerSend(ledger, { id, digest, approve: true }, now))
        approvedAt.set(id + seal, now);
      if (kind === 'deny') rules.answerSend(ledger, { id, digest, approve: false }, now);
      if (kind === 'withdraw') rules.abandon(ledger, () => true, 'withdrawn', now);
      if (kind === 'sent' || kind === 'unknown') rules.endAttempt(ledger, id, { outcome: kind }, now);
      if (kind === 'acknowledge') rules.markReported(ledger, id, ledger.sends.get(id)?.stage.settlement);
      if (kind === 'settle') rules.settleByOwner(ledger, id, seal === 'A', now);
      if (kind === 'restart') rules.recover(ledger, at(now));
      if (kind === 'dispatch' && rules.markAttempt(ledger, id, digest)) {
        expect(now - approvedAt.get(id + seal)).toBeLessThan(LIMITS.commandMs);
        expect(activated.has(seal)).toBe(false);
        activated.set(seal, id);
        activations++;
      }
      for (const { id, snapshotId, stage } of ledger.sends.values()) {
        if (stage.name !== 'settled' || stage.settlement.byOwner) continue;
        if (stage.settlement.outcome !== 'not_sent') expect(activated.get(snapshotId)).toBe(id);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
  expect(activations).toBeGreaterThan(100);
});

test('once the marker is set, nothing but the attempt or the owner says not_sent', () => {
  const { ledger, stage } = waiting();
  rules.answerSend(ledger, { id: 'one', digest: 'digest of A', approve: true }, 0);
  rules.markAttempt(ledger, 'one', 'digest of A');
  rules.matchBridge(ledger, [], 1);
  rules.abandon(ledger, () => true, 'withdrawn', 1);
  rules.sweep(ledger, at(2 * LIMITS.approvalMs, false));
  expect(stage().name).toBe('attempting');
  rules.recover(ledger, at(2));
  rules.endAttempt(ledger, 'one', { outcome: 'not_sent', reason: 'not_approved' }, 3);
  rules.markReported(ledger, 'one', stage().settlement);
  rules.sweep(ledger, at(9 * LIMITS.approvalMs, false));
  expect(stage().settlement).toEqual({ outcome: 'unknown', reason: 'interrupted' });
  expect(ledger.seals.has('A')).toBe(true);
});

test('a request expires after 24 hours', () => {
  const { ledger, stage } = waiting();
  rules.sweep(ledger, at(LIMITS.approvalMs - 1));
  expect(stage().name).toBe('waiting');
  rules.sweep(ledger, at(LIMITS.approvalMs));
  expect(stage().settlement).toEqual({ outcome: 'not_sent', reason: 'expired' });
  expect(rules.answerSend(ledger, { id: 'one', digest: 'digest of A', approve: true }, LIMITS.approvalMs)).toBe(false);
});

test('an approval that is not dispatched at once lapses, and the owner is asked again', () => {
  const { ledger, stage } = waiting();
  rules.answerSend(ledger, { id: 'one', digest: 'digest of A', approve: true }, 0);
  rules.sweep(ledger, at(LIMITS.commandMs));
  expect(stage()).toEqual({ name: 'waiting', problem: expect.stringContaining('nothing was sent') });
  expect(rules.markAttempt(ledger, 'one', 'digest of A')).toBe(false);
});

test('a tab keeps its newest seals, and the one that waits for the owner', () => {
  const { ledger } = waiting();
  for (let n = 1; n <= 3 * LIMITS.sealsPerTab; n++) ledger.seals.set(`s${n}`, sealOf(`s${n}`, n));
  rules.sweep(ledger, at(100));
  expect(ledger.seals.size).toBe(LIMITS.sealsPerTab + 1);
  expect([...ledger.seals.keys()]).toEqual(expect.arrayContaining(['A', `s${3 * LIMITS.sealsPerTab}`]));
});

test('nothing of a message is kept once its send has ended and its tab has closed', () => {
  const { ledger, stage } = waiting();
  rules.sweep(ledger, at(1, false));
  expect(stage().settlement.reason).toBe('tab_closed');
  rules.markReported(ledger, 'one', stage().settlement);
  rules.sweep(ledger, at(1 + LIMITS.commandMs, false));
  expect(ledger).toEqual(ledgerOf());
});

test.each([
  [false, { outcome: 'not_sent', reason: 'not_approved' }],
  [true, { outcome: 'unknown', reason: 'interrupted' }],
])('a refused dispatch, with the marker set: %s', (isMarked, settlement) => {
  const { ledger, stage } = waiting();
  if (isMarked) {
    rules.answerSend(ledger, { id: 'one', digest: 'digest of A', approve: true }, 0);
    rules.markAttempt(ledger, 'one', 'digest of A');
  }
  rules.refuseDispatch(ledger, 'one', 0);
  expect(stage().settlement).toEqual(settlement);
});

const BY_HAND = { outcome: 'unknown', reason: 'by_hand' };

test.each([
  ['worked', true, BY_HAND],
  ['worked', false, BY_HAND],
  ['visited', false, BY_HAND],
  ['visited', true, undefined],
  [undefined, false, { outcome: 'not_sent', reason: 'tab_closed' }],
])('a restart finds a waiting send whose seal is %s, with its tab held: %s', (flag, isHeld, settlement) => {
  const { ledger, stage } = waiting();
  if (flag) rules.flagSeals(ledger, () => true, flag);
  rules.recover(ledger, at(1, isHeld));
  rules.sweep(ledger, at(1, isHeld));
  expect(stage().settlement).toEqual(settlement);
});

test('only a send whose request is still open takes a late outcome', () => {
  for (const [reason, outcome] of [
    ['request_open', 'sent'],
    ['no_acknowledgement', 'unknown'],
  ]) {
    const { ledger, stage } = waiting();
    rules.answerSend(ledger, { id: 'one', digest: 'digest of A', approve: true }, 0);
    rules.markAttempt(ledger, 'one', 'digest of A');
    rules.endAttempt(ledger, 'one', { outcome: 'unknown', reason }, 1);
    rules.refuseDispatch(ledger, 'one', 2);
    rules.endAttempt(ledger, 'one', { outcome: 'sent', evidence: 'echo' }, 3);
    expect(stage().settlement.outcome).toBe(outcome);
  }
});

test('an approval that crosses a change in another tab is taken back, once', () => {
  const { ledger, stage } = waiting();
  ledger.seals.set('A', { ...sealOf('A'), site: 'shop', target: { kind: 'form' } });
  const after = (change) => {
    rules.answerSend(ledger, { id: 'one', digest: 'digest of A', approve: true }, 0);
    noteChangeElsewhere(ledger, change, false);
    return stage().name;
  };
  const changes = [
    ['t', 'shop'],
    ['u', 'blog'],
    ['u', 'shop'],
    ['u', 'shop'],
  ].map(([tab, origin]) => ({ tab, origin }));
  expect(changes.map(after)).toEqual(['approved', 'approved', 'waiting', 'approved']);
});
