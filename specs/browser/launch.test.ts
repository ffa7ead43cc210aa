import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EXTENSION_ID } from '../../actions/extension-id.ts';
import { findBrowser, sandboxArgs } from '../../cli/browser/find.ts';
import { launchBrowser } from '../../cli/browser/launch.ts';
import { defer, Postern, until } from '../support/index.ts';
import { Owner } from '../support/owner.ts';
import { test as withFlag } from '../support/restarting.ts';

const OFFLINE = '--headless --disable-gpu --no-proxy-server --host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"';

/** A Postern whose browser is a script that notes its arguments, then runs `rest`. */
function posternWithBrowser(version, rest) {
  const postern = new Postern();
  const script = join(postern.home, 'browser');
  const lines = [
    '#!/bin/sh',
    `[ "$1" = --version ] && echo '${version}' && exit`,
    'printf "%s\\n" "$@" > "$0.args"',
    rest,
  ];
  writeFileSync(script, lines.join('\n'), { mode: 0o700 });
  Object.assign(postern.env, { POSTERN_BROWSER: script, DISPLAY: 'unused' });
  return { postern, noted: (kind) => readFileSync(`${script}.${kind}`, 'utf8').trim().split('\n') };
}

withFlag(
  'Chromium starts on a lasting profile, with the extension and the pairing page, and no debugging',
  async () => {
    // The browser lasts as long as its arguments' file, which goes with the test's home folder.
    const tethered = `"${findBrowser()}" ${OFFLINE} "$@" & while [ -e "$0.args" ]; do sleep 0.1; done; kill $!; wait; : > "$0.done"`;
    const { postern, noted } = posternWithBrowser('Chromium 150.0', tethered);
    const said = await postern.cli('launch');
    const profile = join(postern.stateFolder, 'browser');
    expect(noted('args')).toEqual([
      ...sandboxArgs(),
      `--user-data-dir=${profile}`,
      '--no-first-run',
      '--no-default-browser-check',
      `--load-extension=${join(postern.stateFolder, 'extension')}`,
      expect.stringContaining(`http://127.0.0.1:${(await postern.status()).port}/`),
    ]);
    expect(said).toContain('Paste this proof');
    expect(said).not.toContain('Load unpacked');
    const extensionData = join(profile, `Default/IndexedDB/chrome-extension_${EXTENSION_ID}_0.indexeddb.leveldb`);
    await expect.poll(() => existsSync(extensionData)).toBe(true);
    rmSync(join(postern.home, 'browser.args'));
    await until(() => existsSync(join(postern.home, 'browser.done')), 'the browser to end');
  },
);

withFlag(
  'the reload arrow leaves the extension on in that profile, and doctor names Developer mode once it is off',
  async () => {
    const { postern } = posternWithBrowser('Chromium 150.0', '');
    await postern.cli('launch');
    const [profile, extension] = ['browser', 'extension'].map((name) => join(postern.stateFolder, name));
    const browser = await launchBrowser({ profile, extensions: [extension], load: 'flag' });
    defer(browser.close);
    await new Owner(browser).pair(await postern.pairingCode());
    const page = await browser.open('chrome://extensions/');
    const reload = () => page.eval((id) => chrome.developerPrivate.reload(id), EXTENSION_ID);
    const stateOf = () =>
      page.eval(async (id) => (await chrome.developerPrivate.getExtensionInfo(id)).state, EXTENSION_ID);
    await reload();
    await expect.poll(stateOf).toBe('ENABLED');

    await page.eval(() => chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: false }));
    await expect.poll(stateOf).toBe('DISABLED');
    await browser.close();
    expect((await postern.run('doctor')).stderr).toContain(`Developer mode is off in ${join(profile, 'Default')}`);
  },
);

test('branded Chrome is started without the flag, and the manual step is spelled out', async () => {
  const { postern, noted } = posternWithBrowser('Google Chrome 150.0', '');
  expect(await postern.cli('launch')).toMatch(/Load unpacked.*\n.*state.extension/);
  expect(noted('args').join(' ')).not.toMatch(/load-extension|debugging/);
});

test('a browser that fails to start is reported', async () => {
  const { postern } = posternWithBrowser('Chromium 150.0', 'exit 3');
  expect(await postern.run('launch')).toMatchObject({ code: 1, stderr: expect.stringContaining('did not start') });
});
