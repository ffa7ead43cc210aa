import * as z from 'zod';
import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { Mode, Site } from '../../../actions/policy.ts';
import { isAllowable, isLoopback, originOf } from '../../../authz/origins.ts';
import { bridgeOrigins } from '../bridge-origins.ts';
import { hostPattern } from '../owner/protocol.ts';
import { record } from '../owner/record.ts';
import { allProfiles } from '../profiles/store.ts';
import { ready } from '../ready.ts';
import { recogniseTab } from '../sites/recognise.ts';
import { untilBrowserCloses } from '../storage.ts';
import {
  bindProfile,
  currentPolicy,
  deferRecognition,
  policyChanged,
  siteAt,
  updatePolicy,
  updateSite,
} from './policy.ts';
import { dropSiteRequests } from './site-requests.ts';

const LAPSE_ALARM = 'lapse';
/** How long a click on "Allow" waits for the answer to Chrome's own prompt. */
const PROMPT_MS = 5 * 60_000;

const wishSchema = z.object({
  origins: z.array(z.string()),
  hour: z.boolean(),
  chromeId: z.number().optional(),
  until: z.number(),
});
type Wish = z.infer<typeof wishSchema>;

const storedWish = untilBrowserCloses('sites-to-allow', wishSchema.nullable());
let wish: Wish | null = null;

export async function loadSiteWish(): Promise<void> {
  wish = (await storedWish.load()) ?? null;
}

export function chromePermits(origin: string): Promise<boolean> {
  return chrome.permissions.contains({ origins: [hostPattern(origin)] });
}

async function recognise(origin: string, chromeId?: number): Promise<void> {
  const byOrigin = allProfiles().find(({ origins }) => origins.includes(origin));
  if (byOrigin) return bindProfile(origin, byOrigin.id, { gateOnly: false });
  const open = (await chrome.tabs.query({ url: hostPattern(origin) })).filter(
    (tab) => originOf(tab.url ?? '') === origin,
  );
  const tab = open.find(({ id }) => id === chromeId) ?? open[0];
  const profile = tab?.id === undefined ? null : await recogniseTab(tab.id).catch(() => null);
  if (profile) await bindProfile(origin, profile, { gateOnly: false });
  else if (profile === null && chromeId !== undefined) deferRecognition(origin);
}

async function grantWish(): Promise<void> {
  const granting = wish;
  if (!granting || Date.now() > granting.until) return;
  const permitted = await chrome.permissions.contains({ origins: granting.origins.map(hostPattern) });
  if (!permitted || wish !== granting) return;
  wish = null;

  const { origins, hour, chromeId } = granting;
  const terms: Partial<Site> = hour ? { mode: 'read', until: Date.now() + LIMITS.grantMs } : { until: undefined };
  const added = origins.map((origin): Site => ({ origin, mode: 'ask', ...siteAt(origin), ...terms }));
  const others = currentPolicy().sites.filter((site) => !origins.includes(site.origin));
  for (const site of origins)
    record({ action: 'allow_site', site, decision: hour ? 'allow: read for 1 hour' : 'allow: owner' });
  dropSiteRequests(origins);
  await Promise.all([
    updatePolicy({ sites: [...others, ...added] }),
    storedWish.save(null),
    ...origins.map((origin) => recognise(origin, chromeId)),
  ]);
}

/** The owner's click. The sites are allowed once Chrome's permission is there too, which may be at once. */
export async function allowSites(wanted: Omit<Wish, 'until'>): Promise<void> {
  const refused = wanted.origins.find((origin) => !isAllowable(origin, bridgeOrigins()));
  if (refused)
    throw new PosternError(
      'site_not_allowed',
      `${refused} cannot be allowed: only HTTPS sites and HTTP on loopback can.`,
    );
  wish = { ...wanted, until: Date.now() + PROMPT_MS };
  await Promise.all([storedWish.save(wish), grantWish()]);
}

export async function removeSite(origin: string, why: string): Promise<void> {
  const { sites, grants } = currentPolicy();
  const rest = sites.filter((site) => site.origin !== origin);
  if (rest.length === sites.length) return;
  record({ action: 'remove_site', site: origin, decision: `deny: ${why}` });
  await updatePolicy({ sites: rest, grants: grants.filter((grant) => grant.origin !== origin) });
  // A pattern without a port covers every port, so another site on the same host may rest on it.
  const { hostname, port } = new URL(origin);
  if (!port && rest.some((site) => new URL(site.origin).hostname === hostname)) return;
  // Chrome refuses to remove the built-in sites' permissions.
  await chrome.permissions.remove({ origins: [hostPattern(origin)] }).catch(() => undefined);
}

/** Choosing a mode is a fresh start: hour grants on the site end. */
export async function setMode(origin: string, mode: Mode): Promise<void> {
  record({ action: 'set_mode', site: origin, decision: `mode ${mode}` });
  const grants = currentPolicy().grants.filter((grant) => grant.origin !== origin);
  await Promise.all([updatePolicy({ grants }), updateSite(origin, { mode })]);
}

export async function setDevelopment(origin: string, on: boolean): Promise<void> {
  if (!isLoopback(origin))
    throw new PosternError('invalid_request', 'Only a site on loopback can be a development site.');
  record({ action: 'set_development', site: origin, decision: on ? 'on' : 'off' });
  await updateSite(origin, { development: on });
}

/** Removes what has lapsed, and what the owner took away in Chrome's own settings. */
export async function pruneSites(): Promise<void> {
  const live = currentPolicy().grants.filter(({ until }) => Date.now() < until);
  if (live.length < currentPolicy().grants.length) await updatePolicy({ grants: live });
  for (const { origin } of currentPolicy().sites) {
    if (!(await chromePermits(origin))) await removeSite(origin, "Chrome's settings");
    else if (!siteAt(origin)) await removeSite(origin, 'lapsed');
  }
}

function scheduleLapse(): void {
  const { sites, grants } = currentPolicy();
  const when = Math.min(...[...sites, ...grants].map(({ until }) => until ?? Number.POSITIVE_INFINITY));
  if (Number.isFinite(when)) void chrome.alarms.create(LAPSE_ALARM, { when });
}

export function watchSites(): void {
  chrome.permissions.onAdded.addListener(() => void ready.then(grantWish));
  chrome.permissions.onRemoved.addListener(() => void ready.then(pruneSites));
  chrome.alarms.onAlarm.addListener(({ name }) => {
    if (name === LAPSE_ALARM) void ready.then(pruneSites);
  });
  policyChanged.on(scheduleLapse);
  void ready.then(pruneSites).then(scheduleLapse);
}
