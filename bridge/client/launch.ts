import { spawn } from 'node:child_process';
import { closeSync, openSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { type Failure, PosternError } from '../../actions/errors.ts';
import { failureSchema } from '../../actions/failure.ts';
import { LIMITS } from '../../actions/limits.ts';
import { nodeProgram, prepareFolder } from '../state-files.ts';
import type { StatePaths } from '../state-folder.ts';

const LOG_BYTES = 1024 * 1024;
/** Fixed, since glibc would raise it after the first large message and then keep what such messages freed. */
const MALLOC_MMAP_THRESHOLD_ = `${128 * 1024}`;

/** What a bridge that was started on demand tells its starter. */
const reportSchema = z.object({ failure: failureSchema.optional() });
export type StartReport = z.infer<typeof reportSchema>;

/** Starts `postern serve`, detached. Returns undefined once it listens, or why it does not: another may have won. */
export function launchBridge(paths: StatePaths): Promise<Failure | undefined> {
  prepareFolder(paths);
  // The build puts every chunk beside the command.
  const entry = fileURLToPath(new URL('detach.js', import.meta.url));
  const logged = statSync(paths.log, { throwIfNoEntry: false })?.size ?? 0;
  const log = openSync(paths.log, logged > LOG_BYTES ? 'w' : 'a', 0o600);
  const child = spawn(nodeProgram(paths), [entry], {
    cwd: paths.folder,
    env: { MALLOC_MMAP_THRESHOLD_, ...process.env, POSTERN_HOME: paths.folder },
    stdio: ['ignore', 'ignore', log, 'ipc'],
    detached: true,
    windowsHide: true,
  });
  closeSync(log);

  return new Promise((resolve) => {
    const { failure } = new PosternError('bridge_unavailable', 'The bridge did not start.', {
      next: `See ${paths.log}.`,
    });
    let report: StartReport = { failure };
    const timer = setTimeout(() => child.kill(), LIMITS.callMs);
    function finish(): void {
      clearTimeout(timer);
      resolve(report.failure);
    }
    child.once('message', (message) => {
      report = reportSchema.safeParse(message).data ?? {};
    });
    child.once('close', finish).once('error', finish);
  });
}
