// Whose tab is whose.
import { PosternError } from '../actions/errors.ts';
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

/** How a tab that nobody holds came to be in Postern's group. */
export interface Arrival {
  /** Chrome opens, duplicates and restores tabs straight into a group. */
  isNew: boolean;
  /** Chrome moves both halves of a split view when either is moved. */
  isSplit: boolean;
  /** A group that goes to another window takes all of its tabs in again there. */
  cameWithGroup: boolean;
}

/** Only the owner's drag of that very tab shares it. */
export function isSharedByDrag({ isNew, isSplit, cameWithGroup }: Arrival): boolean {
  return !isNew && !isSplit && !cameWithGroup;
}

/** The same words whether the tab is gone, never was, or is another agent's. */
export function tabNotFound(tab: string): PosternError {
  return new PosternError('tab_not_found', `${tab} is not one of your tabs. It may have been closed or taken back.`);
}

export function originNotAllowed(tab: string, origin: string): PosternError {
  return new PosternError('site_not_allowed', `The tab is at ${origin}, which the owner has not allowed.`, {
    next: 'If this is a sign-in page, call `handoff`. Otherwise `navigate` away, or `open` the site to ask for it.',
    details: { tab, origin },
  });
}
