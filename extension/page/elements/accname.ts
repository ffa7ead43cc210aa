// The accessible name computation (https://w3c.github.io/accname/), over the flat tree. Unlike a library's, it enters
// closed shadow roots and gives the name in parts, so that callers can leave out what a person cannot see, or what
// changes when another field is filled.
import { shownData } from '../dom/echoes.ts';
import { labelsOf } from '../dom/labels.ts';
import { CONTROL_ROLES, roleOf, VALUE_ROLES } from '../dom/roles.ts';
import { childrenOf, referencedBy } from '../dom/tree.ts';
import { isRendered, type LayoutCache } from '../visibility/index.ts';
import { shownValue } from './field-state.ts';
import { type Generated, generatedIn } from './generated-content.ts';

export interface NamePart {
  text: string;
  kind: 'plain' | 'unseen' | 'value';
}

const NAMED_BY_CONTENT = new Set([
  ...[...CONTROL_ROLES].filter((role) => !VALUE_ROLES.has(role)),
  ...['cell', 'columnheader', 'gridcell', 'heading', 'row', 'rowheader', 'tooltip'],
]);
/** A menu that opens inside its button, or a branch inside its tree item, is not part of that name. */
const KEPT_OUT = new Set(['menu', 'tree', 'dialog', 'alertdialog', 'tabpanel']);
const CAPTIONS = new Map([
  ['fieldset', 'legend'],
  ['table', 'caption'],
  ['figure', 'figcaption'],
  ['svg', 'title'],
]);
const DEFAULT_LABELS = new Map([
  ['submit', 'Submit'],
  ['reset', 'Reset'],
]);
const NO_TEXT = new Set(['script', 'style', 'template', 'noscript', 'title', 'desc']);
const FALLBACK_ONLY = new Set(['canvas', 'video', 'audio', 'iframe']);
const MAX_NODES = 400;

/** How the node was come to: as the target, through a label, or through `aria-labelledby`. */
interface Route {
  referenced: boolean;
  /** The referenced node is hidden, so hidden content counts. */
  withHidden: boolean;
}

const titles = new WeakMap<Element, string>();

/** Tooltip scripts take the title away while the pointer is over an element, so that the browser shows none of its own. */
function titleOf(element: Element): string | undefined {
  const title = element.getAttribute('title');
  if (title) titles.set(element, title);
  return title || (titles.has(element) && element.matches(':hover') ? titles.get(element) : undefined);
}

class Naming {
  readonly parts: NamePart[] = [];
  readonly #visited = new Set<Element>();

  constructor(
    private readonly target: Element,
    private readonly layouts: LayoutCache | undefined,
  ) {}

  /** Each step says whether it found any text, and the first that does ends the search. */
  element(element: Element, route: Route, byContent: boolean): boolean {
    if (!route.referenced && this.#references(element)) return true;
    this.#visited.add(element);
    const role = roleOf(element);
    if (element !== this.target && VALUE_ROLES.has(role)) return this.#embedded(element, role, route);
    return (
      this.#add(element.getAttribute('aria-label')) ||
      (role !== 'none' && this.#native(element, route)) ||
      ((byContent || NAMED_BY_CONTENT.has(role)) && this.#content(element, route)) ||
      this.#add(titleOf(element)) ||
      this.#add(
        element.getAttribute('placeholder') ??
          element.getAttribute('aria-placeholder') ??
          element.getAttribute('data-placeholder'),
      )
    );
  }

  #add(text: string | null | undefined, kind: NamePart['kind'] = 'plain'): boolean {
    if (!text || !/[^ \t\n\r\f]/.test(text)) return false;
    this.parts.push({ text, kind });
    return true;
  }

  #space(): void {
    this.parts.push({ text: ' ', kind: 'plain' });
  }

  #each(elements: Iterable<Element>, referenced: boolean): boolean {
    let found = false;
    for (const element of elements) {
      if (!referenced && this.#visited.has(element)) continue;
      const withHidden =
        element.ariaHidden === 'true' || !(isRendered(element) || getComputedStyle(element).display === 'contents');
      found = this.element(element, { referenced, withHidden }, true) || found;
      this.#space();
    }
    return found;
  }

  #references(element: Element): boolean {
    return element.hasAttribute('aria-labelledby') && this.#each(referencedBy(element, 'aria-labelledby'), true);
  }

  #embedded(element: Element, role: string, route: Route): boolean {
    const value =
      element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? shownValue(element);
    if (value !== undefined || element.matches('input, textarea, [contenteditable]')) return this.#add(value, 'value');
    const from = this.parts.length;
    const found =
      role === 'listbox'
        ? this.#each(element.querySelectorAll('[aria-selected=true]'), route.referenced)
        : this.#content(element, route);
    for (const part of this.parts.slice(from)) {
      if (part.kind === 'unseen') part.text = '';
      part.kind = 'value';
    }
    return found;
  }

  #native(element: Element, route: Route): boolean {
    if (this.#each(labelsOf(element), route.referenced)) return true;
    if (element instanceof HTMLInputElement) {
      if (element.type === 'image') return this.#add(element.alt);
      return (
        /^(button|submit|reset)$/.test(element.type) && this.#add(element.value || DEFAULT_LABELS.get(element.type))
      );
    }
    const tag = element.localName;
    if (tag === 'img' || tag === 'area') return this.#add(element.getAttribute('alt'));
    if (tag === 'optgroup' || tag === 'option') return this.#add(element.getAttribute('label'));
    const captionTag = CAPTIONS.get(tag);
    const caption = captionTag && element.querySelector(`:scope > ${captionTag}`);
    if (!caption) return false;
    return tag === 'svg' ? this.#add(caption.textContent) : this.#each([caption], route.referenced);
  }

  #content(element: Element, route: Route, showsText = true): boolean {
    if (FALLBACK_ONLY.has(element.localName)) return false;
    const ends = showsText ? generatedIn(element) : undefined;
    let found = this.#generated(ends?.[0]);
    for (const child of childrenOf(element)) {
      if (this.#visited.size + this.parts.length > MAX_NODES) break;
      if (child instanceof Element) found = this.#child(child, route) || found;
      else if (child instanceof Text && showsText) found = this.#text(child, element, route) || found;
    }
    return this.#generated(ends?.[1]) || found;
  }

  #generated(drawn: Generated | undefined): boolean {
    return drawn !== undefined && this.#add(drawn.text, drawn.isFaint ? 'unseen' : 'plain');
  }

  #text(text: Text, parent: Element, { withHidden, referenced }: Route): boolean {
    const data = shownData(text);
    if (!/[^ \t\n\r\f]/.test(data)) {
      this.#space();
      return false;
    }
    const layouts = this.layouts;
    const counts =
      !layouts || (withHidden && referenced) || !/\S/.test(data) || layouts.textBox(text, layouts.of(parent));
    return this.#add(data, counts ? 'plain' : 'unseen');
  }

  #child(child: Element, route: Route): boolean {
    if (this.#visited.has(child) || NO_TEXT.has(child.localName)) return false;
    const { display, visibility } = getComputedStyle(child);
    if (!route.withHidden && (display === 'none' || child.ariaHidden === 'true')) return false;
    const role = child.getAttribute('role') ?? '';
    if (KEPT_OUT.has(role) || (role === 'group' && this.target.role === 'treeitem')) return false;
    const apart =
      (display !== 'inline' && display !== 'contents') || child.localName === 'br' || child.localName === 'img';
    if (apart) this.#space();
    // A hidden target is named as it would be when shown, so that hiding it does not look like renaming it.
    const hidden =
      !route.withHidden && visibility !== 'visible' && getComputedStyle(this.target).visibility === 'visible';
    const found = hidden ? this.#content(child, route, false) : this.element(child, route, true);
    if (apart) this.#space();
    return found;
  }
}

/** `byContent` names an element by its content whatever its role. Without an `layouts`, all text is taken to be seen. */
export function namePartsOf(element: Element, layouts: LayoutCache | undefined, byContent: boolean): NamePart[] {
  const label = element.getAttribute('aria-label');
  if (label && /\S/.test(label) && !element.hasAttribute('aria-labelledby')) return [{ text: label, kind: 'plain' }];
  const naming = new Naming(element, layouts);
  naming.element(element, { referenced: false, withHidden: false }, byContent);
  return naming.parts;
}
