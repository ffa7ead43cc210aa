// What loading an address does on a site with a profile. A GET can delete, so whatever the profile does not list asks.
import type { Site } from '../actions/policy.ts';
import type { AddressRule, SiteProfile } from '../actions/profile.ts';

export type AddressClass = 'showing' | 'composing' | 'unknown';

/** Of a profile. `addresses` is absent from one that was written before the key existed. */
export type AddressHooks = Pick<SiteProfile, 'addresses' | 'open'>;

function isWholly(pattern: string, text: string): boolean {
  return new RegExp(`^(?:${pattern})$`, 'u').test(text);
}

function fits({ path = '/', query = {}, fragment = '.*' }: AddressRule, url: URL): boolean {
  const { pathname, searchParams, hash } = url;
  const names = [...searchParams.keys()];
  // Servers differ on which of two values counts, and some also split at a semicolon.
  if (new Set(names).size < names.length || /;[^&]*=/.test(url.search)) return false;
  return (
    names.every((name) => Object.hasOwn(query, name)) &&
    Object.entries(query).every(([name, value]) => isWholly(value, searchParams.get(name) ?? '')) &&
    isWholly(path, pathname) &&
    isWholly(fragment, hash.slice(1))
  );
}

function opensComposer({ open = {} }: AddressHooks, url: URL): boolean {
  const { message: _, ...openers } = open;
  return Object.values(openers).some(({ go }) => go !== undefined && new URL(go, url).href === url.href);
}

/** Without a profile, or under one that lists no addresses, every address counts as showing. */
export function classOfAddress(profile: AddressHooks | undefined, url: URL): AddressClass {
  if (!profile?.addresses) return 'showing';
  const { showing, composing = [] } = profile.addresses;
  if (composing.some((rule) => fits(rule, url)) || opensComposer(profile, url)) return 'composing';
  return showing.some((rule) => fits(rule, url)) ? 'showing' : 'unknown';
}

/**
 * The profile that judges an address. `bound` is the site's. Until a page of the site has been seen it has none, and the
 * address itself may say whose it is, unless its path `isOtherSoftware`. A replacement that lists no addresses keeps those of the built-in after it.
 */
export function profileOfAddress(
  profiles: readonly SiteProfile[],
  bound: string | undefined,
  url: URL,
  isOtherSoftware = false,
): SiteProfile | undefined {
  const isMarked = (marks: string): boolean =>
    !isOtherSoftware && [...url.searchParams.keys()].some((name) => isWholly(marks, name));
  const id =
    bound ??
    (
      profiles.find(({ origins }) => origins.includes(url.origin)) ??
      profiles.find(
        ({ addresses: { recognise, neverAt } = {} }) =>
          recognise !== undefined && isMarked(recognise) && !(neverAt && isWholly(neverAt, url.pathname)),
      )
    )?.id;
  return profiles.find((profile) => profile.id === id && profile.addresses);
}

/**
 * Whether a redirect from another site to this one is judged like an address that the agent gave. Not on the sites that are
 * allowed from the start, whose sign-in arrives by redirects that no profile lists.
 */
export function guardsRedirects(profiles: readonly SiteProfile[], { origin, profile }: Site): boolean {
  // A site with no profile may be one that has not been recognised yet.
  const mayBeListed = !profile || profileOfAddress(profiles, profile, new URL(origin)) !== undefined;
  return mayBeListed && profile !== 'gmail' && profile !== 'slack';
}
