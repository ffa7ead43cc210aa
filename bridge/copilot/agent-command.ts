import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { PosternError } from '../../actions/errors.ts';
import { hasCode, prepareFolder, writeWhole } from '../state-files.ts';
import { statePaths } from '../state-folder.ts';

/** The bridge may have been started by an app with a bare `PATH`, so the owner's shell's is kept with the command. */
const agentCommandSchema = z.strictObject({
  format: z.literal(1),
  command: z.tuple([z.string().min(1)], z.string()),
  cwd: z.string(),
  path: z.string(),
});
export type AgentCommand = Omit<z.infer<typeof agentCommandSchema>, 'format'>;

const fileIn = (folder: string): string => join(folder, 'copilot.json');

/** The agent that the owner chose, if any. It is set through the state folder alone, never over the channel. */
export function readAgentCommand(folder: string): AgentCommand | undefined {
  try {
    return agentCommandSchema.parse(JSON.parse(readFileSync(fileIn(folder), 'utf8')));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw new PosternError('invalid_request', `${fileIn(folder)} is damaged or from a newer Postern.`, {
      next: 'Run `postern copilot use -- COMMAND` again.',
    });
  }
}

export function writeAgentCommand(folder: string, chosen: AgentCommand): void {
  prepareFolder(statePaths(folder));
  writeWhole(fileIn(folder), JSON.stringify({ format: 1, ...chosen }));
}

export function forgetAgentCommand(folder: string): void {
  rmSync(fileIn(folder), { force: true });
}

/** The program's name alone, since its arguments may hold a key. */
export function programOf({ command: [program] }: AgentCommand): string {
  return basename(program);
}
