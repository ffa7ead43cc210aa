import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

export interface StatePaths {
  folder: string;
  /** The bridge's and the agents' keys. */
  keys: string;
  /** The port, chosen on first start and kept. */
  port: string;
  /** Locked by the bridge for as long as it runs. */
  lock: string;
  /** The path of the Node that last ran the bridge. */
  node: string;
  /** The IDs of the store builds that may connect, one on each line. */
  extensionIds: string;
  database: string;
  artifacts: string;
  /** The folder that a copilot's agent works in. */
  workspace: string;
  /** A file for each running copilot's agent. */
  bindings: string;
  /** What a bridge that was started on demand wrote to stderr. */
  log: string;
}

/**
 * Claude Desktop's MCP servers see a private overlay of AppData, where a second bridge would miss the first one's records.
 * So a new folder is made outside it. One that an earlier release made in AppData, or in that overlay, stays in use.
 */
export function windowsStateFolder(home: string, localAppData = join(home, 'AppData', 'Local')): string {
  const current = join(home, '.postern');
  const packages = join(localAppData, 'Packages');
  const overlays = (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => join(packages, name, 'LocalCache', 'Local'));
  const earlier = [localAppData, ...overlays].map((root) => join(root, 'postern', 'Data'));
  return [current, ...earlier].find((folder) => existsSync(statePaths(folder).keys)) ?? current;
}

/** `POSTERN_HOME`, or the platform's folder for an application's data. */
export function stateFolder(): string {
  const { POSTERN_HOME, LOCALAPPDATA } = process.env;
  if (POSTERN_HOME) return resolve(POSTERN_HOME);
  if (process.platform === 'win32') return windowsStateFolder(homedir(), LOCALAPPDATA || undefined);
  return resolve(envPaths('postern', { suffix: '' }).data);
}

export function statePaths(folder: string = stateFolder()): StatePaths {
  return {
    folder,
    keys: join(folder, 'keys.json'),
    port: join(folder, 'port'),
    lock: join(folder, 'bridge.lock'),
    node: join(folder, 'node-path'),
    extensionIds: join(folder, 'extension-ids'),
    database: join(folder, 'postern.db'),
    artifacts: join(folder, 'artifacts'),
    workspace: join(folder, 'copilot-workspace'),
    bindings: join(folder, 'copilot-bindings'),
    log: join(folder, 'bridge.log'),
  };
}
