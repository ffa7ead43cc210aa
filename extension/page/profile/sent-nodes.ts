// What an editor's nodes will be once the site sends them: without its hints and marks, and with each link's address.
import type { SiteProfile } from '../../../actions/profile.ts';
import { findAll } from './selectors.ts';

type BodyHooks = SiteProfile['composer']['body'];

/** A quoted message could imitate anything, so only what stands outside it counts. */
export function ownNodes(within: ParentNode, selector: string | undefined, { kept }: BodyHooks): Element[] {
  return findAll(within, selector).filter((element) => !(kept && element.closest(kept)));
}

/** Changes `copy`, which must not be in the page. */
export function dropUnsent<Copy extends ParentNode>(copy: Copy, hooks: BodyHooks): Copy {
  for (const node of ownNodes(copy, hooks.ignore, hooks)) node.remove();
  for (const wrapper of findAll(copy, hooks.unwrap)) wrapper.replaceWith(...wrapper.childNodes);
  return copy;
}

/** A copy that loads nothing and runs no element's code, with the one style that text depends on. */
export function inertCopy(element: HTMLElement): HTMLElement {
  const copy = document.implementation.createHTMLDocument().importNode(element, true);
  copy.style.whiteSpace = getComputedStyle(element).whiteSpace;
  return copy;
}

/** The editor itself, unless it holds something that is not sent. */
export function sentMarkup(surface: HTMLElement, hooks: BodyHooks): HTMLElement {
  const isPure = [hooks.ignore, hooks.unwrap].every((selector) => !selector || !surface.querySelector(selector));
  return isPure ? surface : dropUnsent(inertCopy(surface), hooks);
}

/** Changes `copy`: each link that shows only a label gets its address for a text. */
export function spellLinks<Copy extends ParentNode>(copy: Copy, { link }: BodyHooks): Copy {
  for (const chip of findAll(copy, link?.selector))
    chip.textContent = chip.getAttribute(link?.attribute ?? '') ?? chip.textContent;
  return copy;
}

/** The nodes whose text is the message's. */
export function sentText(surface: HTMLElement, hooks: BodyHooks): HTMLElement {
  const isPure = [hooks.ignore, hooks.link?.selector].every(
    (selector) => !selector || !surface.querySelector(selector),
  );
  return isPure ? surface : spellLinks(dropUnsent(inertCopy(surface), hooks), hooks);
}
