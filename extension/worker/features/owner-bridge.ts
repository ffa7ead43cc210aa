// The bridge, for something that the owner starts.
import type { Connection } from '../state/bridge.ts';
import type { State } from '../state/state.ts';

export function whyAway({ bridge }: State): string {
  return bridge.status.state === 'unpaired'
    ? 'This browser is not paired. Run `postern pair` first.'
    : 'The bridge is away. Start your assistant, or run `postern serve`.';
}

/** Throws if it is away or Postern is off: nothing is queued. */
export function bridgeForOwner(state: State): Connection['remote'] {
  const { connection } = state.bridge;
  if (!connection) throw new Error(whyAway(state));
  if (!state.policy.isEnabled) throw new Error('Postern is switched off. Turn it on in the popup.');
  return connection.remote;
}
