import { PosternError } from '../../../actions/errors.ts';
import type { Lease } from '../../page/seeing/lease.ts';
import type { Start, Stretch, StretchRequest, View } from '../../page/seeing/pager.ts';
import type { FrameSlot } from '../../page/seeing/source.ts';
import { Frame, type Place, type Visit } from '../frames/frame.ts';
import { isUnreadable } from '../frames/frames.ts';
import { framesByHolder, type Inner } from '../frames/holders.ts';
import { placeOf } from '../frames/serials.ts';

/** A document whose part of the output is not finished. */
interface Level {
  place: Place;
  from: Start | number;
  /** Printed before its first line, if it has one. */
  heading?: string;
  /** What its frames hold, once asked. */
  inner?: Map<string, Inner>;
}

export interface Budget {
  bytes: number;
  /** On the `Date.now()` clock. Work stops there, as it does when the bytes run out. */
  until: number;
}

export interface Portion {
  text: string;
  /** `unseen`: changes were asked for, but the agent has not seen this document. */
  stop: 'end' | 'cut' | 'unseen';
  missesForeground?: boolean;
}

/** Runs a page call, with leave to give out refs or without. */
export type Lender = (frame: Frame, call: (lease?: Lease) => Promise<Stretch>) => Promise<Stretch>;

/** A frame that hangs must not cost the rest of the page. */
const FRAME_PATIENCE_MS = 4000;
const MAX_FRAME_DEPTH = 10;
const byteLength = (text: string): number => new TextEncoder().encode(text).length;

/** One output of a tab, put together from its documents in the order that they are drawn, and given in portions. */
export class Traversal {
  readonly view: View;
  readonly #levels: Level[];

  constructor(frame: Frame, view: View, within?: string) {
    this.view = view;
    this.#levels = [{ place: placeOf(frame), from: { view, within, depth: 0 } }];
  }

  /** `judge` asks whether a cut leaves out an open dialog or part of the viewport. */
  async next(visit: Visit, budget: Budget, lend: Lender = (_frame, call) => call(), judge = false): Promise<Portion> {
    let text = '';
    let room = budget.bytes;
    for (const level of this.#levels) level.inner = undefined;
    for (let level = this.#levels.at(-1); level; level = this.#levels.at(-1)) {
      const headings = this.#levels.map(({ heading = '' }) => heading).join('');
      const isInner = this.#levels.length > 1;
      const request = {
        from: level.from,
        room: Math.max(room - byteLength(headings), text ? 0 : 64),
        blank: !text,
        judge: judge && !isInner,
      };
      const stretch = await this.#ask(visit, level, request, lend);
      const { stop } = stretch;
      level.from = stretch.id;
      if (stretch.text) {
        text += headings + stretch.text;
        room -= byteLength(headings) + stretch.bytes;
        for (const each of this.#levels) each.heading = undefined;
      }
      if (stop === 'unseen') return { text, stop };
      if (stop === 'full') return { text, stop: 'cut', missesForeground: isInner || stretch.missesForeground };
      if (stop === 'end') this.#levels.pop();
      else if (stop !== 'pause') {
        const note = await this.#enter(visit, level, stop);
        text += note;
        room -= byteLength(note);
      }
      if (this.#levels.length > 0 && Date.now() > budget.until) return { text, stop: 'cut' };
    }
    return { text, stop: 'end' };
  }

  async #ask(visit: Visit, { place }: Level, request: StretchRequest, lend: Lender): Promise<Stretch> {
    const patience = this.#levels.length > 1 ? AbortSignal.timeout(FRAME_PATIENCE_MS) : undefined;
    try {
      const frame = new Frame(visit, place);
      return await lend(frame, (lease) => frame.call('nextStretch', { ...request, lease }, patience));
    } catch (thrown) {
      const isLost =
        isUnreadable(thrown) || (thrown instanceof PosternError && /^(stale_ref|site_not_allowed)$/.test(thrown.code));
      if (!patience || !(isLost || patience.aborted)) throw thrown;
      const text = this.#isListing ? this.#note(this.#levels.length - 1, 'the frame could not be read') : '';
      return { id: 0, text, bytes: byteLength(text), stop: 'end', nextSerial: 0 };
    }
  }

  get #isListing(): boolean {
    return this.view.kind === 'snapshot' || this.view.kind === 'read';
  }

  #note(depth: number, words: string): string {
    return `${this.view.kind === 'read' ? '' : '  '.repeat(depth)}(${words})\n`;
  }

  /** Goes into a frame, or gives the line that says why not. */
  async #enter(visit: Visit, level: Level, { handle, depth, backdrop, barred, heading }: FrameSlot): Promise<string> {
    level.inner ??= await framesByHolder(new Frame(visit, level.place));
    const inner = this.#levels.length < MAX_FRAME_DEPTH ? level.inner.get(handle) : undefined;
    if (inner instanceof Frame) {
      this.#levels.push({ place: placeOf(inner), from: { view: this.view, depth, backdrop, barred }, heading });
      return '';
    }
    if (heading !== undefined) return '';
    return this.#note(
      depth,
      inner
        ? `not shown: the owner has not allowed ${inner.origin}`
        : 'not shown: the frame is still loading, or its site is not allowed',
    );
  }
}
