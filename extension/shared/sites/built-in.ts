import type { SiteProfile } from '../../../actions/profile.ts';
import { gmail } from './gmail.ts';
import { practice } from './practice.ts';
import { roundcube } from './roundcube.ts';
import { slack } from './slack.ts';

export const BUILT_IN_PROFILES: readonly SiteProfile[] = [gmail, slack, roundcube, practice];

export function isBuiltIn(id: string): boolean {
  return BUILT_IN_PROFILES.some((profile) => profile.id === id);
}
