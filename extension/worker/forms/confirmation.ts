import { failureOf } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { Sighting } from '../../page/forms/confirmation.ts';
import { gistOf, says } from '../../page/forms/gist.ts';
import type { TabContext } from '../context.ts';
import { raisedDialog } from '../debugger/dialogs.ts';
import { onTabEvent } from '../debugger/events.ts';
import { allFrames, type Frame, topFrame } from '../frames/frames.ts';
import { DocumentGone } from '../frames/port.ts';
import { pause } from '../loading/pause.ts';
import type { Attempt } from '../sends/sealer.ts';

const SLICE_MS = 400;
/** Between a document's end and Chrome's naming the next one. */
const HANDOVER_MS = 20;
/** When nothing could confirm, the watch ends once the page has answered and then been still for this long. */
const STILL_MS = 1500;

/** Watches for what a page says after a submit, in the form's document and the next one of the same origin. */
export class Confirmation {
  readonly #context: TabContext;
  readonly #start: Frame;
  readonly #oldLines: Set<string>;
  readonly #oldDocuments: string[];
  /** Why nothing can confirm any more. */
  #hopeless: string | undefined;
  readonly #expect: string | undefined;
  /** By gist, so that a clock leaves one line. */
  readonly #appeared = new Map<string, string>();
  readonly #requests = new Set<string>();
  /** When the page last showed life. Unset until the click. */
  #stirredAt?: number;

  /** A form in a frame can load its answer into the whole tab, so what the top document says is noted too. */
  static async before(
    context: TabContext,
    frame: Frame,
    expect: string | undefined,
    own: Sighting,
  ): Promise<Confirmation> {
    const top = frame.parent && (await topFrame(context));
    const around = top?.origin === frame.origin ? [await top.call('noteText', { expect })] : [];
    return new Confirmation(context, [frame, top], expect, [own, ...around]);
  }

  private constructor(
    context: TabContext,
    frames: [Frame, Frame | undefined],
    expect: string | undefined,
    before: Sighting[],
  ) {
    this.#context = context;
    this.#start = frames[0];
    this.#oldDocuments = frames.flatMap((frame) => frame?.documentId ?? []);
    this.#oldLines = new Set(before.flatMap(({ lines }) => lines));
    this.#expect = expect;
    if (expect === undefined) this.#hopeless = 'nothing_expected';
    else if (before.some(({ found }) => found)) this.#hopeless = 'text_was_there';
  }

  /** `activate` gives an attempt only when it has proof that nothing was activated. */
  async after(activate: () => Promise<Attempt | undefined>): Promise<Attempt> {
    const stop = onTabEvent(this.#context.tab.chromeId, ({ method, params }) => {
      if (method === 'Network.requestWillBeSent') this.#requests.add(params.requestId);
      if (method === 'Network.loadingFinished' || method === 'Network.loadingFailed')
        this.#requests.delete(params.requestId);
    });
    const done = new AbortController();
    // The watch starts first, since a confirmation may be gone again by the time that the click is known to have landed.
    const limit = AbortSignal.any([done.signal, AbortSignal.timeout(LIMITS.acknowledgementMs)]);
    const watching = this.#watch(limit).catch((thrown: unknown) => this.#cutShort(thrown));
    try {
      const blocked = await activate();
      this.#stirredAt = Date.now();
      return blocked ?? (await watching);
    } finally {
      done.abort();
      stop();
    }
  }

  async #watch(limit: AbortSignal): Promise<Attempt> {
    let frame = this.#start;
    while (!limit.aborted && !this.#isOver()) {
      try {
        const expect = this.#hopeless ? undefined : this.#expect;
        const { found, lines } = await frame.call('watchText', { expect, withinMs: SLICE_MS }, limit);
        if (found) return { result: 'acknowledged' };
        this.#note(lines);
      } catch (thrown) {
        if (limit.aborted) break;
        if (!(thrown instanceof DocumentGone)) throw thrown;
        const next = await this.#successorOf(frame);
        if (next.origin !== frame.origin) return this.#unconfirmed('page_left');
        if (next.documentId !== frame.documentId) this.#leave(frame);
        frame = next;
      }
    }
    return this.#unconfirmed(this.#hopeless ?? 'no_acknowledgement');
  }

  #isOver(): boolean {
    if (this.#stirredAt === undefined) return false;
    if (this.#requests.size > 0) this.#stirredAt = Date.now();
    return Boolean(this.#hopeless) && this.#appeared.size > 0 && Date.now() > this.#stirredAt + STILL_MS;
  }

  #note(lines: string[]): void {
    for (const line of lines.filter((each) => !this.#oldLines.has(each))) {
      if (!this.#appeared.has(gistOf(line))) this.#stirredAt &&= Date.now();
      this.#appeared.set(gistOf(line), line);
    }
  }

  /** A document beyond the next could be any page of the site, such as an old receipt. */
  #leave(frame: Frame): void {
    if (frame.documentId !== this.#start.documentId) this.#hopeless ??= 'page_left';
    this.#appeared.clear();
  }

  /** The document now in the frame's place, or the tab's new one. The same frame again while there is neither. */
  async #successorOf(gone: Frame): Promise<Frame> {
    await pause(HANDOVER_MS, this.#context.signal);
    const top = await topFrame(this.#context);
    if (gone.frameId === 0 || !this.#oldDocuments.includes(top.documentId)) return top;
    return (await allFrames(top)).find(({ frameId }) => frameId === gone.frameId) ?? gone;
  }

  #cutShort(thrown: unknown): Attempt {
    const dialog = raisedDialog(this.#context.tab.chromeId);
    if (dialog?.origin === this.#start.origin) {
      const isAnswer = dialog.type === 'alert' && !this.#hopeless && says([dialog.message], this.#expect ?? '');
      return isAnswer
        ? { result: 'acknowledged' }
        : { result: 'unconfirmed', reason: 'dialog_open', appeared: dialog.message };
    }
    return this.#unconfirmed(failureOf(thrown, 'timeout').error);
  }

  #unconfirmed(reason: string): Attempt {
    return { result: 'unconfirmed', reason, appeared: [...this.#appeared.values()].join('\n') || undefined };
  }
}
