// Runs an output a stretch at a time, so that no page is held up for long and no answer outgrows its budget.
import { PosternError } from '../../../actions/errors.ts';
import type { Colour } from '../dom/colours.ts';
import { setBackdrop } from '../dom/ink.ts';
import { Minter, refsGeneration, resolveRef } from '../dom/refs.ts';
import { noteSecrets } from '../dom/secrets.ts';
import { whileStill } from '../dom/still.ts';
import { Baseline } from './baseline.ts';
import { type ChangeOptions, Changes } from './changes.ts';
import type { Lease } from './lease.ts';
import { MarkdownSource } from './markdown-source.ts';
import { Printer, type Selection } from './printer.ts';
import { Search, Sighting } from './search.ts';
import { ForegroundFirst, InOrder, Subtree } from './selections.ts';
import { byteLength, type FrameSlot, type Piece, type Source } from './source.ts';

export type View =
  | { kind: 'snapshot'; foregroundFirst?: boolean }
  | { kind: 'find' | 'sighting'; phrase: string }
  | ({ kind: 'changes' } & ChangeOptions)
  | { kind: 'read' };

export interface Start {
  view: View;
  /** A ref. */
  within?: string;
  depth: number;
  backdrop?: Colour | null;
  barred?: string;
}

export interface StretchRequest {
  /** What to begin, or the ID of an output under way. */
  from: Start | number;
  /** Bytes left. */
  room: number;
  /** Nothing is on this page of the output yet, so something must be printed even if it has to be split. */
  blank: boolean;
  /** Asks whether a full page misses the foreground. */
  judge: boolean;
  /** Absent for a view that gives no refs. */
  lease?: Lease;
}

export interface Stretch {
  id: number;
  text: string;
  bytes: number;
  /** `unseen`: changes were asked for, but the agent has not seen this document. */
  stop: 'end' | 'full' | 'pause' | 'unseen' | FrameSlot;
  missesForeground?: boolean;
  nextSerial: number;
}

interface Output {
  source: Source;
  generation: number;
  /** What is left of a piece that was split. */
  rest?: Piece;
}

const STRETCH_MS = 200;
const MOST_OUTPUTS = 16;
const outputs = new Map<number, Output>();
let lastId = 0;

function selectionFor(view: Exclude<View, { kind: 'read' }>, within: Element | undefined): Selection | undefined {
  switch (view.kind) {
    case 'find':
      return new Search(within ?? document.documentElement, view.phrase);
    case 'sighting':
      return new Sighting(view.phrase);
    case 'snapshot':
      return within ? new Subtree(within) : view.foregroundFirst ? new ForegroundFirst() : new InOrder();
    case 'changes': {
      const baseline = Baseline.existing();
      return baseline ? new Changes(baseline, view) : window === top ? undefined : new InOrder();
    }
  }
}

function begin({ view, within, depth, backdrop, barred }: Start): Output | undefined {
  if (backdrop !== undefined) setBackdrop(backdrop);
  const subject = within === undefined ? undefined : resolveRef(within);
  const generation = refsGeneration();
  if (view.kind === 'read') return { source: new MarkdownSource(subject ?? document.documentElement), generation };
  const selection = selectionFor(view, subject);
  return selection && { source: new Printer(selection, { depth, barred, subject }), generation };
}

function resume(id: number): Output {
  const output = outputs.get(id);
  if (output?.generation === refsGeneration()) return output;
  throw new PosternError('stale_ref', 'The page has moved on since that cursor was given.', {
    next: 'Call again without `cursor`.',
  });
}

function run(output: Output, request: StretchRequest): Pick<Stretch, 'text' | 'bytes' | 'stop'> {
  const { source } = output;
  const pauseAt = performance.now() + STRETCH_MS;
  let text = '';
  let bytes = 0;
  for (let turn = 1; ; turn++) {
    const piece = output.rest ?? source.peek();
    if (piece === null) return { text, bytes, stop: 'end' };
    if (piece) {
      const room = request.room - bytes;
      const size = byteLength(piece.text);
      const worthSplitting = (request.blank && bytes === 0) || (size > request.room && room > request.room / 2);
      if (size > room && !worthSplitting) return { text, bytes, stop: 'full' };
      const parts = size > room ? piece.split(room) : undefined;
      const rest = parts?.[1];
      text += parts ? parts[0] : piece.text;
      bytes += parts ? byteLength(parts[0]) : size;
      piece.printed?.();
      if (!output.rest) source.advance();
      output.rest = rest;
      if (rest || piece.frame) return { text, bytes, stop: piece.frame ?? 'full' };
    }
    if (turn % 16 === 0 && performance.now() > pauseAt) return { text, bytes, stop: 'pause' };
  }
}

function stretchOf(request: StretchRequest, answered: Promise<void>): Stretch {
  const { from, lease } = request;
  const minter = new Minter(lease);
  const id = typeof from === 'number' ? from : ++lastId;
  if (!document.documentElement) return { id, text: '', bytes: 0, stop: 'end', nextSerial: minter.nextSerial };
  if (typeof from !== 'number' || request.blank) noteSecrets();
  const output = typeof from === 'number' ? resume(from) : begin(from);
  if (!output) return { id, text: '', bytes: 0, stop: 'unseen', nextSerial: minter.nextSerial };
  output.source.resume(minter, request.blank);
  const done = run(output, request);
  outputs.delete(id);
  if (done.stop !== 'end') outputs.set(id, output);
  else void answered.then(() => whileStill(() => output.source.afterAnswer?.()));
  if (outputs.size > MOST_OUTPUTS) outputs.delete(outputs.keys().next().value ?? id);
  const missesForeground = request.judge && done.stop === 'full' && output.source.missesForeground?.();
  return { id, ...done, missesForeground, nextSerial: minter.nextSerial };
}

export function nextStretch(request: StretchRequest, _signal: AbortSignal, answered: Promise<void>): Stretch {
  return whileStill(() => stretchOf(request, answered));
}
