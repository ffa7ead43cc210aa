import type { SiteProfile } from '../../../actions/profile.ts';

/** The key that sends, in a chat that has no button for it. */
export function sendKeyOf({ composer }: SiteProfile): 'Enter' | undefined {
  return composer.send === 'Enter' ? 'Enter' : undefined;
}
