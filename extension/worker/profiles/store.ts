import type { SiteProfile } from '../../../actions/profile.ts';
import { BUILT_IN_PROFILES } from '../../sites/built-in.ts';

export async function loadProfiles(): Promise<void> {}

export function allProfiles(): readonly SiteProfile[] {
  return BUILT_IN_PROFILES;
}

export function profileById(id: string): SiteProfile | undefined {
  return allProfiles().find((profile) => profile.id === id);
}
