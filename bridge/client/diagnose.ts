import { existsSync, statSync } from 'node:fs';
import { failureOf, PosternError } from '../../actions/errors.ts';
import { inspectDatabase, loadSqlite } from '../../receipts/database.ts';
import { checkWritable, readKeys, readPort } from '../state-files.ts';
import { type StatePaths, statePaths } from '../state-folder.ts';
import { connect } from './client.ts';

export interface Finding {
  name: string;
  ok: boolean;
  detail: string;
  fix?: string;
}

const OPEN_TO_OTHERS = 0o077;
const OWNER_WRITES = 0o200;

function checkFolder(paths: StatePaths): string {
  const { folder, keys, database } = paths;
  if (!existsSync(folder)) return `${folder} will be made on the first start.`;
  const broken = (message: string, next: string): PosternError =>
    new PosternError('bridge_unavailable', message, { next });
  if (!statSync(folder).isDirectory()) throw broken(`${folder} is not a folder.`, 'Set POSTERN_HOME to a folder.');
  // Windows has access lists in place of modes.
  for (const path of process.getuid ? [folder, keys, database].filter(existsSync) : []) {
    const { uid, mode } = statSync(path);
    if (uid !== process.getuid?.()) {
      throw broken(
        `${path} belongs to another user.`,
        'Run Postern as that user, or set POSTERN_HOME to a folder of your own.',
      );
    }
    if (mode & OPEN_TO_OTHERS) {
      const fix = `Run \`chmod ${path === folder ? 700 : 600} ${JSON.stringify(path)}\`.`;
      throw broken(`${path} is open to other users.`, `${fix} If one may have read it, run \`postern rotate\`.`);
    }
  }
  // On Windows a folder's read-only attribute forbids nothing.
  for (const path of (process.getuid ? [folder, database] : [database]).filter(existsSync)) {
    const fix = process.getuid ? `Run \`chmod u+w ${JSON.stringify(path)}\`.` : 'Clear "Read-only" in its properties.';
    if (!(statSync(path).mode & OWNER_WRITES)) throw broken(`${path} is read-only.`, fix);
  }
  checkWritable(folder);
  readKeys(paths);
  return `${folder} is yours alone.`;
}

function checkDatabase({ database }: StatePaths): string {
  const format = inspectDatabase(database);
  return format === 0 ? 'It will be made on the first start.' : `It is sound, in format ${format}.`;
}

async function checkPort(paths: StatePaths): Promise<string> {
  const port = readPort(paths);
  if (!port) return 'One will be chosen on the first start.';
  try {
    (await connect({ start: false, folder: paths.folder })).close();
    return `The bridge holds ${port}.`;
  } catch (error) {
    if (error instanceof PosternError && error.failure.details?.running === false) return `${port} is free.`;
    throw error;
  }
}

/** What a bridge needs in order to start, in order, up to the first that is broken. It starts and changes nothing. */
export async function diagnose(): Promise<Finding[]> {
  const checks: Record<string, (paths: StatePaths) => string | Promise<string>> = {
    SQLite: () => `Version ${loadSqlite()} loads.`,
    'State folder': checkFolder,
    Database: checkDatabase,
    Port: checkPort,
  };
  const findings: Finding[] = [];
  for (const [name, check] of Object.entries(checks)) {
    try {
      findings.push({ name, ok: true, detail: await check(statePaths()) });
    } catch (error) {
      const { message, next } = failureOf(error, 'bridge_unavailable');
      return [...findings, { name, ok: false, detail: message, fix: next }];
    }
  }
  return findings;
}
