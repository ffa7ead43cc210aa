import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hasDisplay } from '../../cli/browser/find.ts';
import { findProgram } from '../../cli/programs.ts';
import { run } from '../package/run.ts';
import { displayEnv } from '../support/display.ts';
import { CLI_ENTRY, defer, Postern, temporaryFolder } from '../support/index.ts';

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

test.runIf(!hasDisplay() && findProgram('xdotool'))('with a display the demo waits for a person’s keys', async () => {
  const { env, leftBehind } = cleanRoom();
  Object.assign(env, await displayEnv());
  const xdotool = (...args) => execFileSync('xdotool', args, { env });
  // With no window manager the focus follows the pointer, so the window opens without it.
  xdotool('mousemove', '1399', '0');
  const demo = spawn(process.execPath, [CLI_ENTRY, 'demo'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  defer(() => demo.kill());
  let said = '';
  demo.stdout.on('data', (text) => {
    said += text;
    if (String(text).includes('Your turn'))
      xdotool('mousemove', '100', '600', 'key', 'Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Return');
  });
  expect(await once(demo, 'close')).toEqual([0, null]);
  expect(said).toMatch(/has 0 messages.*Your turn.*exactly 1 message/s);
  expect(leftBehind()).toEqual([]);
});

test('an interrupted demo leaves nothing behind', async () => {
  const { env, leftBehind } = cleanRoom();
  const demo = spawn(process.execPath, [CLI_ENTRY, 'demo', '--headless'], { env, stdio: ['ignore', 'pipe', 'ignore'] });
  demo.stdout.on('data', (text) => String(text).includes('Started') && demo.kill('SIGINT'));
  expect(await once(demo, 'exit')).toEqual([1, null]);
  expect(leftBehind()).toEqual([]);
});
