// "Always allow this control" must never become a standing grant to send.

/** What the page says around a control that its site's profile does not know. Each is asked only if it matters. */
export interface Surroundings {
  /** It is in a composer or a form for writing, a dialog, or a message. */
  isOffLimits(): boolean;
  hasDraft(): boolean;
  profileFits(): boolean;
}

/** Whether a click may be remembered, and whether one that is remembered counts now. */
export function mayRemember({ isOffLimits, hasDraft, profileFits }: Surroundings): boolean {
  return !isOffLimits() && !hasDraft() && profileFits();
}

export function isWrite(method: string): boolean {
  return !['GET', 'HEAD', 'OPTIONS'].includes(method);
}
