import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

export interface StatePaths {
  folder: string;
  /** The bridge's and the agents' keys. */
  keys: string;
  /** The port, chosen on first start and kept. */
  port: string;
  database: string;
  artifacts: string;
  /** The folder that a copilot's agent works in. */
  workspace: string;
  /** A file for each running copilot's agent. */
  bindings: string;
  /** What a bridge that was started on demand wrote to stderr. */
  log: string;
}

/** `POSTERN_HOME`, or the platform's folder for an application's data. */
export function stateFolder(): string {
  return resolve(process.env.POSTERN_HOME || envPaths('postern', { suffix: '' }).data);
}

export function statePaths(folder: string = stateFolder()): StatePaths {
  return {
    folder,
    keys: join(folder, 'keys.json'),
    port: join(folder, 'port'),
    database: join(folder, 'postern.db'),
    artifacts: join(folder, 'artifacts'),
    workspace: join(folder, 'copilot-workspace'),
    bindings: join(folder, 'copilot-bindings'),
    log: join(folder, 'bridge.log'),
  };
}
