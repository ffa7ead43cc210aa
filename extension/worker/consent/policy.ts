import * as z from 'zod';
import { shortName } from '../../../actions/action.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { type Policy, policySchema, type Site, type Switches } from '../../../actions/policy.ts';
import { allowedSite } from '../../../authz/decide.ts';
import { Signal } from '../signal.ts';
import { lasting } from '../storage.ts';

const settingsSchema = z.object({ name: shortName, paused: z.boolean(), policy: policySchema });
type Settings = z.infer<typeof settingsSchema>;

const FIRST_SETTINGS: Settings = {
  name: 'Chrome',
  paused: false,
  policy: {
    switches: { enabled: true, pageControl: true, sending: false },
    sites: [
      { origin: 'https://mail.google.com', mode: 'ask', profile: 'gmail' },
      { origin: 'https://app.slack.com', mode: 'ask', profile: 'slack' },
    ],
    grants: [],
  },
};

const stored = lasting('settings', settingsSchema);
const unexamined = new Map<string, number>();

// Until the stored settings have loaded, nothing is allowed.
let settings: Settings = {
  ...FIRST_SETTINGS,
  policy: { switches: { enabled: false, pageControl: false, sending: false }, sites: [], grants: [] },
};

/** The policy or the browser's name has changed. */
export const policyChanged = new Signal();

export async function loadPolicy(): Promise<void> {
  settings = (await stored.load()) ?? FIRST_SETTINGS;
}

export function currentSettings(): Readonly<Settings> {
  return settings;
}

export function currentPolicy(): Policy {
  return settings.policy;
}

export function siteAt(origin: string): Site | undefined {
  return allowedSite(settings.policy, origin, Date.now());
}

/** Takes effect at once; the promise is for the write to disk. */
function update(change: Partial<Settings>): Promise<void> {
  settings = { ...settings, ...change };
  policyChanged.emit();
  return stored.save(settings);
}

export function updatePolicy(change: Partial<Policy>): Promise<void> {
  return update({ policy: { ...settings.policy, ...change } });
}

export function updateSite(origin: string, change: Partial<Site>): Promise<void> {
  const sites = settings.policy.sites.map((site) => (site.origin === origin ? { ...site, ...change } : site));
  return updatePolicy({ sites });
}

export function setSwitch(
  name: keyof Switches,
  on: boolean,
  paused = settings.paused && name !== 'enabled',
): Promise<void> {
  return update({ paused, policy: { ...settings.policy, switches: { ...settings.policy.switches, [name]: on } } });
}

export function pause(): Promise<void> {
  return setSwitch('enabled', false, true);
}

export function renameBrowser(name: string): Promise<void> {
  return update({ name });
}

/**
 * The owner allowed this site from its own tab, but left before it could be recognised. The next look at it, if it
 * comes soon, stands in for that moment.
 */
export function deferRecognition(origin: string): void {
  unexamined.set(origin, Date.now() + LIMITS.answerMs);
}

/** The look that was put off has been taken, and recognised nothing. */
export function noteUnrecognised(origin: string): void {
  unexamined.delete(origin);
}

/** Binds a profile to an allowed origin, or unbinds it. */
export function bindProfile(
  origin: string,
  profile: string | undefined,
  { gateOnly }: { gateOnly: boolean },
): Promise<void> {
  const onTime = Date.now() < (unexamined.get(origin) ?? 0);
  unexamined.delete(origin);
  return updateSite(origin, { profile, gateOnly: (gateOnly && !onTime) || undefined });
}
