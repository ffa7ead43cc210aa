// What a screenshot must not show.

import { PosternError } from '../../../actions/errors.ts';
import { type Box, boxOf, intersect, overlaps, viewportBox } from '../dom/boxes.ts';
import { handleOf } from '../dom/handles.ts';
import { barrierOf, surfaceOf } from '../dom/reach.ts';
import { resolveRef } from '../dom/refs.ts';
import { holdsSecret, isSecret, noteSecrets } from '../dom/secrets.ts';
import { isFilled, isTextField } from '../dom/state.ts';
import { descendants, parentOf } from '../dom/tree.ts';
import { contentBox, isFrameElement } from './frames.ts';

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
  frames: { handle: string; box: Box; content: ReturnType<typeof contentBox>; upright: boolean }[];
}

const EMBEDS = new Set(['object', 'embed', 'fencedframe']);

/** In a turned or mirrored frame, a secret is not where its offset says. */
function isUpright(frame: Element): boolean {
  for (let at: Element | undefined = frame; at; at = parentOf(at)) {
    const { transform, rotate, scale } = getComputedStyle(at);
    const { a, b, c, d, is2D } = new DOMMatrix(transform);
    if (!is2D || b !== 0 || c !== 0 || a <= 0 || d <= 0 || rotate !== 'none' || scale.includes('-')) return false;
  }
  return true;
}

function labelOf(element: Element): string | undefined {
  if (EMBEDS.has(element.localName)) return 'embedded content';
  const isField =
    isTextField(element) || element.hasAttribute('autocomplete') || element.hasAttribute('contenteditable');
  if (isField && element.localName !== 'form' && isSecret(element))
    return `secret, ${isFilled(element) ? 'filled' : 'empty'}`;
  if (isTextField(element)) return holdsSecret(element.value) ? 'secret' : undefined;
  for (let child = element.firstChild; child; child = child.nextSibling) {
    if (child instanceof Text && holdsSecret(child.data)) return 'secret';
  }
  return undefined;
}

export const maskCalls = {
  survey(): Survey {
    noteSecrets();
    const survey: Survey = { width: innerWidth, height: innerHeight, masks: [], frames: [] };
    const viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    for (const element of descendants(document)) {
      const label = labelOf(element);
      if (!label && !isFrameElement(element)) continue;
      const box = boxOf(element);
      if (!overlaps(box, viewport) || !element.checkVisibility({ visibilityProperty: true })) continue;
      if (label) survey.masks.push({ box, label });
      else
        survey.frames.push({
          handle: handleOf(element),
          box,
          content: contentBox(element),
          upright: isUpright(element),
        });
    }
    return survey;
  },

  /** The part of an element that is in the viewport, after scrolling to it. */
  boxInView(ref: string): Box {
    const element = resolveRef(ref);
    if (barrierOf(element) === 'hidden') throw new PosternError('not_reachable', `${ref} is hidden.`);
    const surface = surfaceOf(element);
    surface.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    return intersect(boxOf(surface), viewportBox());
  },
};
