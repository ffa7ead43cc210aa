import { spawn, spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolder } from '../../bridge/state-folder.ts';
import { findBrowser, sandboxArgs } from '../browser/find.ts';
import { CommandError } from '../command-error.ts';

/** A browser that cannot start says so within this time. */
const STARTING_MS = 1500;

export function lastingProfile(): { folder: string; isNew: boolean } {
  const folder = join(stateFolder(), 'browser');
  return { folder, isNew: !existsSync(join(folder, 'Default')) };
}

/** Google's own Chrome ignores `--load-extension`. Chromium and Chrome for Testing obey it. */
export function isBrandedChrome(): boolean {
  const program = findBrowser();
  // On Windows `--version` opens a window and prints nothing.
  if (process.platform === 'win32') return /\\Google\\Chrome/i.test(program);
  const { stdout } = spawnSync(program, ['--version'], { encoding: 'utf8', timeout: 10_000 });
  return /^Google Chrome (?!for Testing)/.test(stdout ?? '');
}

/** Starts the person's browser, or hands the arguments to the running one, and lets it outlive this command. */
export async function startOwnBrowser(args: string[]): Promise<void> {
  const logFile = join(stateFolder(), 'browser.log');
  const program = findBrowser();
  const log = openSync(logFile, 'w', 0o600);
  const child = spawn(program, [...sandboxArgs(), ...args], { stdio: ['ignore', 'ignore', log], detached: true });
  closeSync(log);
  child.unref();
  const hasFailed = await new Promise((resolve) => {
    setTimeout(resolve, STARTING_MS, false);
    child.once('exit', (code) => resolve(code !== 0)).once('error', () => resolve(true));
  });
  if (hasFailed) throw new CommandError(`${program} did not start.`, `See what it wrote to ${logFile}.`);
}

/** Opens `pages` in Postern's own profile. No debugging port or pipe is opened. */
export function startLastingProfile(extension: string | undefined, pages: string[]): Promise<void> {
  return startOwnBrowser([
    `--user-data-dir=${lastingProfile().folder}`,
    '--no-first-run',
    '--no-default-browser-check',
    ...(extension ? [`--load-extension=${extension}`] : []),
    ...pages,
  ]);
}
