// Confirms a chat message by its row in the conversation's log.
import type { SendExternal } from '../../../actions/payload.ts';
import type { LogHooks } from '../../../actions/profile.ts';
import { plainText } from '../dom/plain-text.ts';
import { bodyText, type Composer, openComposers } from '../profile/composers.ts';
import { unfitted } from '../profile/fit.ts';
import { normalizeBody } from '../profile/markup.ts';
import { destinationOf } from '../profile/message.ts';
import { findAll, soleValue } from '../profile/selectors.ts';
import { inertCopy, spellLinks } from '../profile/sent-nodes.ts';
import { isReadable } from '../visibility/index.ts';

/** How far behind this computer's clock the server's may be. */
const SKEW_SECONDS = 2;

function isLater(key: string, than: string): boolean {
  return key.localeCompare(than, 'en', { numeric: true }) > 0;
}

function hasText({ textContent }: Element): boolean {
  return Boolean(textContent?.trim());
}

/** A row's text as it shows, and with each link that is shortened there at its full address. */
function readingsOf(text: Element | undefined, { profile }: Composer): string[] {
  const { body } = profile.composer;
  if (!text) return [''];
  if (!text.querySelector(['a[href]', body.link?.selector ?? []].flat().join())) return [plainText([text])];
  const spelt = spellLinks(inertCopy(text as HTMLElement), body);
  for (const link of findAll(spelt, 'a[href]')) {
    const address = link.getAttribute('href') ?? '';
    const pieces = (link.textContent ?? '').split(/\[?(?:…|\.\.\.)\]?/);
    if (pieces.some((piece) => piece.includes('.')) && pieces.every((piece) => address.includes(piece)))
      link.textContent = address;
  }
  return [plainText([text]), plainText([spelt])];
}

/** Looks for a message in a conversation that was not there when this was made. */
export class LogWatch {
  readonly #pane: Element | null;
  readonly #startedAt = Date.now() / 1000;
  readonly #earlier: Set<Element>;
  readonly #earlierAlike: Element[];
  readonly #lastKey: string;
  /** Identical messages that were still on their way. Each will turn into a row that looks new. */
  readonly #owed: number;
  #sawPending = false;

  constructor(
    private readonly composer: Composer,
    private readonly hooks: LogHooks,
    private readonly payload: SendExternal,
  ) {
    this.#pane = this.#paneOf(composer.root);
    const rows = this.#rows();
    const keys = rows.filter((row) => this.#isSettled(row)).map((row) => soleValue(hooks.key, row) ?? '');
    this.#earlier = new Set(rows);
    this.#earlierAlike = this.#alike();
    this.#lastKey = keys.reduce((last, key) => (isLater(key, last) ? key : last), '');
    this.#owed = this.#earlierAlike.filter((row) => !this.#isSettled(row)).length;
  }

  /** Call on every change to the page, since a pending row may be there only for a moment. */
  isAcknowledged(): boolean {
    const alike = this.#alike();
    const pending = alike.filter((row) => !this.#isSettled(row));
    const hasNewPending = pending.some((row) => !this.#earlier.has(row));
    this.#sawPending ||= hasNewPending;
    if (hasNewPending || !this.#composerIsSpent()) return false;
    const settled = alike.filter(
      (row) => this.#isSettled(row) && isReadable(findAll(row, this.hooks.text).find(hasText) ?? row),
    );
    if (this.hooks.key) return settled.filter((row) => this.#hasNewKey(row)).length > this.#owed;
    return settled.length > this.#earlierAlike.length && settled.some((row) => !this.#earlier.has(row));
  }

  #paneOf(element: Element): Element | null {
    return this.hooks.pane ? element.closest(this.hooks.pane) : null;
  }

  #rows(): Element[] {
    return findAll(document, this.hooks.row).filter((row) => this.#paneOf(row) === this.#pane);
  }

  #isSettled(row: Element): boolean {
    const { unsettled } = this.hooks;
    return !unsettled || !(row.closest(unsettled) ?? row.querySelector(unsettled));
  }

  /** A list that was scrolled up draws old rows with later keys, so a time must be recent or follow a pending row. */
  #hasNewKey(row: Element): boolean {
    const key = soleValue(this.hooks.key, row);
    if (!key || !isLater(key, this.#lastKey)) return false;
    return !this.hooks.keyIsTime || this.#sawPending || Number(key) >= this.#startedAt - SKEW_SECONDS;
  }

  /** The rows by this account, in this conversation, with this text. */
  #alike(): Element[] {
    const { sender, followUp, text } = this.hooks;
    // A fallback may name the conversation as its heading does, which no row's ID would equal.
    const channel = this.#isNamedByFallback() ? undefined : this.hooks.channel;
    const { account, body, attachments } = this.payload;
    const member = this.composer.profile.account.parts.length > 1 ? account.split('/').at(-1) : account;
    let author: string | undefined;
    return this.#rows().filter((row) => {
      if (!followUp || !row.matches(followUp)) author = soleValue(sender, row);
      if ((sender && author !== member) || (channel && soleValue(channel, row) !== this.payload.channel)) return false;
      const showsFiles = (): boolean => attachments.every(({ name }) => row.outerHTML.includes(name));
      return (
        readingsOf(findAll(row, text)[0], this.composer).map(normalizeBody).includes(normalizeBody(body)) &&
        (body !== '' || showsFiles())
      );
    });
  }

  #isNamedByFallback(): boolean {
    const { profile } = this.composer;
    const { channel } = profile.composer;
    return channel?.in !== undefined && channel !== unfitted(profile).composer.channel;
  }

  /** It is empty again, and the conversation on show is still its own. */
  #composerIsSpent(): boolean {
    const { channel, thread } = this.payload;
    return openComposers(this.composer.profile).some((composer) => {
      const now = destinationOf(composer);
      return now.channel === channel && now.thread === thread && bodyText(composer).trim() === '';
    });
  }
}
