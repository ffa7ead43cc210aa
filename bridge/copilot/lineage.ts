// A copilot's agent may also start Postern from its own configuration, and pass it none of its environment. So the bridge
// leaves each binding in the state folder, and a client looks among its own ancestors for that agent.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, writeWhole } from '../state-files.ts';
import { statePaths } from '../state-folder.ts';

/** No bridge makes this one, so each of its calls is refused. */
const NO_BINDING = 'unknown';
const LISTING_MS = 10_000;
const WINDOWS_LISTING = 'Get-CimInstance Win32_Process | ForEach-Object { "$($_.ProcessId) $($_.ParentProcessId)" }';

interface Kin {
  parent: number;
  /** A process that has lost its parent is still in its agent's session, or at least its group. */
  leader?: number;
}

/** Marks all that descends from the agent's process as bound. Returns the function that removes the mark. */
export function markAgent(stateFolder: string, pid: number, token: string): () => void {
  const { bindings } = statePaths(stateFolder);
  mkdirSync(bindings, { recursive: true, mode: 0o700 });
  const path = join(bindings, `${process.pid}-${pid}`);
  writeWhole(path, token);
  return () => rmSync(path, { force: true });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, 'ESRCH');
  }
}

/** Each agent's mark, by its process ID. A bridge that crashed left its marks behind, and those IDs may be others' now. */
function marksIn(folder: string): Map<number, string> {
  const marks = new Map<number, string>();
  for (const name of readdirSync(folder)) {
    const [, bridge, agent] = /^(\d+)-(\d+)$/.exec(name) ?? [];
    if (!agent) continue;
    if (isRunning(Number(bridge))) marks.set(Number(agent), join(folder, name));
    else rmSync(join(folder, name), { force: true });
  }
  return marks;
}

function kinOnLinux(pid: number): Kin | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    // The program's name comes before these, in brackets, and may hold anything.
    const [, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return { parent: Number(parent), leader: Number(session) };
  } catch {
    return undefined;
  }
}

function processTable(): (pid: number) => Kin | undefined {
  if (process.platform === 'linux') return kinOnLinux;
  const [program, ...args] =
    process.platform === 'win32'
      ? ['powershell.exe', '-NoProfile', '-Command', WINDOWS_LISTING]
      : ['/bin/ps', '-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid='];
  const listing = execFileSync(program, args, { encoding: 'utf8', timeout: LISTING_MS, windowsHide: true });
  const rows = listing.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const table = new Map(rows.map(([pid, parent = 0, leader]) => [pid, { parent, leader }]));
  return (pid) => table.get(pid);
}

/** This process, its ancestors and their leaders, nearest first. */
function lineage(): number[] {
  const kinOf = processTable();
  const line = new Map<number, Kin | undefined>();
  for (let pid = process.pid; pid > 0 && !line.has(pid); pid = line.get(pid)?.parent ?? 0) line.set(pid, kinOf(pid));
  return [...line].flatMap(([pid, kin]) => [pid, kin?.leader ?? pid]);
}

/**
 * The binding that this process must show, or undefined if no copilot's agent started it. Where that cannot be told, it
 * is one that opens nothing.
 */
export function inheritedBinding(): string | undefined {
  if (process.env.POSTERN_BINDING) return process.env.POSTERN_BINDING;
  const { bindings, workspace } = statePaths();
  let marks: Map<number, string>;
  try {
    marks = marksIn(bindings);
  } catch {
    return undefined;
  }
  if (marks.size === 0) return undefined;
  try {
    const mark = lineage().flatMap((pid) => marks.get(pid) ?? [])[0];
    if (mark) return readFileSync(mark, 'utf8');
    // A server that another process started on the agent's behalf still runs in the session's folder.
    return process.cwd() === realpathSync(workspace) ? NO_BINDING : undefined;
  } catch {
    return NO_BINDING;
  }
}
