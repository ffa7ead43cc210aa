// Whose file is whose, and who may read one.
import type { FileSource } from '../actions/files.ts';
import type { Policy } from '../actions/policy.ts';
import { type Decision, decide } from './decide.ts';

/** A file that the owner gave on a card is that card's agent's. One staged from the command line has no agent. */
export function mayUseFile(agent: string, file: { agent?: string }): boolean {
  return file.agent === undefined || file.agent === agent;
}

/**
 * Some browser must have the switch on and, for a download, still allow the site that it came from. Returns undefined
 * if there is no browser to go by.
 */
export function decideReading(
  policies: readonly Policy[],
  agent: string,
  source: FileSource | undefined,
  now: number,
): Decision | undefined {
  const request = { effect: source ? 'observe' : 'none', agent, origin: source?.site ?? '', readsFile: true } as const;
  const decisions = policies.map((policy) => decide(policy, request, now));
  return decisions.find(({ verdict }) => verdict === 'allow') ?? decisions[0];
}
