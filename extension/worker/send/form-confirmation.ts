// Watches for what a page says after a submit, in the form's document and the next one of the same origin.
import type { EchoQuery, TextScan } from '../../../actions/page-answers.ts';
import type { SubmitForm } from '../../../actions/payload.ts';
import { type Confirmation, type UnknownReason, unknownReasonFor } from '../../../actions/reasons.ts';
import { lettersAndDigits, normalizeConfirmation, says } from '../../shared/confirmation-text.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { originOfDialog, shownDialog } from '../core/dialogs.ts';
import type { Frame } from '../core/frame.ts';
import { successorOf } from '../core/frames.ts';
import type { Watching } from '../core/sealer.ts';
import { DocumentGone } from '../platform/page-port.ts';

const SLICE_MS = 400;
/** When no expected text could confirm, the watch ends once the page has answered and then been still for this long. */
const STILL_MS = 1500;
const STEADY_MS = 2000;

export class FormWatch {
  readonly #oldLines: Set<string>;
  /** By normalized text, so that a clock leaves one line. */
  readonly #appeared = new Map<string, string>();
  readonly #requests = new Set<string>();
  readonly #sealedText: string;
  /** Why the expected text cannot confirm any more. */
  #hopeless: UnknownReason | undefined;
  #activeAt = performance.now();
  #echoed: { words: string; at: number } | undefined;
  #showsError = false;

  /** `frame` moves on to the next document. */
  constructor(
    private frame: Frame,
    private readonly form: SubmitForm,
    private readonly echo: EchoQuery,
    before: TextScan[],
    private readonly start = frame,
  ) {
    this.#oldLines = new Set(before.flatMap(({ lines, errors, doubts }) => [...lines, ...errors, ...doubts]));
    this.#sealedText = form.fields.map(({ value }) => lettersAndDigits(value)).join();
    if (form.expect === undefined) this.#hopeless = 'nothing_expected';
    else if (before.some(({ found }) => found !== undefined)) this.#hopeless = 'text_was_there';
  }

  confirm(watching: Watching): Promise<Confirmation> {
    this.frame = watching.frame;
    const stop = this.frame.access.chromeTab.debugger.network.requests.on(({ id, phase }) => {
      if (phase === 'sent') this.#requests.add(id);
      else if (phase !== 'answered') this.#requests.delete(id);
    });
    return this.#watch(watching)
      .catch((thrown: unknown) => this.#cutShort(thrown))
      .finally(stop);
  }

  async retraction(): Promise<Confirmation | undefined> {
    const scan = await this.#look({ withinMs: SLICE_MS }).catch(() => undefined);
    const errors = this.#fresh(scan?.errors ?? []);
    return errors.length > 0 ? { outcome: 'unknown', reason: 'site_error', appeared: errors.join('\n') } : undefined;
  }

  #look(query: ParamsOf<'watchText'>): Promise<TextScan> {
    return this.frame.call('watchText', query);
  }

  async #watch(watching: Watching): Promise<Confirmation> {
    const { signal, commit } = watching;
    while (!signal.aborted) {
      if (!watching.isClicked || this.#requests.size > 0) this.#activeAt = performance.now();
      const isStill = this.#appeared.size > 0 && performance.now() > this.#activeAt + STILL_MS;
      const isOver = isStill && !this.#echoed && !commit.wasRefused;
      if (isOver && (this.#hopeless === 'page_left' || commit.hasFailed)) break;
      if (isOver && this.#showsError) return this.#unknown('site_error');
      if (isOver && this.#hopeless) break;
      try {
        const expect = this.#hopeless ? undefined : this.form.expect;
        const echo = this.#hopeless === 'page_left' ? undefined : this.echo;
        const scan = await this.#look({
          expect,
          guess: this.form.expect,
          isOwnWords: this.#isOwnWords,
          echo,
          withinMs: SLICE_MS,
        });
        this.#note(scan.lines);
        this.#showsError = this.#fresh(scan.errors).length > 0;
        const seen = this.#confirmationIn(scan, watching);
        if (seen) return seen;
      } catch (thrown) {
        if (signal.aborted) break;
        if (!(thrown instanceof DocumentGone)) throw thrown;
        const next = await successorOf(this.frame);
        if (next.origin !== this.frame.origin) return this.#unknown('page_left');
        if (next.documentId !== this.frame.documentId) this.#leave();
        this.frame = next;
      }
    }
    return this.#unknown(this.#hopeless ?? 'no_acknowledgement');
  }

  /** A refusal can quote what was sealed, so such an `expect` is held to the rules of an echo. */
  get #isOwnWords(): boolean {
    const expected = lettersAndDigits(this.form.expect ?? '');
    return expected !== '' && this.echo.typed.some((phrase) => lettersAndDigits(phrase).includes(expected));
  }

  /** Those that the page did not have before, and that are not the sealed words themselves. */
  #fresh(lines: string[]): string[] {
    return lines.filter((line) => !this.#oldLines.has(line) && !this.#sealedText.includes(lettersAndDigits(line)));
  }

  #confirmationIn({ found, echo, errors, doubts }: TextScan, { commit }: Watching): Confirmation | undefined {
    const isUndoubted = this.#fresh([...errors, ...doubts]).length === 0;
    if (found !== undefined) {
      const complaints = this.#fresh(errors).filter((line) => !found.includes(line));
      if (complaints.length > 0) return this.#unknown('site_error');
      if (isUndoubted || !this.#isOwnWords) return { outcome: 'sent', evidence: 'expected_text', appeared: found };
      return this.#unknown('site_error');
    }
    const isNextDocument = this.frame.documentId !== this.start.documentId;
    // A page that is itself the answer to a POST may be a preview, or a refusal.
    const hasMovedOn = isNextDocument ? commit.wasRedirected || !commit.isNavigation : echo?.isFormEmptied;
    const words = isUndoubted && commit.wasAnswered && hasMovedOn ? echo?.words : undefined;
    // A complaint may be drawn a moment later, and a page that shows a new row at once may take it back.
    if (words === undefined || words !== this.#echoed?.words)
      this.#echoed = words ? { words, at: performance.now() } : undefined;
    const isSteady = this.#echoed && performance.now() - this.#echoed.at >= (isNextDocument ? SLICE_MS : STEADY_MS);
    return isSteady ? { outcome: 'sent', evidence: 'echo', appeared: words } : undefined;
  }

  #note(lines: string[]): void {
    for (const line of lines.filter((each) => !this.#oldLines.has(each))) {
      if (!this.#appeared.has(normalizeConfirmation(line))) this.#activeAt = performance.now();
      this.#appeared.set(normalizeConfirmation(line), line);
    }
  }

  /** A document beyond the next could be any page of the site, such as an old receipt. */
  #leave(): void {
    if (this.frame.documentId !== this.start.documentId) this.#hopeless = 'page_left';
    this.#appeared.clear();
  }

  #cutShort(thrown: unknown): Confirmation {
    const { access, origin } = this.start;
    const { dialog } = access.chromeTab.debugger;
    if (!dialog || originOfDialog(access, dialog) !== origin) return this.#unknown(unknownReasonFor(thrown));
    const appeared = shownDialog(access)?.message ?? '';
    const isAnswer =
      dialog.type === 'alert' && !this.#hopeless && !this.#isOwnWords && says([appeared], this.form.expect ?? '');
    return isAnswer
      ? { outcome: 'sent', evidence: 'expected_text', appeared }
      : { outcome: 'unknown', reason: 'dialog_open', appeared };
  }

  #unknown(reason: UnknownReason): Confirmation {
    return { outcome: 'unknown', reason, appeared: [...this.#appeared.values()].join('\n') || undefined };
  }
}
