import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { Browser } from './browser.ts';
import { Cdp } from './cdp.ts';
import { findBrowser, sandboxArgs } from './find.ts';

const CLOSE_GRACE_MS = 5000;
const KEPT_LOG_CHARS = 600;
export const LOOPBACK_ONLY = 'MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';

export interface LaunchOptions {
  /** Folders of unpacked extensions, Postern's among them. */
  extensions: string[];
  /** `flag` is `--load-extension`, under which Chrome's own grants survive a restart. Branded Chrome has only `pipe`. */
  load?: 'pipe' | 'flag';
  headed?: boolean;
  /** A profile folder to use and keep. Without it, a throwaway one is made and removed. */
  profile?: string;
  args?: string[];
  /** Added to the browser's environment, such as a `DISPLAY`. */
  env?: NodeJS.ProcessEnv;
}

function browserArgs(options: LaunchOptions, profile: string): string[] {
  return [
    `--user-data-dir=${profile}`,
    '--remote-debugging-pipe',
    options.load === 'flag' ? `--load-extension=${options.extensions.join()}` : '--enable-unsafe-extension-debugging',
    '--no-first-run',
    '--no-default-browser-check',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-gpu',
    // Keep out of the person's keyring.
    '--password-store=basic',
    '--use-mock-keychain',
    '--window-size=1280,900',
    ...(options.headed ? [] : ['--headless']),
    ...sandboxArgs(),
    '--no-proxy-server',
    '--disable-quic',
    `--host-resolver-rules=${LOOPBACK_ONLY}`,
    ...(options.args ?? []),
    'about:blank',
  ];
}

/** Starts a browser that reaches only loopback, driven over a pipe. It ends when this process does. */
export async function launchBrowser(options: LaunchOptions): Promise<Browser> {
  const program = findBrowser();
  const profile = options.profile ?? mkdtempSync(join(tmpdir(), 'postern-profile-'));
  const child = spawn(program, browserArgs(options, profile), {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    // On Linux, Chromium keeps crash reports and certificates outside its profile.
    env: { ...process.env, XDG_CONFIG_HOME: profile, XDG_CACHE_HOME: profile, XDG_DATA_HOME: profile, ...options.env },
  });
  let log = '';
  child.stderr?.setEncoding('utf8').on('data', (chunk: string) => {
    log = (log + chunk).slice(-KEPT_LOG_CHARS);
  });
  const cdp = new Cdp(child.stdio[3] as Writable, child.stdio[4] as Readable);
  const exited = new Promise<void>((resolve) => child.once('exit', () => resolve()).once('error', () => resolve()));
  void exited.then(() => cdp.end(`The browser exited. ${log.trim()}`.trim()));

  async function close(): Promise<void> {
    cdp.send('Browser.close').catch(() => {});
    const timer = setTimeout(() => child.kill('SIGKILL'), CLOSE_GRACE_MS);
    await exited;
    clearTimeout(timer);
    child.stderr?.destroy();
    if (!options.profile) rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  }

  try {
    await cdp.send('Browser.getVersion');
    if (options.load !== 'flag') {
      for (const path of options.extensions) await cdp.send('Extensions.loadUnpacked', { path });
    }
  } catch (error) {
    await close();
    throw error;
  }
  return new Browser(cdp, child.pid as number, profile, exited, close);
}
