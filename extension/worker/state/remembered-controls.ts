// The controls that the owner always allows, and those that one allowed click has shown to write nothing.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import * as z from 'zod';
import { LIMITS } from '../../../actions/limits.ts';
import { BoundedMap } from '../lib/bounded-map.ts';
import { Emitter } from '../lib/emitter.ts';
import type { Stored, Stores } from '../platform/stores.ts';

const controlSchema = z.object({ id: z.string(), origin: z.string(), label: z.string() });
type RememberedControl = z.infer<typeof controlSchema>;

const MOST_CONTROLS = 500;

/** A control's key can hold an address with a token, so only its hash is kept. */
export function controlId(origin: string, key: string): string {
  return bytesToHex(sha256(utf8ToBytes(`${origin}\n${key}`)));
}

export class RememberedControls {
  readonly changed = new Emitter();
  /** By ID: whether the latest allowed click has written nothing so far. */
  readonly trials = new BoundedMap<string, boolean>(MOST_CONTROLS);
  all: readonly RememberedControl[] = [];
  readonly #stored: Stored<RememberedControl[]>;

  /** The kinds of request that the owner has marked as look-ups are kept in the same way. */
  constructor(stores: Stores, key: 'remembered-controls' | 'look-ups' = 'remembered-controls') {
    this.#stored = stores.lasting(key, z.array(controlSchema));
  }

  async load(): Promise<void> {
    this.all = (await this.#stored.load()) ?? [];
  }

  has(id: string): boolean {
    return this.all.some((control) => control.id === id);
  }

  /** Past the limit, the oldest asks again. */
  add({ id, origin, label }: RememberedControl): Promise<void> {
    const control = { id, origin, label: label.slice(0, LIMITS.nameChars).toWellFormed() };
    return this.#set([...this.all.filter((each) => each.id !== id), control].slice(-MOST_CONTROLS));
  }

  async forget(which: (control: RememberedControl) => boolean): Promise<void> {
    const forgotten = this.all.filter(which);
    for (const { id } of forgotten) this.trials.set(id, false);
    if (forgotten.length > 0) await this.#set(this.all.filter((control) => !forgotten.includes(control)));
  }

  #set(all: RememberedControl[]): Promise<void> {
    this.all = all;
    this.changed.emit();
    return this.#stored.save(all);
  }
}
