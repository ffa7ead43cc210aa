// Whose tab is whose.
import { LIMITS } from '../actions/limits.ts';

/** A shared tab that no agent has used yet has no owner, and goes to the first that does. */
export function mayUseTab(agent: string, { owner }: { owner: string | null }): boolean {
  return owner === agent || owner === null;
}

export function mayHoldAnother(agent: string, held: readonly { owner: string | null }[]): boolean {
  return held.filter(({ owner }) => owner === agent).length < LIMITS.tabsPerAgent;
}

/** A tab that an agent's tab opens is the agent's too, unless the click may have been the owner's own. */
export function isAgentsPopup(opener: { isActing: boolean; isInFront: boolean; shared: boolean }): boolean {
  return opener.isActing || !(opener.isInFront || opener.shared);
}
