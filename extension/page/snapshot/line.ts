// One line of a snapshot, and its wording.
import type { Box } from '../../shared/geometry.ts';

/** Its strings have passed through `redact`. */
export interface Line {
  /** The element, or the first node of a run of text. */
  readonly node: Node;
  readonly parent?: Line;
  readonly depth: number;
  /** Empty for text. */
  readonly role: string;
  readonly name: string;
  readonly value?: string;
  /** A select's labels. */
  readonly options?: readonly string[];
  readonly states: readonly string[];
  /** The element's own fingerprint, if it is to have a ref. */
  readonly print?: string;
  /** What a person would click, if it is a control. */
  readonly surface?: Element;
  /** Printed only above something that is inside it. */
  readonly container?: boolean;
  /** Where a frame's document lies. */
  readonly frame?: Box;
}

/** Every line has every key, in one order, which keeps the code that reads them fast. */
export function lineUnder(parent: Line | undefined, parts: Omit<Line, 'parent' | 'depth'>): Line {
  const { node, role, name, value, options, states, print, surface, container, frame } = parts;
  const depth = parent ? parent.depth + 1 : 0;
  return { node, parent, depth, role, name, value, options, states, print, surface, container, frame };
}

export const LONGEST_VALUE = 500;
const MOST_OPTIONS = 25;

/** Without ref and indentation. `most` replaces the limits on the characters of a value and on options. */
export function wording(
  { role, name, value, options, states }: Line,
  marks: readonly string[] = [],
  most?: number,
): string {
  if (!role) return JSON.stringify(name);
  let text = name ? `${role} ${JSON.stringify(name)}` : role;
  if (value) {
    const kept = value.slice(0, most ?? LONGEST_VALUE).toWellFormed();
    text += ` value=${JSON.stringify(kept)}${value.length > kept.length ? `+${value.length - kept.length}` : ''}`;
  }
  if (options) {
    const kept = options.slice(0, most ?? MOST_OPTIONS);
    text += ` options=${JSON.stringify(kept)}${options.length > kept.length ? `+${options.length - kept.length}` : ''}`;
  }
  return states.length + marks.length > 0 ? `${text} [${[...states, ...marks].join(', ')}]` : text;
}
