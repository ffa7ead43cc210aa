import { currentPolicy } from '../consent/policy.ts';
import { type Connection, currentConnection, linkStatus } from '../link/link.ts';

/** Why the bridge cannot be reached, for the owner. */
export function whyAway(): string {
  return linkStatus().state === 'unpaired'
    ? 'This browser is not paired. Run `postern pair` first.'
    : 'The bridge is away. Start your assistant, or run `postern serve`.';
}

/** The bridge, for something that the owner starts. Throws if it is away or Postern is off: nothing is queued. */
export function bridgeForOwner(): Connection['remote'] {
  const connection = currentConnection();
  if (!connection) throw new Error(whyAway());
  if (!currentPolicy().switches.enabled) throw new Error('Postern is switched off. Turn it on in the popup.');
  return connection.remote;
}
