// Takes sites and grants away.
import type { State } from '../state/state.ts';

export async function removeSite({ policy, bridge, browser }: State, origin: string, why: string): Promise<void> {
  const { sites, grants } = policy.current;
  const rest = sites.filter((site) => site.origin !== origin);
  if (rest.length === sites.length) return;
  bridge.record({ action: 'remove_site', site: origin, decision: `deny: ${why}` });
  await policy.update({ sites: rest, grants: grants.filter((grant) => grant.origin !== origin) });
  // A pattern without a port covers every port, so another site on the same host may rest on it.
  const { hostname, port } = new URL(origin);
  if (port || !rest.some((site) => new URL(site.origin).hostname === hostname)) await browser.dropPermission(origin);
}

/** Removes what has lapsed, and what the owner took away in Chrome's own settings. */
export async function pruneSites(state: State): Promise<void> {
  const { policy, browser } = state;
  const live = policy.current.grants.filter(({ until }) => Date.now() < until);
  if (live.length < policy.current.grants.length) await policy.update({ grants: live });
  for (const { origin } of policy.current.sites) {
    if (!(await browser.permits(origin))) await removeSite(state, origin, "Chrome's settings");
    else if (!policy.siteAt(origin)) await removeSite(state, origin, 'lapsed');
  }
}
