// All that the owner has allowed, and the way to ask `authz/` about it.
import * as z from 'zod';
import { shortName } from '../../../actions/action.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { type Policy, policySchema, type Site, type Switches } from '../../../actions/policy.ts';
import { type AccessRequest, allowedSite, type Decision, decide, permit } from '../../../authz/decide.ts';
import { Emitter } from '../lib/emitter.ts';
import type { Stored, Stores } from '../platform/stores.ts';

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

const NOTHING_ALLOWED: Policy = {
  switches: { enabled: false, pageControl: false, sending: false },
  sites: [],
  grants: [],
};

export class PolicyStore {
  /** The policy or the browser's name has changed. */
  readonly changed = new Emitter();
  readonly #stored: Stored<Settings>;
  /** Until when the first look at a site stands in for the moment when the owner allowed it. */
  readonly #unexamined = new Map<string, number>();
  #settings: Settings = { ...FIRST_SETTINGS, policy: NOTHING_ALLOWED };

  constructor(stores: Stores) {
    this.#stored = stores.lasting('settings', settingsSchema);
  }

  async load(): Promise<void> {
    this.#settings = (await this.#stored.load()) ?? FIRST_SETTINGS;
  }

  get settings(): Readonly<Settings> {
    return this.#settings;
  }

  get current(): Policy {
    return this.#settings.policy;
  }

  get isEnabled(): boolean {
    return this.decide({ effect: 'none', agent: '', origin: '' }).verdict === 'allow';
  }

  readonly siteAt = (origin: string): Site | undefined => allowedSite(this.current, origin, Date.now());

  decide(request: AccessRequest): Decision {
    return decide(this.current, request, Date.now());
  }

  /** Throws a refusal, and returns any other decision. */
  permit(request: AccessRequest): ReturnType<typeof permit> {
    return permit(this.current, request, Date.now());
  }

  /** Takes effect at once; the promise is for the write to disk. */
  update(change: Partial<Policy>, settings: Partial<Omit<Settings, 'policy'>> = {}): Promise<void> {
    this.#settings = { ...this.#settings, ...settings, policy: { ...this.current, ...change } };
    this.changed.emit();
    return this.#stored.save(this.#settings);
  }

  updateSite(origin: string, change: Partial<Site>): Promise<void> {
    return this.update({
      sites: this.current.sites.map((site) => (site.origin === origin ? { ...site, ...change } : site)),
    });
  }

  setSwitch(name: keyof Switches, on: boolean, paused = this.#settings.paused && name !== 'enabled'): Promise<void> {
    return this.update({ switches: { ...this.current.switches, [name]: on } }, { paused });
  }

  pause(): Promise<void> {
    return this.setSwitch('enabled', false, true);
  }

  /** The owner allowed this site from its own tab, but left before it could be recognised. */
  deferRecognition(origin: string): void {
    this.#unexamined.set(origin, Date.now() + LIMITS.answerMs);
  }

  /** Binds the profile that a look at the site found, if any. One that is found late adds the gate and no freedom. */
  async bindProfile(origin: string, profile: string | undefined, { isLate }: { isLate: boolean }): Promise<void> {
    const isOnTime = !isLate || Date.now() < (this.#unexamined.get(origin) ?? 0);
    this.#unexamined.delete(origin);
    if (profile) await this.updateSite(origin, { profile, gateOnly: !isOnTime || undefined });
  }
}
