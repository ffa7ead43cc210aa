// Watches for what a page says after a submit, in the form's document and the next one of the same origin.
import type { TextScan } from '../../../actions/page-answers.ts';
import { type Confirmation, type UnknownReason, unknownReasonFor } from '../../../actions/reasons.ts';
import { normalizeConfirmation, says } from '../../shared/confirmation-text.ts';
import { originOfDialog, shownDialog } from '../core/dialogs.ts';
import type { Frame } from '../core/frame.ts';
import { successorOf } from '../core/frames.ts';
import { DocumentGone } from '../platform/page-port.ts';

const SLICE_MS = 400;
/** When nothing could confirm, the watch ends once the page has answered and then been still for this long. */
const STILL_MS = 1500;

export class FormWatch {
  readonly #oldLines: Set<string>;
  /** By normalized text, so that a clock leaves one line. */
  readonly #appeared = new Map<string, string>();
  readonly #requests = new Set<string>();
  /** Why nothing can confirm any more. */
  #hopeless: UnknownReason | undefined;
  #activeAt = Date.now();

  constructor(
    private readonly start: Frame,
    private readonly expect: string | undefined,
    before: TextScan[],
  ) {
    this.#oldLines = new Set(before.flatMap(({ lines }) => lines));
    if (expect === undefined) this.#hopeless = 'nothing_expected';
    else if (before.some(({ found }) => found)) this.#hopeless = 'text_was_there';
  }

  confirm(signal: AbortSignal, isClicked: () => boolean): Promise<Confirmation> {
    const stop = this.start.access.chromeTab.debugger.network.requests.on(({ id, phase }) => {
      if (phase === 'sent') this.#requests.add(id);
      else if (phase !== 'answered') this.#requests.delete(id);
    });
    return this.#watch(signal, isClicked)
      .catch((thrown: unknown) => this.#cutShort(thrown))
      .finally(stop);
  }

  async #watch(signal: AbortSignal, isClicked: () => boolean): Promise<Confirmation> {
    for (let frame = this.start; !signal.aborted; ) {
      if (!isClicked() || this.#requests.size > 0) this.#activeAt = Date.now();
      if (this.#hopeless && this.#appeared.size > 0 && Date.now() > this.#activeAt + STILL_MS) break;
      try {
        const expect = this.#hopeless ? undefined : this.expect;
        const { found, lines } = await frame.call('watchText', { expect, withinMs: SLICE_MS }, signal);
        if (found) return { outcome: 'sent' };
        this.#note(lines);
      } catch (thrown) {
        if (signal.aborted) break;
        if (!(thrown instanceof DocumentGone)) throw thrown;
        const next = await successorOf(frame);
        if (next.origin !== frame.origin) return this.#unknown('page_left');
        if (next.documentId !== frame.documentId) this.#leave(frame);
        frame = next;
      }
    }
    return this.#unknown(this.#hopeless ?? 'no_acknowledgement');
  }

  #note(lines: string[]): void {
    for (const line of lines.filter((each) => !this.#oldLines.has(each))) {
      if (!this.#appeared.has(normalizeConfirmation(line))) this.#activeAt = Date.now();
      this.#appeared.set(normalizeConfirmation(line), line);
    }
  }

  /** A document beyond the next could be any page of the site, such as an old receipt. */
  #leave(frame: Frame): void {
    if (frame.documentId !== this.start.documentId) this.#hopeless ??= 'page_left';
    this.#appeared.clear();
  }

  #cutShort(thrown: unknown): Confirmation {
    const { access, origin } = this.start;
    const { dialog } = access.chromeTab.debugger;
    if (!dialog || originOfDialog(access, dialog) !== origin) return this.#unknown(unknownReasonFor(thrown));
    const appeared = shownDialog(access)?.message ?? '';
    const isAnswer = dialog.type === 'alert' && !this.#hopeless && says([appeared], this.expect ?? '');
    return isAnswer ? { outcome: 'sent' } : { outcome: 'unknown', reason: 'dialog_open', appeared };
  }

  #unknown(reason: UnknownReason): Confirmation {
    return { outcome: 'unknown', reason, appeared: [...this.#appeared.values()].join('\n') || undefined };
  }
}
