// Runs an output a chunk at a time, so that no page is held up for long and no answer outgrows its budget.
import { PosternError } from '../../../actions/errors.ts';
import {
  type ChunkRequest,
  type FrameChunk,
  PROMPTS,
  type Prompt,
  type Start,
  type View,
} from '../../shared/page-calls/snapshot.ts';
import { PROMPT_MARK } from '../../shared/page-protocol.ts';
import { withDomCache } from '../dom/dom-cache.ts';
import { updateListeners } from '../dom/listeners.ts';
import { noteSecrets } from '../dom/secrets.ts';
import { viewOf } from '../elements/drawn-editors.ts';
import { RefAllocator, refsGeneration, resolveRef } from '../refs/refs.ts';
import { setBackdrop } from '../visibility/index.ts';
import { Baseline } from './baseline.ts';
import { Changes } from './changes.ts';
import { isPdf, pdfNotice } from './documents.ts';
import { MarkdownSource } from './markdown-source.ts';
import { Printer, type Selection } from './printer.ts';
import { Search, TextPresence } from './search.ts';
import { ForegroundFirst, InOrder, Subtree } from './selections.ts';
import { byteLength, type Fragment, type Source } from './source.ts';

interface Output {
  source: Source;
  generation: number;
  /** What is left of a fragment that was split. */
  rest?: Fragment;
}

const CHUNK_MS = 200;
const MOST_OUTPUTS = 16;
const outputs = new Map<number, Output>();
let lastId = 0;

function selectionFor(view: Exclude<View, { kind: 'read' }>, within: Element | undefined): Selection | undefined {
  switch (view.kind) {
    case 'find':
      return new Search((within && viewOf(within)) ?? within ?? document.documentElement, view.phrase);
    case 'presence':
      return new TextPresence(view.phrase);
    case 'snapshot':
      return within ? new Subtree(within) : view.foregroundFirst ? new ForegroundFirst() : new InOrder();
    case 'changes': {
      const baseline = Baseline.existing();
      return baseline ? new Changes(baseline, view) : window === top ? undefined : new InOrder();
    }
  }
}

function begin({ view, within, depth, backdrop, obstacleCause }: Start): Output | undefined {
  if (backdrop !== undefined) setBackdrop(backdrop);
  const subject = within === undefined ? undefined : resolveRef(within);
  const generation = refsGeneration();
  if (isPdf() && view.kind !== 'presence' && (view.kind !== 'changes' || window === top))
    return { source: pdfNotice(view.kind === 'read' ? 0 : depth), generation };
  if (view.kind === 'read') return { source: new MarkdownSource(subject ?? document.documentElement), generation };
  const selection = selectionFor(view, subject);
  return selection && { source: new Printer(selection, { depth, obstacleCause, subject }), generation };
}

function resume(id: number): Output {
  const output = outputs.get(id);
  if (output?.generation === refsGeneration()) return output;
  throw new PosternError('stale_ref', 'The page has moved on since that cursor was given.', {
    next: 'Call again without `cursor`.',
  });
}

function run(output: Output, request: ChunkRequest): Pick<FrameChunk, 'text' | 'bytes' | 'stop'> {
  const { source } = output;
  const pauseAt = performance.now() + CHUNK_MS;
  let text = '';
  let bytes = 0;
  for (let turn = 1; ; turn++) {
    const fragment = output.rest ?? source.peek();
    if (fragment === null) return { text, bytes, stop: 'end' };
    if (fragment) {
      const room = request.room - bytes;
      const size = byteLength(fragment.text);
      const worthSplitting = (request.blank && bytes === 0) || (size > request.room && room > request.room / 2);
      if (size > room && !worthSplitting) return { text, bytes, stop: 'full' };
      const parts = size > room ? fragment.split(room) : undefined;
      const rest = parts?.[1];
      text += parts ? parts[0] : fragment.text;
      bytes += parts ? byteLength(parts[0]) : size;
      fragment.printed?.();
      if (!output.rest) source.advance();
      output.rest = rest;
      if (rest || fragment.frame) return { text, bytes, stop: fragment.frame ?? 'full' };
    }
    if (turn % 16 === 0 && performance.now() > pauseAt) return { text, bytes, stop: 'pause' };
  }
}

function takePrompt(): Prompt | undefined {
  const asked = performance.getEntriesByName(PROMPT_MARK).map((mark) => (mark as PerformanceMark).detail);
  performance.clearMarks(PROMPT_MARK);
  return PROMPTS.find((prompt) => asked.includes(prompt));
}

function chunkOf(request: ChunkRequest, answered: Promise<void>): FrameChunk {
  const { from, refRange } = request;
  const allocator = new RefAllocator(refRange);
  const id = typeof from === 'number' ? from : ++lastId;
  if (!document.documentElement) return { id, text: '', bytes: 0, stop: 'end', nextSerial: allocator.nextSerial };
  if (typeof from !== 'number' || request.blank) noteSecrets();
  const output = typeof from === 'number' ? resume(from) : begin(from);
  if (!output) return { id, text: '', bytes: 0, stop: 'unseen', nextSerial: allocator.nextSerial };
  output.source.resume(allocator, request.blank);
  const done = run(output, request);
  outputs.delete(id);
  if (done.stop !== 'end') outputs.set(id, output);
  else void answered.then(() => withDomCache(() => output.source.afterAnswer?.()));
  if (outputs.size > MOST_OUTPUTS) outputs.delete(outputs.keys().next().value ?? id);
  const missesForeground = request.judge && done.stop === 'full' && output.source.missesForeground?.();
  const signs = { isLoading: document.readyState === 'loading', prompt: refRange && takePrompt() };
  return { id, ...done, ...signs, missesForeground, nextSerial: allocator.nextSerial };
}

export function nextChunk(request: ChunkRequest, _signal: AbortSignal, answered: Promise<void>): FrameChunk {
  if (typeof request.from !== 'number') updateListeners();
  return withDomCache(() => chunkOf(request, answered));
}
