// Which controls an action would refuse, by the hit test, but without the scrolling that an action does.
import { type Box, encloses, overlaps, pointIn } from '../../shared/geometry.ts';
import { viewportBox } from '../dom/boxes.ts';
import { closest, contains, elementAt } from '../dom/tree.ts';
import { causeOf, coverCause, findClickPoint, inertCause, topModal } from '../elements/hit-test.ts';
import type { LayoutCache } from '../visibility/index.ts';

const isPinned = (element: Element): boolean => /^(fixed|sticky)$/.test(getComputedStyle(element).position);

export class Obstacles {
  readonly #viewport: Box = viewportBox();
  readonly #modal = topModal();
  readonly #overlay = this.#findOverlay();
  readonly #causes = new Map<Element, string>();

  /** A layer that stays over the whole viewport however the page is scrolled. */
  #findOverlay(): Element | undefined {
    const { x, y } = pointIn(this.#viewport, 0.01, 0.5);
    const hit = elementAt(x, y);
    return (
      hit &&
      closest(
        hit,
        (at) => getComputedStyle(at).position === 'fixed' && encloses(at.getBoundingClientRect(), this.#viewport),
      )
    );
  }

  #once(key: Element, cause: () => string): string {
    const known = this.#causes.get(key) ?? cause();
    this.#causes.set(key, known);
    return known;
  }

  #scrollsClear(surface: Element, cover: Element): boolean {
    const bar = closest(cover, isPinned);
    if (!bar || contains(bar, surface) || (this.#overlay && !contains(this.#overlay, surface))) return false;
    const mover = closest(
      surface,
      (at) => getComputedStyle(at).position === 'fixed' || at.scrollHeight > at.clientHeight + 1,
    );
    return mover !== undefined && mover.scrollHeight > mover.clientHeight + 1;
  }

  of(element: Element, surface: Element, layouts: LayoutCache): string | undefined {
    const modal = this.#modal;
    if (modal && !contains(modal, surface)) return this.#once(modal, () => inertCause(surface, modal) ?? '');
    const inert = (layouts.of(surface)?.mayBeInert ?? true) && inertCause(surface, modal);
    if (inert) return inert;
    const box = layouts.ownBox(surface);
    const outcome = overlaps(box, this.#viewport) ? findClickPoint(element, surface, box, layouts) : undefined;
    if (outcome instanceof Element) {
      if (contains(surface, outcome) || this.#scrollsClear(surface, outcome) || element.matches(':disabled'))
        return undefined;
      return contains(outcome, surface) ? causeOf(surface, outcome) : this.#once(outcome, () => coverCause(outcome));
    }
    const overlay = this.#overlay;
    if (outcome || !overlay || contains(overlay, surface)) return undefined;
    // What is itself in a fixed layer, such as the lower part of a long dialog, may well be above the curtain.
    return closest(surface, (at) => getComputedStyle(at).position === 'fixed')
      ? undefined
      : this.#once(overlay, () => coverCause(overlay));
  }
}
