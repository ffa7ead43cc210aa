// The tabs that are under "Guard", what it has stopped, and what the owner has marked as look-ups.
import * as z from 'zod';
import type { LookUp } from '../../shared/view.ts';
import { BoundedMap } from '../lib/bounded-map.ts';
import { Emitter } from '../lib/emitter.ts';
import type { Stored, Stores } from '../platform/stores.ts';
import { RememberedControls } from './remembered-controls.ts';

/** What the rest of the worker knows of `core/tab-guard.ts`. */
export interface Guard {
  /** The guarded site that an agent last acted on in the tab. */
  readonly origin: string;
  /** The ways out of the tab that cannot be stopped, and that the owner has not marked. */
  readonly channels: LookUp[];
}

const MOST_OFFERED = 500;
const MOST_LISTED = 100;

export class Guards {
  readonly changed = new Emitter();
  readonly lookUps: RememberedControls;
  /** By ID: all that a card or the popup may offer to mark. */
  readonly offered = new BoundedMap<string, LookUp>(MOST_OFFERED);
  /** By ID: the writes that were stopped with no card. */
  readonly listed = new BoundedMap<string, LookUp>(MOST_LISTED);
  /** The tabs and sites that a stopped worker was guarding. */
  left: [chromeId: number, origin: string][] = [];
  /** By Chrome's ID, since a guard outlasts the agent's hold on its tab. */
  readonly #byTab = new Map<number, Guard>();
  readonly #stored: Stored<[number, string][]>;

  constructor(stores: Stores) {
    this.lookUps = new RememberedControls(stores, 'look-ups');
    this.lookUps.changed.on(() => this.changed.emit());
    this.#stored = stores.session('guarded-tabs', z.array(z.tuple([z.number(), z.string()])));
  }

  async load(): Promise<void> {
    [this.left = []] = await Promise.all([this.#stored.load(), this.lookUps.load()]);
  }

  all(): Guard[] {
    return [...this.#byTab.values()];
  }

  of(chromeId: number): Guard | undefined {
    return this.#byTab.get(chromeId);
  }

  /** Resolves once a worker that starts later would know of it. */
  set(chromeId: number, guard: Guard | undefined): Promise<void> {
    if (guard) this.#byTab.set(chromeId, guard);
    else this.#byTab.delete(chromeId);
    this.changed.emit();
    return this.#stored.save([...this.#byTab].map(([id, { origin }]) => [id, origin]));
  }

  list(stopped: LookUp): void {
    if (this.listed.has(stopped.id)) return;
    this.listed.set(stopped.id, stopped);
    this.changed.emit();
  }
}
