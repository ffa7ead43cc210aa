// A profile's hooks by name, with their fallbacks. Which of them a page answers to is for `page/profile/fit.ts`.
import type { SiteProfile, ValueHook } from '../../../actions/profile.ts';

export type Finder = string | ValueHook;

const FALLS_BACK =
  /^(account|open\..+|composer\..+|acknowledgement\.(selector|row|text|sender|key|channel)|controls\.received)$/;
const NEVER = /^composer\.(id|recipientMarks|unread|reply|body\.refuse.*)$/;

/** A list of controls needs none, and a guard must hold whatever else matches: those take more selectors instead. */
export function takesFallbacks(name: string): boolean {
  return FALLS_BACK.test(name) && !NEVER.test(name);
}

function keysOf(name: string): string[] {
  return name.match(/[^.[\]]+/g) ?? [];
}

export function hookAt(profile: SiteProfile, name: string): Finder | undefined {
  return keysOf(name).reduce<unknown>((part, key) => Object(part)[key], profile) as Finder | undefined;
}

/** The hook, then its fallbacks. Empty if the profile has no such hook. */
export function alternativesOf<Kind extends Finder = string>(profile: SiteProfile, name: string): Kind[] {
  const own = hookAt(profile, name);
  return own === undefined ? [] : ([own, ...(profile.fallbacks?.[name] ?? [])] as Kind[]);
}

function replaced(part: unknown, [key, ...rest]: string[], finder: Finder | undefined): unknown {
  if (key === undefined) return finder;
  const inner = replaced(Object(part)[key], rest, finder);
  return Array.isArray(part) ? part.with(Number(key), inner) : { ...Object(part), [key]: inner };
}

export function withHook(profile: SiteProfile, name: string, finder: Finder | undefined): SiteProfile {
  return replaced(profile, keysOf(name), finder) as SiteProfile;
}

const widest = new WeakMap<SiteProfile, SiteProfile>();

/** Each selector also matches what its fallbacks do. For asking what an element may be, and not which one is meant. */
export function widened(profile: SiteProfile): SiteProfile {
  const wide =
    widest.get(profile) ??
    Object.keys(profile.fallbacks ?? {}).reduce((sofar, name) => {
      const all = alternativesOf<Finder>(profile, name);
      return all.length > 0 && all.every((each) => typeof each === 'string')
        ? withHook(sofar, name, all.join(', '))
        : sofar;
    }, profile);
  widest.set(profile, wide);
  return wide;
}
