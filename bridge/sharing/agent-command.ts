import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { PosternError } from '../../actions/errors.ts';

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
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new PosternError('invalid_request', `${fileIn(folder)} is damaged or from a newer Postern.`, {
      next: 'Run `postern copilot use -- COMMAND` again.',
    });
  }
}

export function writeAgentCommand(folder: string, chosen: AgentCommand): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const draft = `${fileIn(folder)}.${process.pid}`;
  writeFileSync(draft, JSON.stringify({ format: 1, ...chosen }), { mode: 0o600 });
  renameSync(draft, fileIn(folder));
}

export function forgetAgentCommand(folder: string): void {
  rmSync(fileIn(folder), { force: true });
}
