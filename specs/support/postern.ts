import { execFile } from 'node:child_process';
import { join, parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import { connectAgent, type TestAgent } from './agent.ts';
import { type BrowserOptions, startBrowser, type TestBrowser } from './browser.ts';
import { defer, ifAbandoned, temporaryFolder } from './cleanup.ts';

export const CLI_ENTRY = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export const EXTENSION_FOLDER = fileURLToPath(new URL('../../dist/extension', import.meta.url));

export interface Finished {
  code: number;
  stdout: string;
  stderr: string;
}

export interface Proof {
  proof: string;
  page: string;
  expires_at: string;
}

/**
 * Each variable by which a system finds a user's files. Windows reads no `HOME`, and Node there hands a child the real
 * `USERPROFILE` unless it is given another.
 */
function homeEnv(home: string): Record<string, string> {
  const { root } = parse(home);
  return {
    HOME: home,
    USERPROFILE: home,
    HOMEDRIVE: root.slice(0, -1),
    HOMEPATH: home.slice(root.length - 1),
    APPDATA: join(home, 'AppData', 'Roaming'),
    LOCALAPPDATA: join(home, 'AppData', 'Local'),
  };
}

/** The built product, with a state folder and a `HOME` of its own. Its bridge starts on demand. */
export class Postern {
  readonly home: string;
  readonly stateFolder: string;
  readonly env: Record<string, string>;
  readonly #entry: string;

  /** For an upgrade, `entry` is another build's command, and `home` is what another build left. */
  constructor({ entry = CLI_ENTRY, home = temporaryFolder('home') } = {}) {
    this.#entry = entry;
    this.home = home;
    this.stateFolder = join(home, 'state');
    this.env = {
      PATH: process.env.PATH ?? '',
      ...homeEnv(home),
      POSTERN_HOME: this.stateFolder,
      ...(process.env.POSTERN_BROWSER && { POSTERN_BROWSER: process.env.POSTERN_BROWSER }),
    };
    const dismiss = ifAbandoned([process.execPath, entry, 'stop'], this.env);
    defer(() => this.run('stop').finally(dismiss));
  }

  /** Runs `postern …`, whatever its exit code. */
  run = (...args: string[]): Promise<Finished> =>
    new Promise((resolve) => {
      const options = { env: this.env, cwd: this.home, maxBuffer: Number.POSITIVE_INFINITY };
      execFile(process.execPath, [this.#entry, ...args], options, (error, stdout, stderr) => {
        resolve({ code: error ? Number(error.code) || 1 : 0, stdout, stderr });
      }).stdin?.end();
    });

  /** Runs `postern …` and gives what it printed. Throws if it fails. */
  cli = async (...args: string[]): Promise<string> => {
    const { code, stdout, stderr } = await this.run(...args);
    if (code !== 0) throw new Error(`postern ${args.join(' ')} exited with ${code}: ${stderr}${stdout}`);
    return stdout.trim();
  };

  status = async (): Promise<{ pid: number; port: number; browsers: { name: string; connected: boolean }[] }> =>
    JSON.parse(await this.cli('status', '--json'));

  proof = async (): Promise<Proof> => JSON.parse(await this.cli('pair', '--json'));

  /** Posts a proof as the pairing page would. */
  redeem = ({ page, proof }: Proof, headers: Record<string, string> = {}): Promise<Response> =>
    fetch(new URL('/pair', page), {
      method: 'POST',
      body: JSON.stringify({ proof }),
      headers: { 'content-type': 'application/json', origin: new URL(page).origin, ...headers },
    });

  pairingCode = async (): Promise<{ url: string; code: string }> =>
    (await (await this.redeem(await this.proof())).json()) as { url: string; code: string };

  /** An MCP client. With no name it is a new, unnamed agent. `args` go to `postern mcp`. */
  agent = (name?: string, ...args: string[]): Promise<TestAgent> =>
    connectAgent([process.execPath, this.#entry, 'mcp', ...(name ? ['--agent', name] : []), ...args], this.env);

  /** A new browser profile with the extension, not yet paired. */
  launchBrowser = (options?: BrowserOptions): Promise<TestBrowser> => startBrowser(EXTENSION_FOLDER, options);

  /** A new browser profile, paired through the popup. */
  pairBrowser = async (options?: BrowserOptions): Promise<TestBrowser> => {
    const [code, running] = await Promise.all([this.pairingCode(), this.launchBrowser(options)]);
    await running.owner.pair(code);
    return running;
  };
}

export type Setup = TestBrowser & { postern: Postern; agent: TestAgent };

/** What most browser tests need: a Postern, one paired browser, and an agent named `assistant`. */
export async function startPaired(options?: BrowserOptions): Promise<Setup> {
  const postern = new Postern();
  const [running, agent] = await Promise.all([postern.pairBrowser(options), postern.agent('assistant')]);
  return Object.assign(running, { postern, agent });
}
