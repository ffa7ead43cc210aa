// What the page is asked for snapshots, screenshots and frames.
import type { Args } from '../../../actions/catalog.ts';
import type { Box, Colour, Point } from '../geometry.ts';

/** The most refs that one call gives out. */
export const REF_RANGE_SIZE = 500_000;

/** The worker's leave to give out refs, with serials counted up from `from`. */
export interface RefRange {
  prefix: string;
  /** The state of the documents around this one. Refs from another lineage are stale. */
  lineage: string;
  from: number;
}

export interface ChangeOptions {
  /** Refs of fields that hold just what the agent asked for, so that their new value is no news. */
  filled?: string[];
  /** The action was a scroll, so what came into view is wanted too. */
  scrolled?: boolean;
  /** The action was a hover, so the controls that came with the pointer are wanted too. */
  hovered?: boolean;
}

export type View =
  | { kind: 'snapshot'; foregroundFirst?: boolean }
  | { kind: 'find' | 'presence'; phrase: string }
  | ({ kind: 'changes' } & ChangeOptions)
  | { kind: 'read' };

/** For each style sheet: the selectors of its `:hover` rules, by what they do. */
export type HoverStyles = [sheet: string, selectors: Record<string, string[]>][];

export interface Start {
  view: View;
  /** A ref. */
  within?: string;
  depth: number;
  backdrop?: Colour | null;
  obstacleCause?: string;
}

export interface ChunkRequest {
  /** What to begin, or the ID of an output under way. */
  from: Start | number;
  /** Bytes left. */
  room: number;
  /** Nothing is on this page of the output yet, so something must be printed even if it has to be split. */
  blank: boolean;
  /** Asks whether a full page misses the foreground. */
  judge: boolean;
  /** Absent for a view that gives no refs. */
  refRange?: RefRange;
}

export interface FrameChunk {
  id: number;
  text: string;
  bytes: number;
  /** `unseen`: changes were asked for, but the agent has not seen this document. */
  stop: 'end' | 'full' | 'pause' | 'unseen' | FrameSlot;
  missesForeground?: boolean;
  nextSerial: number;
  isLoading?: boolean;
  /** The page has asked for one of Chrome's own prompts since it was last looked at. */
  prompt?: Prompt;
}

export const PROMPTS = ['print', 'geolocation', 'notifications', 'camera', 'microphone', 'clipboard-read'] as const;
export type Prompt = (typeof PROMPTS)[number];

/** A frame whose content belongs at this point of the output. Only the worker can fetch it. */
export interface FrameSlot {
  handle: string;
  depth: number;
  backdrop: Colour | null;
  /** Why nothing in it can be reached. */
  obstacleCause?: string;
  /** Lines to put before its content, if it has any. */
  heading?: string;
}

export interface Mask {
  box: Box;
  label: string;
}

export interface Survey {
  /** With the scroll bars, as a picture has them. */
  width: number;
  height: number;
  masks: Mask[];
  /** Each is masked unless the worker can survey its document too. */
  frames: { handle: string; box: Box; content: ContentBox; upright: boolean }[];
}

/** Where a frame's document is drawn, and how much larger than its own pixels. */
export type ContentBox = Box & { scaleX: number; scaleY: number };

export interface SnapshotCalls {
  exchangeHoverStyles(earlier: HoverStyles): HoverStyles;
  incarnation(): number;
  nextChunk(request: ChunkRequest): FrameChunk;
  nextChange(): void;
  isInState(wanted: { ref: string; state: NonNullable<Args<'wait'>['state']> }): boolean;
  noteSecrets(): void;
  knowSecrets(secrets: readonly string[]): void;
  survey(): Survey;
  boxInView(ref: string): Box;
  ownOrigin(): string;
  indexInParent(): number;
  frameAtIndex(index: number): string | undefined;
  greetParent(token: string): void;
  frameThatGreets(token: string): string | undefined;
  frameTargets(): { handle: string; origin: string }[];
  frameContentBox(handle: string): ContentBox;
  pointThroughFrame(inner: { handle: string; point: Point }): Point;
  revealFrame(handle: string): void;
}
