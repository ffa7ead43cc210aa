// Whose file is whose, and who may read one.
import type { FileSource } from '../actions/files.ts';
import type { Policy } from '../actions/policy.ts';
import { type Decision, decide } from './decide.ts';

/** A file that the owner gave on a card is that card's agent's. One staged from the command line has no agent. */
export function mayUseFile(agent: string, file: { agent?: string }): boolean {
  return file.agent === undefined || file.agent === agent;
}

/** The switch must be on and, for a download, the site that it came from must still be allowed. */
export function decideReading(policy: Policy, agent: string, source: FileSource | undefined, now: number): Decision {
  const request = { effect: source ? 'observe' : 'none', agent, origin: source?.site ?? '', readsFile: true } as const;
  return decide(policy, request, now);
}
