// A document masks its own secrets in its own text. Titles, addresses and dialogs come from Chrome instead, and another
// frame or the next page may repeat a secret too, so each tab's are also kept here, in memory, while the tab is held.
import { isGuessable, masked, maskedInAddress, withoutUnseen, withSecret } from '../../page/dom/masking.ts';
import { heldByChromeId, tabReleased } from '../tabs/held.ts';

const secrets = new Map<number, readonly string[]>();

tabReleased.on(({ chromeId }) => secrets.delete(chromeId));

export function noteSecret(chromeId: number, value: string): void {
  if (heldByChromeId(chromeId)) secrets.set(chromeId, withSecret(secrets.get(chromeId) ?? [], value));
}

/** For a title, an address or a dialog's message. */
export function withoutSecrets(chromeId: number, text: string): string {
  const known = secrets.get(chromeId);
  return known ? maskedInAddress(withoutUnseen(text), known) : withoutUnseen(text);
}

/** For a snapshot or Markdown. A short secret is left to its own document, since elsewhere it is mostly just a number. */
export function outputWithoutSecrets(chromeId: number, text: string): string {
  const telling = (secrets.get(chromeId) ?? []).filter((value) => !isGuessable(value));
  return masked(
    text,
    telling.flatMap((value) => [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())]),
  );
}
