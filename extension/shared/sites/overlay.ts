// What the owner taught a built-in profile. It can only add, so it outlives upgrades and unmarks no sending control.
import type { Fallbacks, SiteProfile } from '../../../actions/profile.ts';
import { hookAt } from './fallbacks.ts';

/** The newest come first, and older ones make room. */
export const KEPT_PER_HOOK = 3;

export function joinMends(newer: Fallbacks, older: Fallbacks): Fallbacks {
  const entries = Object.keys({ ...newer, ...older }).map((name) => {
    const all = [...(newer[name] ?? []), ...(older[name] ?? [])];
    return [name, [...new Map(all.map((finder) => [JSON.stringify(finder), finder])).values()].slice(0, KEPT_PER_HOOK)];
  });
  return Object.fromEntries(entries);
}

/** A mend of a hook that the profile no longer has is left out. */
export function mended(base: SiteProfile, mends: Fallbacks): SiteProfile {
  const known = Object.entries(mends).filter(([name]) => hookAt(base, name) !== undefined);
  const added = known.map(([name, finders]) => [name, [...(base.fallbacks?.[name] ?? []), ...finders]]);
  const openers = known.flatMap(([name, finders]) => (/^open\.\w+\.click/.test(name) ? (finders as string[]) : []));
  return {
    ...base,
    controls: { ...base.controls, browsing: [...base.controls.browsing, ...openers] },
    fallbacks: { ...base.fallbacks, ...Object.fromEntries(added) },
  };
}
