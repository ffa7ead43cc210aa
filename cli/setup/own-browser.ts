import { spawn } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolder } from '../../bridge/state-folder.ts';
import { presetDeveloperMode } from '../browser/developer-mode.ts';
import { sandboxArgs } from '../browser/find.ts';
import { CommandError } from '../command-error.ts';
import { findProgram } from '../programs.ts';

/** A browser that cannot start says so within this time. */
const STARTING_MS = 1500;
const MAKER_FILE = 'postern-browser';

export function lastingProfile(): { folder: string; isNew: boolean } {
  const folder = join(stateFolder(), 'browser');
  return { folder, isNew: !existsSync(join(folder, 'Default')) };
}

/** Another browser cannot read this one's sign-ins, so the lasting profile stays with the browser that made it. */
export function lastingBrowser(): string | undefined {
  const file = join(lastingProfile().folder, MAKER_FILE);
  return !process.env.POSTERN_BROWSER && existsSync(file) ? findProgram(readFileSync(file, 'utf8')) : undefined;
}

/** Starts the person's browser, or hands the arguments to the running one, and lets it outlive this command. */
export async function startOwnBrowser(program: string, args: string[]): Promise<void> {
  const logFile = join(stateFolder(), 'browser.log');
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
export function startLastingProfile(program: string, extension: string | undefined, pages: string[]): Promise<void> {
  const { folder } = lastingProfile();
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, MAKER_FILE), program);
  if (extension) presetDeveloperMode(join(folder, 'Default'));
  return startOwnBrowser(program, [
    `--user-data-dir=${folder}`,
    '--no-first-run',
    '--no-default-browser-check',
    ...(extension ? [`--load-extension=${extension}`] : []),
    ...pages,
  ]);
}
