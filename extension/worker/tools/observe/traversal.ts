// One output of a tab, put together from its documents in the order that they are drawn.
import { PosternError } from '../../../../actions/errors.ts';
import type {
  ChunkRequest,
  FrameChunk,
  FrameSlot,
  RefRange,
  Start,
  View,
} from '../../../shared/page-calls/snapshot.ts';
import { Frame } from '../../core/frame.ts';
import type { FrameAccess } from '../../core/frame-access.ts';
import { isUnreadable } from '../../core/frames.ts';
import type { FrameInfo } from '../../platform/chrome-tab.ts';
import { framesByHolder, type Inner } from './frame-holders.ts';

/** A document whose part of the output is not finished. */
interface Level {
  info: FrameInfo;
  from: Start | number;
  /** Printed before its first line, if it has one. */
  heading?: string;
  /** What its frames hold, once asked. */
  inner?: Map<string, Inner>;
}

export interface Budget {
  bytes: number;
  /** On the `performance.now()` clock. Work stops there, as it does when the bytes run out. */
  until: number;
}

export interface ResultPage {
  text: string;
  /** `unseen`: changes were asked for, but the agent has not seen this document. */
  stop: 'end' | 'cut' | 'unseen';
  missesForeground?: boolean;
}

/** Runs a page call, with a range of refs to give out or without. */
export type RangeProvider = (frame: Frame, call: (refRange?: RefRange) => Promise<FrameChunk>) => Promise<FrameChunk>;

/** A frame that hangs must not cost the rest of the page. */
const FRAME_PATIENCE_MS = 4000;
const MAX_FRAME_DEPTH = 10;
const byteLength = (text: string): number => new TextEncoder().encode(text).length;

export class Traversal {
  /** What any of its documents has said of itself. */
  readonly signs: Pick<FrameChunk, 'isLoading' | 'prompt'> = {};
  readonly #levels: Level[];

  constructor(
    frame: Frame,
    readonly view: View,
    within?: string,
  ) {
    this.#levels = [{ info: frame.info, from: { view, within, depth: 0 } }];
  }

  /** `judge` asks whether a cut leaves out an open dialog or part of the viewport. */
  async next(
    access: FrameAccess,
    budget: Budget,
    provide: RangeProvider = (_frame, call) => call(),
    judge = false,
  ): Promise<ResultPage> {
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
      const chunk = await this.#ask(access, level, request, provide);
      const { stop } = chunk;
      level.from = chunk.id;
      this.signs.prompt ??= chunk.prompt;
      if (!isInner) this.signs.isLoading = chunk.isLoading;
      if (chunk.text) {
        text += headings + chunk.text;
        room -= byteLength(headings) + chunk.bytes;
        for (const each of this.#levels) each.heading = undefined;
      }
      if (stop === 'unseen') return { text, stop };
      if (stop === 'full') return { text, stop: 'cut', missesForeground: isInner || chunk.missesForeground };
      if (stop === 'end') this.#levels.pop();
      else if (stop !== 'pause') {
        const note = await this.#enter(access, level, stop);
        text += note;
        room -= byteLength(note);
      }
      if (this.#levels.length > 0 && performance.now() > budget.until) return { text, stop: 'cut' };
    }
    return { text, stop: 'end' };
  }

  async #ask(access: FrameAccess, { info }: Level, request: ChunkRequest, provide: RangeProvider): Promise<FrameChunk> {
    const patience = this.#levels.length > 1 ? AbortSignal.timeout(FRAME_PATIENCE_MS) : undefined;
    try {
      const frame = new Frame(access, info);
      return await provide(frame, (refRange) => frame.call('nextChunk', { ...request, refRange }, patience));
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

  /** Goes into a frame, or returns the line that says why not. */
  async #enter(
    access: FrameAccess,
    level: Level,
    { handle, depth, backdrop, obstacleCause, heading }: FrameSlot,
  ): Promise<string> {
    level.inner ??= await framesByHolder(new Frame(access, level.info));
    const inner = this.#levels.length < MAX_FRAME_DEPTH ? level.inner.get(handle) : undefined;
    if (inner instanceof Frame) {
      this.#levels.push({ info: inner.info, from: { view: this.view, depth, backdrop, obstacleCause }, heading });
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
