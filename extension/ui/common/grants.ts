// What a site's mode means while an hour grant runs.
import type { HourGrant, Site } from '../../../actions/policy.ts';
import { MODES } from './settings.tsx';
import { counted } from './words.ts';

export function liveGrants(grants: readonly HourGrant[], { origin, mode }: Site, now: number): HourGrant[] {
  return grants.filter((grant) => (mode === 'ask' || mode === 'guard') && grant.origin === origin && now < grant.until);
}

export function meaningOf({ mode, profile }: Site, live: readonly HourGrant[]): string {
  if (live.length === 0 && mode === 'guard' && profile)
    return 'This site has a profile, so changes ask as under "Ask".';
  if (live.length === 0) return MODES[mode].meaning;
  return `Allowed for 1 hour: ${counted(live.length, 'agent')} can type and click here without asking.`;
}
