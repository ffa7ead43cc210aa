// What a screenshot must not show.
import { PosternError } from '../../../actions/errors.ts';
import { type Box, intersect, overlaps } from '../../shared/geometry.ts';
import type { Survey } from '../../shared/page-calls/snapshot.ts';
import { boxOf, viewportBox } from '../dom/boxes.ts';
import { withDomCache } from '../dom/dom-cache.ts';
import { shownData } from '../dom/echoes.ts';
import { handleOf } from '../dom/handles.ts';
import { isTextField } from '../dom/roles.ts';
import { holdsSecret, isSecret, knowsAnySecret, noteSecrets } from '../dom/secrets.ts';
import { descendants, parentOf, shadowRootOf } from '../dom/tree.ts';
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
  return knowsAnySecret() && drawsSecret(element) ? 'secret' : undefined;
}

/** Other than by its text nodes. */
function drawsSecret(element: Element): boolean {
  if (element instanceof HTMLSelectElement) return [...element.options].some(({ label }) => holdsSecret(label));
  if (element instanceof HTMLInputElement || isTextField(element))
    return holdsSecret(element.value || element.placeholder);
  if (!element.hasAttributes() || ![...element.attributes].some(({ value }) => holdsSecret(value))) return false;
  const drawn = ['::before', '::after'].map((pseudo) => getComputedStyle(element, pseudo).content);
  return [...drawn, element.getAttribute('alt') ?? ''].some(holdsSecret);
}

/** Where an element's own text repeats a secret, or a piece of one. Text can overflow its element's box. */
function echoesIn(element: Element): Box[] {
  const boxes: Box[] = [];
  for (const parent of [element, shadowRootOf(element)]) {
    for (let child = parent?.firstChild; child; child = child.nextSibling) {
      if (!(child instanceof Text) || (shownData(child) === child.data && !holdsSecret(child.data))) continue;
      const range = new Range();
      range.selectNodeContents(child);
      boxes.push(boxOf(range));
    }
  }
  return boxes;
}

export function survey(): Survey {
  return withDomCache(surveyPage);
}

function surveyPage(): Survey {
  noteSecrets();
  const survey: Survey = { width: innerWidth, height: innerHeight, masks: [], frames: [] };
  const viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  for (const element of descendants(document)) {
    const label = labelOf(element);
    const echoes = label ? [] : echoesIn(element).filter((box) => overlaps(box, viewport));
    survey.masks.push(...echoes.map((box) => ({ box, label: 'secret' })));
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
  if (unreachableCause(element) === 'hidden')
    throw new PosternError('not_reachable', `${ref} is hidden.`, { reason: 'hidden' });
  const surface = surfaceOf(element);
  surface.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  return intersect(boxOf(surface), viewportBox());
}
