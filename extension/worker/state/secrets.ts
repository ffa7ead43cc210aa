// A document masks its own secrets in its own text. Titles, addresses and dialogs come from Chrome instead, and another
// frame, the next page or a new tab may repeat a secret too. So each tab's are also kept here until the tab closes,
// whether or not it is held just then, and in Chrome's session storage, which is memory that outlives the worker.
import * as z from 'zod';
import { withoutInvisible } from '../../../actions/invisible.ts';
import { withoutTokens } from '../../shared/address-tokens.ts';
import { isGuessable, masked, maskedInAddress, ungrouped, withSecret } from '../../shared/masking.ts';
import type { Browser } from '../platform/browser.ts';
import type { Stored } from '../platform/stores.ts';

/** A shorter secret is left to its own document, since elsewhere it is mostly just a number. */
const SHORTEST_ELSEWHERE = 6;

/** One tab's. */
export class Secrets {
  #known: readonly string[] = [];
  #unguessable: readonly string[] = [];

  constructor(private readonly onChange: () => void) {}

  get known(): readonly string[] {
    return this.#known;
  }

  /** Takes the newest first. */
  note(values: readonly string[]): void {
    const known = values.reduceRight(withSecret, this.#known);
    if (known === this.#known) return;
    this.#known = known;
    this.#unguessable = known.filter((value) => !isGuessable(value));
    this.onChange();
  }

  /** For a title, an address or a dialog's message. */
  mask(text: string): string {
    return withoutTokens(maskedInAddress(withoutInvisible(text), this.#known));
  }

  /** For a snapshot or Markdown, where a frame's secret may be met after the page around it has repeated it. */
  maskOutput(text: string): string {
    return masked(text, this.#unguessable);
  }
}

export class TabSecrets {
  readonly #byTab = new Map<number, Secrets>();
  readonly #stored: Stored<[number, string[]][]>;
  #loaded: Promise<unknown> = Promise.resolve();

  constructor(private readonly browser: Browser) {
    this.#stored = browser.stores.session('secrets', z.array(z.tuple([z.number(), z.array(z.string())])));
    browser.secretSeen.on(({ chromeId, value }) => this.of(chromeId).note([value]));
  }

  load(): Promise<unknown> {
    this.#loaded = this.#stored.load().then((stored = []) => {
      for (const [chromeId, values] of stored) this.of(chromeId).note(values);
    });
    return this.#loaded;
  }

  of(chromeId: number): Secrets {
    const secrets: Secrets = this.#byTab.get(chromeId) ?? new Secrets(() => this.#spread(secrets));
    this.#byTab.set(chromeId, secrets);
    return secrets;
  }

  /** Chrome may give a tab a new ID when it discards it. */
  rename(chromeId: number, from: number): void {
    const secrets = this.#byTab.get(from);
    if (!secrets) return;
    this.#byTab.delete(from);
    this.#byTab.set(chromeId, secrets);
    this.#spread(secrets);
  }

  /** A tab that another opened may show that one's secrets. */
  inherit(chromeId: number, from: number): void {
    const known = this.#byTab.get(from)?.known;
    if (known?.length) this.of(chromeId).note(known);
  }

  forget(chromeId: number): void {
    if (this.#byTab.delete(chromeId)) this.#save();
  }

  #spread(secrets: Secrets): void {
    const long = secrets.known.filter((value) => ungrouped(value).length >= SHORTEST_ELSEWHERE);
    for (const [chromeId, each] of this.#byTab) if (each === secrets) this.browser.tab(chromeId).tellSecrets(long);
    this.#save();
  }

  #save(): void {
    const all = (): [number, string[]][] => [...this.#byTab].map(([chromeId, { known }]) => [chromeId, [...known]]);
    void this.#loaded.then(() => this.#stored.save(all().filter(([, known]) => known.length > 0)));
  }
}
