import { expect, test } from 'vitest';
import { LIMITS } from '../actions/limits.ts';
import { MIGRATIONS } from './migrations.ts';
import { SendStore } from './sends.ts';
import { sqlite } from './sqlite.ts';

const STATES = ['pending', 'dispatched', 'unknown', 'sent', 'not_sent'];
const LEGAL = {
  pending: ['dispatched', 'not_sent'],
  dispatched: ['unknown', 'sent', 'not_sent'],
  unknown: ['unknown', 'sent', 'not_sent'],
  sent: [],
  not_sent: [],
};
const seal = { snapshotId: 's', digest: 'd', intent: 'i', audience: 'a', browser: 1, agent: 'a', tab: 't', site: 'o' };
const request = { ...seal, summary: '', id: 'one', key: 'one', requestedAt: 0 };

function storeWith(state) {
  const database = new (sqlite())(':memory:').exec(MIGRATIONS.join(';'));
  const store = new SendStore(database);
  store.add(request);
  if (state !== 'pending') store.dispatch('one', 1);
  if (state !== 'pending' && state !== 'dispatched') store.settle('one', { outcome: state }, 2);
  return { database, store };
}

/** Whether any values at all for the other columns get this transition past the schema. */
function canMove(from, to) {
  const rows = [null, 'why'].flatMap((reason) =>
    [null, 1].flatMap((dispatched) => [null, 2].map((settled) => [to, reason, dispatched, settled])),
  );
  return rows.some((row) => {
    const { database } = storeWith(from);
    try {
      return database.prepare('UPDATE sends SET state = ?, reason = ?, dispatched_at = ?, settled_at = ?').run(row);
    } catch (error) {
      expect(error.code).toMatch(/^SQLITE_CONSTRAINT/);
      return false;
    }
  });
}

test.each(STATES)('the schema lets a %s send move only forward', (from) => {
  expect(STATES.filter((to) => canMove(from, to))).toEqual(LEGAL[from]);
});

test('the schema keeps every receipt, and what it was about', () => {
  const { database } = storeWith('unknown');
  expect(() => database.exec('DELETE FROM sends')).toThrow('never deleted');
  expect(() => database.exec("UPDATE sends SET digest = 'other'")).toThrow('never changes');
  expect(() => database.exec("UPDATE sends SET state = 'not_sent', settled_at = 3, dispatched_at = NULL")).toThrow();
});

test('the schema refuses a send that does not start as pending', () => {
  const { database } = storeWith('sent');
  const copy = `INSERT INTO sends SELECT 2, 'two', 'two', 's2', digest, intent, audience, browser, agent, tab, site,
    summary, requested_at, state, reason, appeared, dispatched_at, settled_at, evidence, request_method, request_path,
    request_status, note, edits FROM sends`;
  expect(() => database.exec(copy)).toThrow('starts as pending');
});

test.each(['pending', 'dispatched', 'unknown'])('the schema refuses a second send of an intent that is %s', (state) => {
  const { store } = storeWith(state);
  expect(() => store.add({ ...request, id: 'two', key: 'two', snapshotId: 's2' })).toThrow('sends.intent');
});

test('the schema refuses a second use of a key, and a second dispatch of a seal', () => {
  const { store } = storeWith('sent');
  expect(() => store.add({ ...request, id: 'two', intent: 'other' })).toThrow('sends.idempotency_key');
  expect(store.dispatch('one', 3)).toBe(false);
  store.add({ ...request, id: 'two', key: 'two' });
  expect(() => store.dispatch('two', 3)).toThrow('sends.snapshot_id');
});

test('old seals are forgotten, and receipts are not', () => {
  const { store } = storeWith('sent');
  store.addSeal({ ...seal, summary: '' }, 0);
  store.addSeal({ ...seal, summary: '', snapshotId: 'new' }, LIMITS.approvalMs);
  expect(store.seal('s')).toBeUndefined();
  expect(store.seal('new')).toBeDefined();
  expect(store.dispatchOf('s')).toMatchObject({ key: 'one', state: 'sent' });
});

test('no look-up on the path of a send reads the settled receipts', () => {
  const statements = [];
  const database = new (sqlite())(':memory:', { verbose: (sql) => statements.push(sql) }).exec(MIGRATIONS.join(';'));
  const store = new SendStore(database);
  statements.length = 0;
  store.addSeal({ ...seal, summary: '' }, 0);
  for (const lookUp of ['seal', 'byId', 'byKey', 'dispatchOf', 'lastSentAt', 'unsettled']) store[lookUp]('x');
  store.dispatch('x', 1);
  store.settle('x', { outcome: 'sent' }, 2);
  store.list(50, 'x');
  const steps = [...statements].flatMap((sql) => database.prepare(`EXPLAIN QUERY PLAN ${sql}`).all());
  expect(steps.map(({ detail }) => detail).filter((detail) => !/^SEARCH .* USING .*INDEX/.test(detail))).toEqual([
    'SCAN sends USING INDEX one_unsettled_per_intent',
  ]);
});

test('a send of the first format keeps its words until it is settled, and no new words are stored', () => {
  const database = new (sqlite())(':memory:').exec(MIGRATIONS[0]);
  database
    .prepare(`INSERT INTO sends (id, idempotency_key, snapshot_id, digest, intent, audience, browser, agent, tab, site,
      summary, requested_at, state) VALUES (:id, :key, :snapshotId, :digest, :intent, :audience, :browser, :agent, :tab,
      :site, :summary, :requestedAt, 'pending')`)
    .run(request);
  database.exec("UPDATE sends SET state = 'dispatched', dispatched_at = 1");
  database.exec("UPDATE sends SET state = 'unknown', reason = 'page_left', appeared = 'Bad gateway'");
  const store = new SendStore(database.exec(MIGRATIONS.slice(1).join(';')));
  expect(store.byKey('one')).toMatchObject({ ...request, state: 'unknown', appeared: 'Bad gateway', method: null });
  const facts = { method: 'POST', path: '/pay', status: 502 };
  store.settle('one', { outcome: 'unknown', reason: 'request_failed', request: facts, appeared: 'Card declined' }, 2);
  store.settle('one', { outcome: 'sent', evidence: 'owner' }, 3);
  expect(store.byKey('one')).toMatchObject({ ...facts, state: 'sent', evidence: 'owner', appeared: null });
  expect(database.serialize().includes('Card declined')).toBe(false);
});

test('the schema blocks each intent of an edited send until its last edit is settled', () => {
  const { store } = storeWith('pending');
  const version = (name, intent = name) => ({ ...request, id: name, key: name, snapshotId: name, intent });
  store.replace(store.byId('one'), version('two'));
  store.replace(store.byId('two'), version('three'));
  expect(store.lastOf(store.byId('one'))).toMatchObject({ id: 'three', edits: 'one', state: 'pending' });
  store.dispatch('three', 1);
  store.settle('three', { outcome: 'unknown', reason: 'page_left' }, 2);
  for (const intent of [request.intent, 'two', 'three']) expect(() => store.add(version('twin', intent))).toThrow();
  store.settle('three', { outcome: 'sent' }, 3);
  expect(store.lastSentAt(request.intent)).toBe(3);
  store.add(version('twin', request.intent));
  expect(store.list(9).map(({ id }) => id)).toEqual(['twin', 'one']);
});

test('an edit that cannot be stored leaves its send pending', () => {
  const { store } = storeWith('pending');
  const other = { ...request, id: 'other', key: 'other', snapshotId: 'other', intent: 'other' };
  store.add(other);
  expect(() => store.replace(store.byId('one'), { ...other, id: 'edit', key: 'edit' })).toThrow();
  expect(store.byId('one').state).toBe('pending');
});
