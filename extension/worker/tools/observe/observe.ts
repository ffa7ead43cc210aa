// Runs an output of a tab one result page at a time.
import { PosternError } from '../../../../actions/errors.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import type { FrameChunk, View } from '../../../shared/page-calls/snapshot.ts';
import type { TabContext } from '../../core/context.ts';
import type { Frame } from '../../core/frame.ts';
import { frameOfRef, lineageOf, topFrame } from '../../core/frames.ts';
import { DocumentGone } from '../../platform/page-port.ts';
import { cursorAt, keepCursor } from './cursors.ts';
import { fieldPage } from './field-pages.ts';
import { findListeners } from './listeners.ts';
import { noteOn } from './prompts.ts';
import { type RangeProvider, type ResultPage, Traversal } from './traversal.ts';

export interface Observation extends Pick<FrameChunk, 'isLoading' | 'prompt'> {
  text: string;
  cursor?: string;
  /** Changes were asked for, but the agent has not seen this document. */
  unseen?: boolean;
}

const CUT = '(cut: pass `cursor` for more)';
/** Kept back from a budget, for the lines that say what was cut or not shown. */
const RESERVED_BYTES = CUT.length + 1;
const LONGEST_LOOK_MS = 12_000;
const TIME_TO_ANSWER_MS = 2000;
const ATTEMPTS = 3;

function resultPageOf(context: TabContext, traversal: Traversal, bytes: number, judge = false): Promise<ResultPage> {
  const until = Math.min(performance.now() + LONGEST_LOOK_MS, context.deadline - TIME_TO_ANSWER_MS);
  const budget = { bytes: bytes - RESERVED_BYTES, until };
  if (traversal.view.kind === 'read') return traversal.next(context, budget);
  const withRefs: RangeProvider = async (frame, call) =>
    context.tab.refs.allocate({ epoch: context.epoch, frame: frame.info, lineage: await lineageOf(frame) }, call);
  return traversal.next(context, budget, withRefs, judge);
}

function finish(context: TabContext, top: Frame, traversal: Traversal, { text, stop }: ResultPage): Observation {
  const lines = text.replace(/^\n+/, '').trimEnd();
  const { signs } = traversal;
  if (stop === 'cut')
    return { ...signs, text: lines ? `${lines}\n${CUT}` : CUT, cursor: keepCursor(context, top, traversal) };
  return { ...signs, text: lines, unseen: stop === 'unseen' };
}

export interface Scope {
  /** A ref. */
  within?: string;
  /** The tab's document, as the caller knows it. Chrome is asked if that one has gone. */
  top?: Frame;
}

async function observeOnce(context: TabContext, view: View, bytes: number, scope: Scope): Promise<Observation> {
  const { within } = scope;
  const top = scope.top && context.chromeTab.isConnected(scope.top.documentId) ? scope.top : await topFrame(context);
  const traversal = new Traversal(within ? await frameOfRef(context, within) : top, view, within);
  if (view.kind === 'snapshot' || view.kind === 'find') await findListeners(context, top);
  const mayReorder = view.kind === 'snapshot' && !within && !view.foregroundFirst;
  const resultPage = await resultPageOf(context, traversal, bytes, mayReorder);
  if (mayReorder && resultPage.missesForeground) {
    const reordered = await observeOnce(context, { ...view, foregroundFirst: true }, bytes, { top });
    return { ...reordered, prompt: traversal.signs.prompt };
  }
  return finish(context, top, traversal, resultPage);
}

/** Begins an output. A page that moves on meanwhile is looked at again. */
export async function observe(context: TabContext, view: View, bytes: number, scope: Scope = {}): Promise<Observation> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await observeOnce(context, view, bytes, attempt === 1 ? scope : {});
    } catch (thrown) {
      const movedOn = thrown instanceof DocumentGone || (thrown instanceof PosternError && thrown.code === 'stale_ref');
      if (!movedOn || scope.within) throw thrown;
      if (attempt === ATTEMPTS)
        throw new PosternError('not_reachable', 'The page keeps loading new content in place of itself.', {
          reason: 'moving',
          next: 'Call again.',
        });
    }
  }
}

export async function observeMore(
  context: TabContext,
  id: string,
  tool: 'snapshot' | 'read',
  bytes: number,
): Promise<ReplyTo<'read'>> {
  const top = await topFrame(context);
  const cursor = cursorAt(context, top, id);
  const { rest } = cursor;
  if ((!(rest instanceof Traversal) || rest.view.kind === 'read') !== (tool === 'read')) {
    throw new PosternError('invalid_request', `cursor: this one is not for \`${tool}\`.`, {
      next: 'Pass it to the tool that gave it.',
    });
  }
  if (!(rest instanceof Traversal)) return fieldPage(context, rest);
  if (typeof cursor.answer === 'object') return replyWith(context, cursor.answer);
  cursor.answer = 'lost';
  const answer = finish(context, top, rest, await resultPageOf(context, rest, bytes));
  cursor.answer = answer;
  return replyWith(context, answer);
}

export function replyWith(context: TabContext, { text, cursor, prompt, isLoading }: Observation): ReplyTo<'snapshot'> {
  const signs = { ...(prompt && { note: noteOn(prompt) }), ...(isLoading && { loading: true as const }) };
  return {
    head: { tab: context.tab.id, revision: ++context.tab.refs.revision, ...(cursor && { cursor }), ...signs },
    page: context.tab.secrets.maskOutput(text),
  };
}
