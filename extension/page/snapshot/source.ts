// What the pager draws an output from.
import type { FrameSlot } from '../../shared/page-calls/snapshot.ts';
import type { RefAllocator } from '../refs/refs.ts';

/** The next fragment of an output. It is printed only if it fits. */
export interface Fragment {
  /** Whole lines, each ended. */
  text: string;
  /** Cuts it when it does not fit even alone. `room` is in bytes. */
  split(room: number): [head: string, rest?: Fragment];
  /** Called once it has been printed. */
  printed?(): void;
  frame?: FrameSlot;
}

/** One output of one document, made as it is asked for. */
export interface Source {
  /** Called before each chunk. The page may have changed since the last. */
  resume(allocator: RefAllocator, newPage: boolean): void;
  /** The fragment that would be printed now; undefined while it is still being looked for; null at the end. */
  peek(): Fragment | undefined | null;
  advance(): void;
  /** Whether the output so far leaves out an open dialog or part of the viewport. */
  missesForeground?(): boolean;
  /** Called once the end of the output has been sent, and before any script of the page can run. */
  afterAnswer?(): void;
}

const encoder = new TextEncoder();
let scratch = new Uint8Array(4096);

export function byteLength(text: string): number {
  if (!/[\x80-\uffff]/.test(text)) return text.length;
  if (scratch.length < text.length * 3) scratch = new Uint8Array(text.length * 3);
  return encoder.encodeInto(text, scratch).written;
}

/** How many characters fit, ending at a space where there is one near. At least one does. */
export function fittingLength(text: string, room: number): number {
  const { read } = encoder.encodeInto(text, new Uint8Array(Math.max(room, 4)));
  if (read === text.length) return read;
  const gap = Math.max(text.lastIndexOf('\n', read - 1), text.lastIndexOf(' ', read - 1));
  return gap > read / 2 ? gap + 1 : read;
}
