// The sites that agents have asked for, which the owner gets on one card.
import { LIMITS } from '../../../actions/limits.ts';
import { isAllowable } from '../../../authz/origins.ts';
import type { SitesCard } from '../../shared/view.ts';
import { Emitter } from '../lib/emitter.ts';
import type { Bridge } from './bridge.ts';
import type { PolicyStore } from './policy.ts';

export class SiteRequests {
  readonly changed = new Emitter();
  readonly #requested = new Map<string, { agents: Set<string>; at: number }>();

  constructor(
    private readonly policy: PolicyStore,
    private readonly bridge: Bridge,
  ) {}

  /** A full card takes no more, so that no agent can push a site off it. */
  add(agent: string, origin: string): void {
    if (!this.policy.isEnabled || this.policy.siteAt(origin) || !isAllowable(origin, this.bridge.origins)) return;
    if (!this.#requested.has(origin) && this.#requested.size >= LIMITS.requestedSites) return;
    const request = this.#requested.get(origin) ?? { agents: new Set(), at: Date.now() };
    request.agents.add(agent);
    this.#requested.set(origin, request);
    this.changed.emit();
  }

  drop(origins: string[]): void {
    for (const origin of origins) this.#requested.delete(origin);
    this.changed.emit();
  }

  dropAgent(agent: string): void {
    for (const [origin, { agents }] of this.#requested)
      if (agents.delete(agent) && agents.size === 0) this.#requested.delete(origin);
    this.changed.emit();
  }

  cards(): SitesCard[] {
    const [first] = this.#requested.values();
    const sites = [...this.#requested].map(([origin, { agents }]) => ({ origin, agents: [...agents] }));
    return first ? [{ kind: 'sites', id: 'sites', at: first.at, sites }] : [];
  }
}
