import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { CommandError } from '../command-error.ts';
import { findProgram } from '../programs.ts';

type System = Pick<NodeJS.Process, 'env' | 'platform'>;

export interface InstalledBrowser {
  name: string;
  program: string;
}

/** In order of preference: Chromium comes first, since it loads an extension from the command line. */
const BROWSERS = [
  {
    name: 'Chromium',
    unix: ['chromium', 'chromium-browser', '/snap/bin/chromium'],
    windows: { folder: 'Chromium', file: 'chrome.exe' },
    data: { linux: 'chromium', darwin: 'Chromium' },
  },
  {
    name: 'Google Chrome',
    unix: ['google-chrome-stable', 'google-chrome', '/opt/google/chrome/chrome'],
    windows: { folder: 'Google/Chrome', file: 'chrome.exe' },
    data: { linux: 'google-chrome', darwin: 'Google/Chrome' },
  },
  {
    name: 'Microsoft Edge',
    unix: ['microsoft-edge-stable', 'microsoft-edge', '/opt/microsoft/msedge/msedge'],
    windows: { folder: 'Microsoft/Edge', file: 'msedge.exe' },
    data: { linux: 'microsoft-edge', darwin: 'Microsoft Edge' },
  },
  {
    name: 'Brave Browser',
    unix: ['brave-browser-stable', 'brave-browser', 'brave', '/opt/brave.com/brave/brave', '/snap/bin/brave'],
    windows: { folder: 'BraveSoftware/Brave-Browser', file: 'brave.exe' },
    data: { linux: 'BraveSoftware/Brave-Browser', darwin: 'BraveSoftware/Brave-Browser' },
  },
];

function candidates({ name, unix, windows }: (typeof BROWSERS)[number], { env, platform }: System): string[] {
  if (platform === 'win32') {
    const roots = ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'].flatMap((name) => env[name] ?? []);
    return roots.map((root) => join(root, windows.folder, 'Application', windows.file));
  }
  const folders = platform === 'darwin' ? ['/Applications', join(homedir(), 'Applications')] : [];
  return [...folders.map((folder) => join(folder, `${name}.app/Contents/MacOS/${name}`)), ...unix];
}

export function installedBrowsers(system: System = process): InstalledBrowser[] {
  return BROWSERS.flatMap((browser) => {
    const program = candidates(browser, system).map(findProgram).find(Boolean);
    return program ? [{ name: browser.name, program }] : [];
  });
}

/** Where each browser keeps the person's everyday profiles, whether or not it is installed. */
export function userDataFolders({ env, platform }: System = process): string[] {
  return BROWSERS.map(({ windows, data }) => {
    if (platform === 'win32') return join(env.LOCALAPPDATA ?? homedir(), windows.folder, 'User Data');
    if (platform === 'darwin') return join(homedir(), 'Library/Application Support', data.darwin);
    return join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), data.linux);
  });
}

/** The one command that would install a browser here. */
function installCommand(): string {
  if (process.platform === 'darwin') return 'brew install --cask google-chrome';
  if (process.platform === 'win32') return 'winget install Google.Chrome';
  if (findProgram('dnf')) return 'sudo dnf install chromium';
  if (findProgram('pacman')) return 'sudo pacman -S chromium';
  if (findProgram('apk')) return 'sudo apk add chromium';
  return 'sudo apt-get install chromium';
}

/** The path of the preferred browser. Throws when `POSTERN_BROWSER` is wrong, or when there is none. */
export function findBrowser(): string {
  const named = process.env.POSTERN_BROWSER;
  const found = named ? findProgram(named) : installedBrowsers()[0]?.program;
  if (found) return found;
  if (named) {
    throw new CommandError(`POSTERN_BROWSER names ${named}, which is not a program.`, 'Correct it or unset it.');
  }
  throw new CommandError(
    'No Chrome, Chromium, Edge or Brave was found.',
    `Run \`${installCommand()}\`, or set POSTERN_BROWSER to the browser's path.`,
  );
}

/** Google's own Chrome ignores `--load-extension`. Chromium and Chrome for Testing obey it. */
export function isBrandedChrome(program: string): boolean {
  // On Windows `--version` opens a window and prints nothing.
  if (process.platform === 'win32') return /\\Google\\Chrome/i.test(program);
  const { stdout } = spawnSync(program, ['--version'], { encoding: 'utf8', timeout: 10_000 });
  return /^Google Chrome (?!for Testing)/.test(stdout ?? '');
}

/** Whether a window could be shown to a person. */
export function hasDisplay(): boolean {
  if (process.env.CI) return false;
  if (process.platform === 'darwin' || process.platform === 'win32') return !process.env.SSH_CONNECTION;
  return Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Chrome refuses to start as root with its sandbox on. */
export function sandboxArgs(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}
