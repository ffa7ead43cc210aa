// Each peer is attached to a Chromium of its own, started as Postern's is, and runs with a throwaway HOME.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Browser } from '../../cli/browser/browser.ts';
import { launchBrowser } from '../../cli/browser/launch.ts';
import { until } from '../../cli/browser/until.ts';
import { defer, temporaryFolder } from '../support/cleanup.ts';
import { displayEnv } from '../support/display.ts';
import { type Contender, Meter, refFinder } from './contender.ts';

export const PEER_VERSIONS = {
  '@playwright/mcp': '0.0.83',
  'chrome-devtools-mcp': '1.11.0',
  'agent-browser': '0.41.2',
};

/** The windows lie over one another. Playwright and Puppeteer pass these when they launch a browser; Postern needs neither. */
const TAKES_INPUT_WHEN_COVERED = ['--disable-backgrounding-occluded-windows', '--allow-pre-commit-input'];

const PEERS_FOLDER = fileURLToPath(new URL('peers', import.meta.url));

/** A peer's file, installing the peers first if need be. They are no dependency of the package. */
function peerFile(name: keyof typeof PEER_VERSIONS, path: string): string {
  const manifest = join(PEERS_FOLDER, 'node_modules', name, 'package.json');
  if (!existsSync(manifest) || JSON.parse(readFileSync(manifest, 'utf8')).version !== PEER_VERSIONS[name]) {
    const wanted = Object.entries(PEER_VERSIONS).map((entry) => entry.join('@'));
    console.error(`Installing ${wanted.join(', ')}`);
    mkdirSync(PEERS_FOLDER, { recursive: true });
    const flags = ['--no-save', '--no-package-lock', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    execFileSync('npm', ['install', '--prefix', PEERS_FOLDER, ...flags, ...wanted], { stdio: ['ignore', 2, 2] });
  }
  return join(manifest, '..', path);
}

export async function plainBrowser(headed: boolean): Promise<{ browser: Browser; port: string }> {
  const env = headed ? await displayEnv() : {};
  const args = ['--remote-debugging-port=0', ...(headed ? TAKES_INPUT_WHEN_COVERED : [])];
  const browser = await launchBrowser({ extensions: [], headed, env, args });
  defer(browser.close);
  const file = join(browser.profile, 'DevToolsActivePort');
  const port = await until(() => existsSync(file) && readFileSync(file, 'utf8').split('\n')[0], 'the debugging port');
  return { browser, port: String(port) };
}

function connect(
  [command = '', ...args]: string[],
  settings: Record<string, string> = {},
  home = temporaryFolder('peer'),
): Promise<Meter> {
  return Meter.connect({
    command,
    args,
    cwd: home,
    env: { PATH: process.env.PATH ?? '', HOME: home, TMPDIR: home, ...settings },
  });
}

/** Chromium's accessibility tree gives some search boxes no name. */
function orNamelessBox(named: Contender['refOf'], box: RegExp): Contender['refOf'] {
  return (text, target) => named(text, target) ?? (target.role === 'textbox' ? box.exec(text)?.[1] : undefined);
}

export async function playwright(headed: boolean, flags: string[] = []): Promise<Contender> {
  const { browser, port } = await plainBrowser(headed);
  const meter = await connect([
    process.execPath,
    peerFile('@playwright/mcp', 'cli.js'),
    '--cdp-endpoint',
    `http://127.0.0.1:${port}`,
    ...flags,
  ]);
  const named = refFinder(/\[ref=(\w+)\]/);
  return {
    browser,
    meter,
    open: (url) => meter.call('browser_navigate', { url }),
    snapshot: () => meter.call('browser_snapshot'),
    // A disabled button may have no ref. Naming it by its role saves a second look.
    refOf: (text, target) =>
      named(text, target) ??
      (text.includes(`button "${target.name}" [disabled]`) ? `role=button[name="${target.name}"s]` : undefined),
    click: (target) => meter.call('browser_click', { target }),
    find: (text) => meter.call('browser_find', { text }),
    async fillThen(fields, { ref }) {
      const [target, text] = fields[0] ?? [];
      if (!ref) return meter.call('browser_type', { target, text, submit: true });
      await meter.call('browser_fill_form', {
        fields: fields.map(([target, value]) => ({ target, value, name: target, type: 'textbox' })),
      });
      return meter.call('browser_click', { target: ref });
    },
    pids: () => [meter.pid],
  };
}

export async function devtools(headed: boolean): Promise<Contender> {
  const { browser, port } = await plainBrowser(headed);
  const entry = peerFile('chrome-devtools-mcp', 'build/src/bin/chrome-devtools-mcp.js');
  const meter = await connect(
    [
      process.execPath,
      entry,
      '--browserUrl',
      `http://127.0.0.1:${port}`,
      '--no-usage-statistics',
      '--no-performance-crux',
    ],
    { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1', CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1' },
  );
  const pageId = Number(/^(\d+): /m.exec(await meter.call('list_pages'))?.[1]);
  return {
    browser,
    meter,
    open: (url) => meter.call('navigate_page', { pageId, url, timeout: 60_000 }),
    snapshot: () => meter.call('take_snapshot', { pageId }),
    refOf: orNamelessBox(refFinder(/uid=(\S+)/), /uid=(\S+) textbox$/m),
    click: (uid) => meter.call('click', { pageId, uid }),
    async fillThen(fields, { ref }) {
      await meter.call('fill_form', { pageId, elements: fields.map(([uid, value]) => ({ uid, value })) });
      const common = { pageId, includeSnapshot: true };
      return ref ? meter.call('click', { ...common, uid: ref }) : meter.call('press_key', { ...common, key: 'Enter' });
    },
    pids: () => [meter.pid],
  };
}

/** The native binary, as a global install runs it. Its default tools fill one field a call. */
export async function agentBrowser(headed: boolean): Promise<Contender> {
  const { browser, port } = await plainBrowser(headed);
  const program = peerFile('agent-browser', `bin/agent-browser-${process.platform}-${process.arch}`);
  chmodSync(program, 0o755);
  const home = temporaryFolder('peer');
  const pidFile = join(home, 'default.pid');
  const daemon = (): number[] => (existsSync(pidFile) ? [Number(readFileSync(pidFile, 'utf8'))] : []);
  defer(() => daemon().map((pid) => process.kill(pid, 'SIGKILL')));
  const settings = {
    AGENT_BROWSER_CDP: port,
    AGENT_BROWSER_SOCKET_DIR: home,
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
    AGENT_BROWSER_IDLE_TIMEOUT_MS: '600000',
  };
  const meter = await connect([program, 'mcp'], settings, home);
  return {
    browser,
    meter,
    open: (url) => meter.call('agent_browser_open', { url }),
    snapshot: (withText) => meter.call('agent_browser_snapshot', withText ? { interactive: false } : {}),
    refOf: orNamelessBox(refFinder(/ref=(\w+)/), /- textbox \[.*?ref=(\w+)/),
    click: (ref) => meter.call('agent_browser_click', { selector: `@${ref}` }),
    async fillThen(fields, submit) {
      for (const [ref, text] of fields) await meter.call('agent_browser_fill', { selector: `@${ref}`, text });
      return submit.ref
        ? meter.call('agent_browser_click', { selector: `@${submit.ref}` })
        : meter.call('agent_browser_press', { key: 'Enter' });
    },
    pids: () => [meter.pid, ...daemon()],
  };
}
