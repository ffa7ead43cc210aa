// Which tabs last changed a site or a draft, and when. A server can keep state that another tab does not show.
import * as z from 'zod';
import { LIMITS } from '../../../actions/limits.ts';
import { BoundedMap } from '../lib/bounded-map.ts';
import type { Stored, Stores } from '../platform/stores.ts';

const changeSchema = z.object({ tab: z.string(), at: z.number() });
type TabChange = z.infer<typeof changeSchema>;

const SUBJECTS_KEPT = 500;
/** One fill is many inputs. */
const SAVE_AFTER_MS = 200;

export class TabChanges {
  /** The latest, and the latest before it by another tab. */
  readonly #changes = new BoundedMap<string, TabChange[]>(SUBJECTS_KEPT);
  readonly #typed = new BoundedMap<string, string[]>(LIMITS.tabsPerAgent);
  readonly #written = new BoundedMap<string, string[]>(LIMITS.tabsPerAgent);
  readonly #stored: Stored<[string, TabChange[]][]>;
  #saving: ReturnType<typeof setTimeout> | undefined;

  constructor(stores: Stores) {
    this.#stored = stores.session('tab-changes', z.array(z.tuple([z.string(), z.array(changeSchema)])));
  }

  async load(): Promise<void> {
    for (const [subject, changes] of (await this.#stored.load()) ?? []) this.#changes.set(subject, changes);
  }

  note(subject: string, tab: string): void {
    const other = this.lastElsewhere(subject, tab);
    this.#changes.delete(subject);
    this.#changes.set(subject, [{ tab, at: Date.now() }, ...(other ? [other] : [])]);
    this.#saving ??= setTimeout(() => {
      this.#saving = undefined;
      void this.#stored.save([...this.#changes]);
    }, SAVE_AFTER_MS);
  }

  /** A later page of a wizard may carry these in hidden fields. */
  noteTyped(tab: string, values: unknown[]): void {
    const texts = values.filter(
      (value): value is string => typeof value === 'string' && value.length <= LIMITS.phraseChars,
    );
    const all = [...new Set([...this.typedIn(tab), ...texts])].slice(-LIMITS.fields);
    this.#typed.delete(tab);
    this.#typed.set(tab, all);
    this.noteWritten(tab, values);
  }

  typedIn(tab: string): string[] {
    return this.#typed.get(tab) ?? [];
  }

  /** The latest texts that an agent gave, of any length, for a seal that abridges the rest. */
  noteWritten(tab: string, values: unknown[]): void {
    const all = [...this.writtenIn(tab), ...values.filter((value) => typeof value === 'string')];
    let room = LIMITS.valueChars;
    const isPastRoom = ({ length }: string): boolean => {
      room -= length + 1;
      return room < -1;
    };
    this.#written.delete(tab);
    this.#written.set(tab, all.slice(all.findLastIndex(isPastRoom) + 1));
  }

  writtenIn(tab: string): string[] {
    return this.#written.get(tab) ?? [];
  }

  lastElsewhere(subject: string, tab: string): TabChange | undefined {
    return this.#changes.get(subject)?.find((change) => change.tab !== tab);
  }
}
