import { randomBytes, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../receipts/database.ts';
import { SendStore } from '../../receipts/sends.ts';
import { CoordinatorBench, SITE } from '../faults/coordinator-bench.ts';
import { temporaryFolder } from '../support/index.ts';

const STORED = 100_000;
const SENDS = 500;

function newSeal() {
  const [snapshotId, digest, intent, audience] = [12, 32, 32, 32].map((size) => randomBytes(size).toString('hex'));
  return { snapshotId, digest, intent, audience, agent: 'a', tab: 't11', site: SITE, summary: 'bob@example.test' };
}

function benchWith(receipts) {
  const path = join(temporaryFolder('scale'), 'postern.db');
  const filling = openDatabase(path);
  const store = new SendStore(filling);
  filling.transaction(() => {
    for (let n = 0; n < receipts; n++) {
      const id = randomUUID();
      store.add({ ...newSeal(), browser: 1, id, key: randomUUID(), requestedAt: n });
      store.dispatch(id, n);
      store.settle(id, { outcome: 'sent' }, n);
    }
  })();
  filling.close();
  const started = performance.now();
  const bench = new CoordinatorBench(openDatabase(path));
  return { bench, openMs: performance.now() - started, times: [] };
}

/** The bridge's whole share of one send: four durable commits and every look-up between them. */
async function timeSend(bench) {
  const seal = newSeal();
  const request = { idempotency_key: randomUUID(), snapshot_id: seal.snapshotId, digest: seal.digest, wait_ms: 0 };
  const started = performance.now();
  bench.fromBrowser.sealed(seal);
  await bench.call('send', request);
  const [{ id, digest }] = bench.open;
  bench.fromBrowser.sendApproved({ id, digest });
  bench.fromBrowser.sendSettled({ id, settlement: { outcome: 'sent' } });
  const receipt = await bench.call('send', request);
  const elapsed = performance.now() - started;
  expect(receipt).toMatchObject({ outcome: 'sent' });
  return elapsed;
}

// A measurement. `receipts/sends.test.ts` holds the promise, by the query plans.
test('the time of a send with no receipts stored, and with 100,000', async () => {
  const sides = { empty: benchWith(0), full: benchWith(STORED) };
  for (let n = 0; n < SENDS; n++) {
    for (const { bench, times } of Object.values(sides)) times.push(await timeSend(bench));
  }
  const rows = Object.entries(sides).map(([name, { openMs, times }]) => {
    const share = (part) => times.toSorted((a, b) => a - b)[Math.floor(SENDS * part)].toFixed(2);
    return { name, 'median ms': share(0.5), 'p95 ms': share(0.95), 'opening ms': openMs.toFixed(0) };
  });
  console.table(rows);
});
