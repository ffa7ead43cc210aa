import type { Frame } from '../frames/frames.ts';
import { Traversal } from './traversal.ts';

const LONGEST_READ_MS = 10_000;
const MOST_BYTES_PER_CHAR = 3;

/** A document and the frames in it that its visit may enter, as Markdown. */
export async function readWhole(frame: Frame, maxChars: number): Promise<{ text: string; cut: boolean }> {
  const budget = { bytes: maxChars * MOST_BYTES_PER_CHAR, until: Date.now() + LONGEST_READ_MS };
  const { text, stop } = await new Traversal(frame, { kind: 'read' }).next(frame.visit, budget);
  return { text: text.slice(0, maxChars).toWellFormed().trim(), cut: stop === 'cut' || text.length > maxChars };
}
