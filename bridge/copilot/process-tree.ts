// Starts a program so that whatever it starts can be ended with it.
import { type ChildProcess, type ChildProcessWithoutNullStreams, spawnSync } from 'node:child_process';
import { win32 } from 'node:path';
import spawn from 'cross-spawn';

/** npm installs a command on Windows as a `.cmd` file, which needs `cmd.exe` and its quoting. cross-spawn adds both. */
export function spawnTree(
  program: string,
  args: string[],
  options: { cwd: string; env: NodeJS.ProcessEnv },
): ChildProcessWithoutNullStreams {
  const detached = process.platform !== 'win32';
  return spawn(program, args, { ...options, detached, windowsHide: true }) as ChildProcessWithoutNullStreams;
}

export function signalTree({ pid, exitCode, signalCode }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    // There are no process groups, and the ID of a process that has ended may be another's by now.
    if (exitCode !== null || signalCode !== null) return;
    const taskkill = win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    spawnSync(taskkill, ['/pid', String(pid), '/T', '/F'], { windowsHide: true });
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // It has gone already.
  }
}
