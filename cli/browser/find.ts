import { homedir } from 'node:os';
import { join } from 'node:path';
import { CommandError } from '../command-error.ts';
import { findProgram } from '../programs.ts';

const UNIX_NAMES = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome'];

function candidates(): string[] {
  if (process.platform === 'darwin') {
    const apps = ['Chromium', 'Google Chrome'].map((name) => `${name}.app/Contents/MacOS/${name}`);
    const folders = ['/Applications', join(homedir(), 'Applications')];
    return [...apps.flatMap((app) => folders.map((folder) => join(folder, app))), ...UNIX_NAMES];
  }
  if (process.platform === 'win32') {
    const roots = ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'].flatMap((name) => process.env[name] ?? []);
    return ['Chromium', 'Google\\Chrome'].flatMap((maker) =>
      roots.map((root) => join(root, maker, 'Application', 'chrome.exe')),
    );
  }
  return [...UNIX_NAMES, '/opt/google/chrome/chrome', '/snap/bin/chromium'];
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

/** The path of Chrome or Chromium. Throws when `POSTERN_BROWSER` is wrong, or when there is none. */
export function findBrowser(): string {
  const named = process.env.POSTERN_BROWSER;
  const found = (named ? [named] : candidates()).map(findProgram).find(Boolean);
  if (found) return found;
  if (named) {
    throw new CommandError(`POSTERN_BROWSER names ${named}, which is not a program.`, 'Correct it or unset it.');
  }
  throw new CommandError(
    'Neither Chrome nor Chromium was found.',
    `Run \`${installCommand()}\`, or set POSTERN_BROWSER to the browser's path.`,
  );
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
