import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../package/run.ts';
import { CLI_ENTRY, Postern, temporaryFolder } from '../support/index.ts';

function cleanRoom() {
  const { env, home } = new Postern();
  const temporary = temporaryFolder('tmp');
  const leftBehind = () => [
    ...readdirSync(home),
    ...readdirSync(temporary).filter((name) => name.startsWith('postern')),
  ];
  return { env: { ...env, TMPDIR: temporary }, leftBehind };
}

test('with no display the demo approves by itself, says so, delivers once and leaves nothing behind', async () => {
  const { env, leftBehind } = cleanRoom();
  const { code, stdout, stderr } = await run([process.execPath, CLI_ENTRY, 'demo'], { env: { ...env, CI: '1' } });
  expect(stderr).toBe('');
  expect(stdout).toMatch(/presses "Approve and send" itself.*the same receipt.*exactly 1 message.* setup/s);
  expect(code).toBe(0);
  expect(leftBehind()).toEqual([]);
});

test('an interrupted demo leaves nothing behind', async () => {
  const { env, leftBehind } = cleanRoom();
  const demo = spawn(process.execPath, [CLI_ENTRY, 'demo', '--headless'], { env, stdio: ['ignore', 'pipe', 'ignore'] });
  demo.stdout.on('data', (text) => String(text).includes('Started') && demo.kill('SIGINT'));
  expect(await once(demo, 'exit')).toEqual([1, null]);
  expect(leftBehind()).toEqual([]);
});
