import { LIMITS } from '../../../actions/limits.ts';
import { isAllowable } from '../../../authz/origins.ts';
import { bridgeOrigins } from '../bridge-origins.ts';
import { viewChanged } from '../owner/changed.ts';
import type { SitesCard } from '../owner/view.ts';
import { currentPolicy, siteAt } from './policy.ts';

const requested = new Map<string, { agents: Set<string>; at: number }>();

/** Leaves the owner a request to allow a site. A full card takes no more, so that no agent can push a site off it. */
export function requestSite(agent: string, origin: string): void {
  if (!currentPolicy().switches.enabled || siteAt(origin) || !isAllowable(origin, bridgeOrigins())) return;
  if (!requested.has(origin) && requested.size >= LIMITS.requestedSites) return;
  const request = requested.get(origin) ?? { agents: new Set(), at: Date.now() };
  request.agents.add(agent);
  requested.set(origin, request);
  viewChanged.emit();
}

export function dropSiteRequests(origins: string[]): void {
  for (const origin of origins) requested.delete(origin);
  viewChanged.emit();
}

export function sitesCards(): SitesCard[] {
  const [first] = requested.values();
  if (!first) return [];
  const sites = [...requested].map(([origin, { agents }]) => ({ origin, agents: [...agents] }));
  return [{ kind: 'sites', id: 'sites', at: first.at, sites }];
}
