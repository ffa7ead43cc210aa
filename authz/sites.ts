// What follows from a site's settings, where `decide` has no request to judge yet.
import type { Site } from '../actions/policy.ts';
import type { SiteProfile } from '../actions/profile.ts';

/** False only where every change is allowed, so that nothing need be gathered for a card. */
export function mayAskOwner(site: Site | undefined): boolean {
  return site?.mode !== 'act' || site.profile !== undefined;
}

/** False where the owner lets agents only look. A reading then selects no editor's text, and looks for no listeners. */
export function mayTakeInput(site: Site | undefined): boolean {
  return site !== undefined && site.mode !== 'read';
}

/** Drafting is free only under a profile that the owner saw named. */
export function isDraftAChange(site: Site | undefined): boolean {
  return site?.gateOnly === true;
}

/** A site once the imported profile with this ID has become `profile`, or has gone. */
export function siteAfterImport(site: Site, id: string, isBuiltIn: boolean, profile?: SiteProfile): Site {
  if (profile?.origins.includes(site.origin)) return { ...site, profile: id, gateOnly: undefined };
  if (site.profile !== id || isBuiltIn || profile?.recognise) return site;
  // The owner chose the mode while the gate stood.
  return { ...site, profile: undefined, gateOnly: undefined, mode: site.mode === 'read' ? 'read' : 'ask' };
}
