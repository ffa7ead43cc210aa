import { realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { findProgram } from './programs.ts';
import { shellWord } from './text.ts';

// The build puts every chunk of the command in dist/cli, so these hold wherever this module lands.
export const CLI_ENTRY = fileURLToPath(new URL('main.js', import.meta.url));
export const BUILT_EXTENSION = fileURLToPath(new URL('../extension', import.meta.url));

function isSameFile(path: string | undefined, other: string): path is string {
  return path !== undefined && realpathSync(path) === realpathSync(other);
}

/** How the person at this terminal types `postern`. */
export function invocation(): string {
  return isSameFile(findProgram('postern'), CLI_ENTRY) ? 'postern' : `node ${shellWord(CLI_ENTRY)}`;
}

/**
 * What a client runs for `postern mcp`. Both paths are absolute, since a desktop client has no shell's PATH.
 * A link on PATH outlives a Node upgrade where its target does not, but fnm's links last only as long as one shell.
 */
export function mcpCommand(): { command: string; args: string[] } {
  const onPath = findProgram('node');
  const isLasting = isSameFile(onPath, process.execPath) && !onPath.includes('fnm_multishells');
  return { command: isLasting ? onPath : process.execPath, args: [CLI_ENTRY, 'mcp'] };
}
