// What a screenshot must not show.
import { PosternError } from '../../../actions/errors.ts';
import { type Box, intersect, overlaps } from '../../shared/geometry.ts';
import type { Survey } from '../../shared/page-calls/snapshot.ts';
import { boxOf, viewportBox } from '../dom/boxes.ts';
import { handleOf } from '../dom/handles.ts';
import { isTextField } from '../dom/roles.ts';
import { holdsSecret, isSecret, noteSecrets } from '../dom/secrets.ts';
import { descendants, parentOf } from '../dom/tree.ts';
import { isFilled } from '../elements/field-state.ts';
import { surfaceOf, unreachableCause } from '../elements/hit-test.ts';
import { resolveRef } from '../refs/refs.ts';
import { isRendered } from '../visibility/index.ts';
import { contentBox, isFrameElement } from './frames.ts';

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

export function survey(): Survey {
  noteSecrets();
  const survey: Survey = { width: innerWidth, height: innerHeight, masks: [], frames: [] };
  const viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  for (const element of descendants(document)) {
    const label = labelOf(element);
    if (!label && !isFrameElement(element)) continue;
    const box = boxOf(element);
    if (!overlaps(box, viewport) || !isRendered(element)) continue;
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
}

/** The part of an element that is in the viewport, after scrolling to it. */
export function boxInView(ref: string): Box {
  const element = resolveRef(ref);
  if (unreachableCause(element) === 'hidden') throw new PosternError('not_reachable', `${ref} is hidden.`);
  const surface = surfaceOf(element);
  surface.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  return intersect(boxOf(surface), viewportBox());
}
