import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { installedBrowsers } from '../../cli/browser/find.ts';
import { Postern, temporaryFolder } from '../support/index.ts';

function install(path, content = '') {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode: 0o700 });
  return path;
}

test('Edge and Brave are found where Windows keeps them', () => {
  const env = { 'PROGRAMFILES(X86)': temporaryFolder('programs'), LOCALAPPDATA: temporaryFolder('local') };
  const edge = install(join(env['PROGRAMFILES(X86)'], 'Microsoft/Edge/Application/msedge.exe'));
  const brave = install(join(env.LOCALAPPDATA, 'BraveSoftware/Brave-Browser/Application/brave.exe'));
  expect(installedBrowsers({ platform: 'win32', env }).map(({ program }) => program)).toEqual([edge, brave]);
});

test.runIf(process.platform === 'linux')('`launch` keeps to the browser that made its profile', async () => {
  const postern = new Postern();
  const [bin, started] = [join(postern.home, 'bin'), join(postern.home, 'started')];
  const script = `#!${process.execPath}
    if (process.argv[2] !== '--version') require('node:fs').writeFileSync(${JSON.stringify(started)}, __filename);`;
  const brave = install(join(bin, 'brave-browser'), script);
  Object.assign(postern.env, { PATH: bin, DISPLAY: 'unused', POSTERN_BROWSER: brave });
  await postern.cli('launch');
  install(join(bin, 'chromium'), script);
  postern.env.POSTERN_BROWSER = '';
  await postern.cli('launch');
  await expect.poll(() => readFileSync(started, 'utf8')).toBe(brave);
});

test('each variable by which a system finds the user points into the throwaway home', () => {
  const { env, home } = new Postern();
  const folders = [env.HOME, env.USERPROFILE, env.APPDATA, env.LOCALAPPDATA, env.HOMEDRIVE + env.HOMEPATH];
  expect(folders.filter((folder) => !folder.startsWith(home))).toEqual([]);
});
