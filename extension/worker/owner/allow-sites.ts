// Allows sites once the owner has pressed both Postern's button and Chrome's, and ends what has lapsed.
import * as z from 'zod';
import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { type Site, siteSchema } from '../../../actions/policy.ts';
import { isAllowable, originOf } from '../../../authz/origins.ts';
import { hostPattern } from '../../shared/ui-protocol.ts';
import { pruneSites } from '../core/revoke-sites.ts';
import { recogniseTab } from '../core/site-profile.ts';
import type { State } from '../state/state.ts';

const LAPSE_ALARM = 'lapse';
/** How long a click on "Allow" waits for the answer to Chrome's own prompt. */
const PROMPT_MS = 5 * 60_000;

const pendingSchema = z.object({
  origins: z.array(z.string()),
  hour: z.boolean(),
  chromeId: z.number().optional(),
  /** The settings of a site whose removal is being undone. */
  restored: siteSchema.optional(),
  until: z.number(),
});
type PendingSites = z.infer<typeof pendingSchema>;

async function recognise(state: State, origin: string, chromeId?: number): Promise<void> {
  const { policy, profiles } = state;
  const byOrigin = profiles.all().find(({ origins }) => origins.includes(origin));
  if (byOrigin) return policy.bindProfile(origin, byOrigin.id, { isLate: false });
  const open = (await chrome.tabs.query({ url: hostPattern(origin) })).filter(
    ({ url = '' }) => originOf(url) === origin,
  );
  const tab = open.find(({ id }) => id === chromeId) ?? open[0];
  const profile = tab?.id === undefined ? null : await recogniseTab(state, tab.id).catch(() => null);
  if (profile) await policy.bindProfile(origin, profile.id, { isLate: false });
  else if (profile === null && chromeId !== undefined) policy.deferRecognition(origin);
}

async function addSites(state: State, { origins, hour, chromeId, restored }: PendingSites): Promise<void> {
  const { policy, bridge, siteRequests } = state;
  const terms: Partial<Site> = hour ? { mode: 'read', until: Date.now() + LIMITS.grantMs } : { until: undefined };
  const added = origins.map((origin): Site => restored ?? { origin, mode: 'ask', ...policy.siteAt(origin), ...terms });
  const others = policy.current.sites.filter((site) => !origins.includes(site.origin));
  const decision = hour ? 'allow: read for 1 hour' : 'allow: owner';
  for (const site of origins) bridge.record({ action: 'allow_site', site, decision });
  siteRequests.drop(origins);
  const stored = policy.update({ sites: [...others, ...added] });
  await Promise.all([stored, ...origins.map((origin) => restored ?? recognise(state, origin, chromeId))]);
}

/** Returns the handler of the owner's click. Its sites are allowed once Chrome's permission is there too. */
export function createAllowSites(state: State): (wanted: Omit<PendingSites, 'until'>) => Promise<void> {
  const stored = state.browser.stores.session('sites-to-allow', pendingSchema.nullable());
  let pending: PendingSites | null | undefined;
  const ready = Promise.all([stored.load(), state.ready]).then(([loaded]) => {
    pending ??= loaded;
  });

  async function allowIfPermitted(): Promise<void> {
    const sites = pending;
    if (!sites || Date.now() > sites.until) return;
    if (!(await state.browser.permits(...sites.origins)) || pending !== sites) return;
    pending = null;
    await Promise.all([addSites(state, sites), stored.save(null)]);
  }
  chrome.permissions.onAdded.addListener(() => ready.then(allowIfPermitted));

  return async (wanted) => {
    await ready;
    const refused = wanted.origins.find((origin) => !isAllowable(origin, state.bridge.origins));
    if (refused)
      throw new PosternError(
        'site_not_allowed',
        `${refused} cannot be allowed: only HTTPS sites and HTTP on loopback can.`,
      );
    pending = { ...wanted, until: Date.now() + PROMPT_MS };
    await Promise.all([stored.save(pending), allowIfPermitted()]);
  };
}

export function watchLapses(state: State): void {
  const prune = (): Promise<void> => state.ready.then(() => pruneSites(state));
  function schedule(): void {
    const { sites, grants } = state.policy.current;
    const when = Math.min(...[...sites, ...grants].map(({ until }) => until ?? Number.POSITIVE_INFINITY));
    if (Number.isFinite(when)) void chrome.alarms.create(LAPSE_ALARM, { when });
  }
  chrome.permissions.onRemoved.addListener(prune);
  chrome.alarms.onAlarm.addListener(({ name }) => name === LAPSE_ALARM && prune());
  state.policy.changed.on(schedule);
  void prune().then(schedule);
}
