// Whether typing into a field has opened a list, which leaving the field would close.
import { watchMutations } from '../dom/mutations.ts';
import { contains, descendants } from '../dom/tree.ts';
import { isVisible } from '../visibility/index.ts';

const DECLARED =
  '[role=combobox], [role=combobox] *, [role=searchbox], [type=search], [list], [aria-autocomplete], [aria-controls], [aria-owns], [aria-haspopup]';
const ITEM = 'li, a, [role=option], [role=listbox], [role^=menuitem]';
/** How far above or below its field a list begins, in pixels. */
const WIDEST_GAP = 60;
const MOST_TOUCHED = 200;
const MOST_PARTS = 30;

export function saysItSuggests(field: Element): boolean {
  return field.matches(DECLARED);
}

function isBeside(field: Element, element: Element): boolean {
  const [own, { left, top, right, bottom }] = [field.getBoundingClientRect(), element.getBoundingClientRect()];
  return left < own.right && right > own.left && top < own.bottom + WIDEST_GAP && bottom > own.top - WIDEST_GAP;
}

function offersChoice(element: Element, typed: string): boolean {
  const text = element.textContent?.trim().toLowerCase() ?? '';
  // A button that typing enables is no suggestion.
  if (element.matches('button, label, [role=button], [role=alert]') || !text) return false;
  if (typed && text.length > typed.length && text.startsWith(typed)) return true;
  return [element, ...descendants(element).take(MOST_PARTS)].some((part) => {
    const { cursor, position } = getComputedStyle(part);
    return part.matches(ITEM) || cursor === 'pointer' || (part === element && /absolute|fixed/.test(position));
  });
}

/** Notes what the page redraws from now until `stop`. */
export class Redraws {
  readonly #touched = new Set<Element>();

  readonly stop = watchMutations((records) => {
    for (const node of records.flatMap(({ target, addedNodes }) => [target, ...addedNodes])) {
      const element = node instanceof Element ? node : node.parentElement;
      if (element && this.#touched.size < MOST_TOUCHED) this.#touched.add(element);
    }
  });

  showListAt(field: HTMLInputElement | HTMLTextAreaElement): boolean {
    const typed = field.value.trim().toLowerCase();
    return [...this.#touched].some(
      (each) => !contains(each, field) && isBeside(field, each) && offersChoice(each, typed) && isVisible(each),
    );
  }
}
