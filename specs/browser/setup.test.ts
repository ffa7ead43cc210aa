import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { EXTENSION_ID } from '../../actions/extension-id.ts';
import { Controls } from '../../cli/browser/controls.ts';
import { findProgram } from '../../cli/programs.ts';
import { shellWord } from '../../cli/text.ts';
import { copyOfBuild } from '../package/build-copy.ts';
import { succeed } from '../package/run.ts';
import { connectAgent } from '../support/agent.ts';
import { startBrowser } from '../support/browser.ts';
import { CLI_ENTRY, defer, Postern, until } from '../support/index.ts';

/** Runs `postern setup` on a terminal, which util-linux's `script` provides. */
function setupOnTerminal({ env }, PATH = '') {
  const command = `${findProgram('stty')} cols 200 rows 50; exec ${[process.execPath, CLI_ENTRY].map(shellWord).join(' ')} setup`;
  const child = spawn(findProgram('script'), ['-qec', command, '/dev/null'], { env: { ...env, PATH } });
  defer(() => child.kill());
  let shown = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (shown += text));
  const says = (pattern) => until(() => pattern.exec(stripVTControlCharacters(shown)), `setup to say ${pattern}`);
  const answer = (pattern, keys) => says(pattern).then(() => child.stdin.write(keys));
  return { says, answer, exited: once(child, 'exit') };
}

test.runIf(process.platform === 'linux')(
  'one guided run leads from nothing to a working client, which an upgrade keeps',
  async () => {
    const postern = new Postern();
    for (const folder of ['.cursor', '.gemini']) mkdirSync(join(postern.home, folder));
    const { says, answer, exited } = setupOnTerminal(postern);

    await answer(/My everyday browser/, '\r');
    const [, folder] = await says(/Load unpacked.*\s+\S*\s+(\/\S+)\s/);
    const { browser, owner } = await startBrowser(folder);
    await answer(/Is Postern on that page now\?/, 'y');

    const [, address, proof] = await says(/(http:\S+)[\s\S]*minutes:\s+\S\s+(\S+)\s/);
    const page = new Controls(await browser.open(address));
    await page.type('Proof', proof);
    await page.click('Show pairing code');
    await page.offers('Copy');
    const both = await page.page.eval(() => `${url.value} ${code.value}`);
    await owner.inPopup(async (ui) => {
      await ui.offers('Pair this browser');
      expect(await ui.text()).not.toContain('Allow current site');
      await ui.page.send('Input.insertText', { text: both });
      await ui.click('Pair this browser');
      await ui.shows('Connected');
    });
    await says(/Connected: /);

    await answer(/Add Postern to Cursor\?/, 'y');
    await answer(/Add Postern to Gemini CLI\?/, 'n');
    expect(await exited).toEqual([0, null]);
    expect(readdirSync(join(postern.home, '.gemini'))).toEqual([]);
    const { command, args, env } = JSON.parse(readFileSync(join(postern.home, '.cursor/mcp.json'))).mcpServers.postern;
    expect((await (await connectAgent([command, ...args], env)).must('tabs')).browsers).toHaveLength(1);

    const newer = [process.execPath, copyOfBuild({ version: '99.0.0' })];
    expect(await succeed([...newer, 'setup', '--yes', '--client', 'cursor'], postern)).toContain('reload arrow');
    const extensions = await browser.open('chrome://extensions/');
    await extensions.eval(async (id) => {
      await chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true });
      await chrome.developerPrivate.reload(id);
    }, EXTENSION_ID);
    await expect
      .poll(async () => (await postern.status()).browsers)
      .toMatchObject([{ connected: true, version: '99.0.0' }]);
    expect(await succeed([...newer, 'doctor'], postern)).toContain('Every link works.');
  },
);

test.runIf(process.platform === 'linux')('the pairing page opens in the browser that the owner chose', async () => {
  const postern = new Postern();
  const programs = ['chromium', 'google-chrome'].map((name) => join(postern.home, name));
  for (const program of programs) writeFileSync(program, '#!/bin/sh\necho "$@" > "$0.args"', { mode: 0o700 });
  Object.assign(postern.env, { DISPLAY: 'unused', POSTERN_BROWSER: '' });
  const { says, answer } = setupOnTerminal(postern, postern.home);
  await answer(/My everyday browser/, '\r');
  await answer(/Which one\?[\s\S]*Google Chrome/, '\x1b[B\r');
  await answer(/Is Postern on that page now\?/, 'y');
  const [address] = await says(/http:\S+(?=\s)/);
  expect(programs.filter((program) => existsSync(`${program}.args`))).toEqual([programs[1]]);
  expect(readFileSync(`${programs[1]}.args`, 'utf8')).toContain(address);
});
