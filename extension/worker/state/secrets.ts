// A document masks its own secrets in its own text. Titles, addresses and dialogs come from Chrome instead, and another
// frame or the next page may repeat a secret too, so each tab's are also kept here, in memory, while the tab is held.
import { withoutInvisible } from '../../shared/invisible.ts';
import { isGuessable, masked, maskedInAddress, withSecret } from '../../shared/masking.ts';

export class Secrets {
  #known: readonly string[] = [];

  note(value: string): void {
    this.#known = withSecret(this.#known, value);
  }

  /** For a title, an address or a dialog's message. */
  mask(text: string): string {
    return maskedInAddress(withoutInvisible(text), this.#known);
  }

  /** For a snapshot or Markdown. A short secret is left to its own document, since elsewhere it is mostly just a number. */
  maskOutput(text: string): string {
    const spellings = this.#known
      .filter((value) => !isGuessable(value))
      .flatMap((value) => [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())]);
    return masked(text, spellings);
  }
}
