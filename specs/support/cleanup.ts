import { type ChildProcess, type StdioPipe, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const deferred: (() => Promise<void>)[] = [];

/** Leaves `work` for `cleanUp`. The function it gives does it sooner; either way it runs once. */
export function defer(work: () => unknown): () => Promise<void> {
  let done: Promise<void> | undefined;
  const run = (): Promise<void> => {
    done ??= (async () => void (await work()))();
    return done;
  };
  deferred.push(run);
  return run;
}

/** Ends all that the harness started, newest first, even if some of it fails to end. */
export async function cleanUp(): Promise<void> {
  const errors: unknown[] = [];
  for (const run of deferred.splice(0).reverse()) await run().catch((error) => errors.push(error));
  if (errors.length > 0) throw new AggregateError(errors, 'Cleaning up failed.');
}

export function temporaryFolder(name: string): string {
  const folder = mkdtempSync(join(tmpdir(), `postern-${name}-`));
  defer(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

/** Runs a command until its own stdin closes, and ends when the command has. Prosody can hang as it shuts down. */
const TETHER = `
  const [program, ...args] = process.argv.slice(1);
  const child = require('node:child_process').spawn(program, args, { stdio: ['ignore', 'inherit', 'inherit'] });
  child.on('exit', () => process.exit());
  process.stdin.resume().on('end', () => {
    child.kill();
    setTimeout(() => child.kill('SIGKILL'), 20_000);
  });`;
/** Runs a command if its own stdin closes with nothing said. */
const WATCHDOG = `
  const [program, ...args] = process.argv.slice(1);
  process.stdin.on('data', () => process.exit()).on('end', () => require('node:child_process').spawn(program, args));`;

/** Starts a server that ends at `cleanUp`, and also if this process is killed: either closes the tether's stdin. */
export function spawnTethered(command: string[], env: NodeJS.ProcessEnv = {}, stdout?: StdioPipe): ChildProcess {
  const child = spawn(process.execPath, ['-e', TETHER, '--', ...command], {
    stdio: ['pipe', stdout ?? 'ignore', 'ignore'],
    env: { ...process.env, ...env },
    detached: true,
    windowsHide: true,
  });
  const exited = once(child, 'exit');
  defer(() => {
    child.stdin?.on('error', () => {}).end();
    return exited;
  });
  return child;
}

/** Runs `command` only if this process dies before the function that this gives is called. */
export function ifAbandoned(command: string[], env: NodeJS.ProcessEnv): () => void {
  const child = spawn(process.execPath, ['-e', WATCHDOG, '--', ...command], {
    stdio: ['pipe', 'ignore', 'ignore'],
    env,
    detached: true,
    windowsHide: true,
  });
  return () => void child.stdin.end('\n');
}
