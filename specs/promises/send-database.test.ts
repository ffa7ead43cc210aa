import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, onTestFinished } from 'vitest';
import { statePaths } from '../../bridge/state-folder.ts';
import { findProgram } from '../../cli/programs.ts';
import { sqlite } from '../../receipts/sqlite.ts';
import { prepare, type Rig, startRig, untilConnected } from '../faults/rig.ts';
import { until } from '../support/index.ts';
import { test } from '../support/restarting.ts';

let rig: Rig;
let file: string;
beforeAll(async () => {
  rig = await startRig();
  file = statePaths(rig.postern.stateFolder).database;
});

const send = (request, wait_ms?) => rig.agent.call('send', { ...request, wait_ms });
const approve = () => until(() => rig.approvals.clickIfShown('Approve and send'), 'the card');

/** Each of these gives the function that undoes it. */
function lock() {
  const other = new (sqlite())(file).exec('BEGIN EXCLUSIVE');
  return () => other.close();
}

async function fillDisk() {
  const { pid } = await rig.postern.status();
  const limit = (bytes) => execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);
  limit(0);
  return () => limit('unlimited');
}

describe.each([
  { name: 'locked', words: 'locked by another program', breakIt: lock, canRun: true },
  { name: 'out of room', words: 'cannot be read or written', breakIt: fillDisk, canRun: findProgram('prlimit') },
])('a database that is $name', ({ name, words, breakIt, canRun }) => {
  test.runIf(canRun)('stops a send at each step, says why, and loses nothing', async () => {
    const request = await prepare(rig, name, name.replaceAll(' ', '-'));
    let mend = await breakIt();
    onTestFinished(() => void mend());
    expect(await send(request, 0)).toMatchObject({
      error: 'bridge_unavailable',
      message: expect.stringContaining(words),
    });
    mend();
    expect((await send(request, 0)).outcome).toBe('pending');

    mend = await breakIt();
    await approve();
    await expect.poll(() => rig.approvals.waitingText()).toContain(words);
    expect(rig.server.count(name)).toBe(0);
    mend();

    rig.server.hold('delivery');
    await approve();
    await until(() => rig.server.isWaitingAt('delivery'), 'the mail');
    mend = await breakIt();
    rig.server.release();
    await expect.poll(async () => (await send(request, 0)).error).toBe('bridge_unavailable');
    mend();
    await expect.poll(async () => (await send(request)).outcome).toBe('sent');
    expect(rig.server.count(name)).toBe(1);
  });
});

test('a damaged or newer database sends nothing, says why, and is left as it was', async () => {
  const request = await prepare(rig, 'unreadable', 'unreadable');
  await send(request, 0);
  await rig.postern.cli('stop');
  const checkpointing = new (sqlite())(file);
  checkpointing.pragma('wal_checkpoint(TRUNCATE)');
  checkpointing.close();
  const healthy = readFileSync(file);
  const newer = Buffer.from(healthy);
  const USER_VERSION_AT = 60;
  newer.writeUInt32BE(999, USER_VERSION_AT);
  await approve();

  for (const [bytes, words] of [
    [Buffer.from(healthy).fill('x', 4096), 'is damaged'],
    [Buffer.alloc(healthy.length, 'x'), 'is damaged'],
    [newer, 'newer than this Postern'],
  ]) {
    writeFileSync(file, bytes);
    expect(await send(request, 0)).toMatchObject({
      error: 'bridge_unavailable',
      message: expect.stringContaining(words),
    });
    expect(readFileSync(file).equals(bytes)).toBe(true);
    expect(rig.server.count('unreadable')).toBe(0);
  }

  writeFileSync(file, healthy);
  await untilConnected(rig);
  const outcome = async () => {
    await rig.approvals.clickIfShown('Approve and send');
    return (await send(request, 100)).outcome;
  };
  await expect.poll(outcome).toBe('sent');
  expect(rig.server.count('unreadable')).toBe(1);
});
