// Makes a selector for an element, from what is likely to stay: never a number, and no class that tells a state.
import { findAll } from '../../profile/selectors.ts';
import { isRendered } from '../../visibility/index.ts';

const NAMING = ['data-qa', 'data-testid', 'data-test-id', 'data-test', 'name'];
const KINDS = ['role', 'type', 'contenteditable'];
const LABELS = ['aria-label', 'title', 'data-tooltip'];
const LASTING = /^[a-z_][a-z_:.[\]-]*\d?$/i;
const STATE =
  /(^|[_-])(active|selected|current|focus(ed)?|hover(ed)?|pressed|(dis|en)abled|open(ed)?|closed|empty|blank|(in)?valid|dirty|pristine|(un)?touched|loading|busy|hidden|visible|show[n]?|(un)?read|new|first|last|previous|ng|is|has)($|[_-])/i;
const CHOSEN = /(^|[_-])(active|selected|current)$/i;
const MOST_CLASSES = 8;

/** Some sites mark the pointer or the focus with a class that no word gives away. */
const classesAtFirstSight = new WeakMap<Element, string[]>();

/** Call as an event is captured, before the page has answered it. */
export function noteClasses(element: Element): void {
  for (let at: Element | null = element; at && !classesAtFirstSight.has(at); at = at.parentElement)
    classesAtFirstSight.set(at, [...at.classList]);
}

export function lastingClasses(element: Element): string[] {
  const before = classesAtFirstSight.get(element);
  return [...element.classList]
    .filter((name) => /^[a-z_][\w-]*$/i.test(name) && !/\d{4}|-\d+$/.test(name) && !STATE.test(name))
    .filter((name) => !before || before.includes(name))
    .slice(0, MOST_CLASSES);
}

function attributeOf(element: Element, name: string): string {
  return `[${name}="${element
    .getAttribute(name)
    ?.replace(/["\\]/g, '\\$&')
    .replace(/\s/g, (space) => (space === ' ' ? space : `\\${space.charCodeAt(0).toString(16)} `))}"]`;
}

/** A name that the site's authors gave it. One that holds `avoid` would tie the selector to one value. */
function nameOf(element: Element, avoid = ''): string | undefined {
  const isFit = (value: string | null): boolean =>
    value !== null && LASTING.test(value) && !(avoid && value.toLowerCase().includes(avoid));
  const id = element.getAttribute('id');
  if (id && isFit(id) && !/\d/.test(id)) return `#${CSS.escape(id)}`;
  const naming = NAMING.find((name) => isFit(element.getAttribute(name)));
  return naming && attributeOf(element, naming);
}

/** What the element itself offers. It may match others too. */
export function ownSelector(element: Element, avoid = ''): string {
  const classes = lastingClasses(element).filter((name) => !(avoid && name.toLowerCase().includes(avoid)));
  const kinds = KINDS.filter((name) => element.hasAttribute(name)).map((name) => attributeOf(element, name));
  return (
    CSS.escape(element.localName) +
    (nameOf(element, avoid) ?? [...classes.map((name) => `.${name}`), ...kinds].join(''))
  );
}

export function isTelling(selector: string): boolean {
  return /[#.]|\[(?!type=|contenteditable=)/.test(selector);
}

function ancestorsWithin(element: Element, scope: ParentNode): Element[] {
  const parent = element.parentElement;
  return parent && parent !== scope && parent !== document.documentElement
    ? [parent, ...ancestorsWithin(parent, scope)]
    : [];
}

/** From the nearest ancestor that tells anything, step by step. */
export function pathTo(element: Element, scope: ParentNode, avoid = ''): string {
  const own = ownSelector(element, avoid);
  const [parent] = ancestorsWithin(element, scope);
  return isTelling(own) || !parent ? own : `${pathTo(parent, scope, avoid)} > ${own}`;
}

function byPlace(element: Element, scope: ParentNode, isEnough: (selector: string) => boolean): string | undefined {
  let selector = '';
  for (const step of [element, ...ancestorsWithin(element, scope)]) {
    const alike = [...(step.parentElement?.children ?? [])].filter((each) => each.localName === step.localName);
    const place = alike.length > 1 ? `:nth-of-type(${alike.indexOf(step) + 1})` : '';
    selector = `${ownSelector(step)}${place}${selector && ` > ${selector}`}`;
    if (isEnough(selector) && isTelling(selector)) return selector;
  }
  return isEnough(selector) ? selector : undefined;
}

function anchored(element: Element, scope: ParentNode, own: string): string[] {
  return ancestorsWithin(element, scope)
    .map((ancestor) => ownSelector(ancestor))
    .filter(isTelling)
    .map((anchor) => `${anchor} ${own}`);
}

/** Matches this element alone in the scope, or alone among those that show. Undefined if nothing can. */
export function selectorFor(element: Element, scope: ParentNode, among: 'all' | 'shown' = 'all'): string | undefined {
  const isSole = (selector: string): boolean =>
    findAll(scope, selector).every((each) => each === element || (among === 'shown' && !isRendered(each)));
  const own = ownSelector(element);
  const candidates = isTelling(own) ? [own, ...anchored(element, scope, own)] : [...anchored(element, scope, own), own];
  return candidates.find(isSole) ?? byPlace(element, scope, isSole);
}

/**
 * For a control that will be free to click. Being alone on this page is too little, since another page may have a control
 * of the same make that does something else, so its label and its place go in too. Its twins, one in each message, match.
 */
export function narrowSelectorFor(control: Element): string | undefined {
  const label = LABELS.find((name) => /^[^\d@]{1,80}$/.test(control.getAttribute(name) ?? ''));
  const own = ownSelector(control) + (label ? attributeOf(control, label) : '');
  const isTwins = (selector: string): boolean =>
    findAll(document, selector).every((each) => !isRendered(each) || each.textContent === control.textContent);
  return anchored(control, document, own).find(isTwins) ?? byPlace(control, document, isTwins);
}

function chosenMark(element: Element): string | undefined {
  const state = ['aria-selected', 'aria-current'].find((name) => !/^(false|)$/.test(element.getAttribute(name) ?? ''));
  const chosen = [...element.classList].find((name) => CHOSEN.test(name));
  return state ? attributeOf(element, state) : chosen && `.${CSS.escape(chosen)}`;
}

function hasTwin(element: Element): boolean {
  const [first] = element.classList;
  return [...(element.parentElement?.children ?? [])].some(
    (other) =>
      other !== element &&
      other.localName === element.localName &&
      first !== undefined &&
      other.classList.contains(first),
  );
}

/**
 * For an element whose text changes with the account or the conversation. Its place in a list would go on naming today's
 * value, so an item of a list counts only by the mark that says that it is the chosen one.
 */
export function selectorForValue(element: Element, value: string, scope: ParentNode = document): string | undefined {
  const avoid = value.toLowerCase().replace(/^\W+/, '');
  const isSole = (selector: string): boolean =>
    findAll(scope, selector).every((each) => each === element || !isRendered(each));
  const own = pathTo(element, document, avoid);
  const line = [element, ...ancestorsWithin(element, document)];
  const marked = line.flatMap((step) => {
    const mark = chosenMark(step);
    if (!mark) return [];
    const [kind] = lastingClasses(step).filter((name) => !name.toLowerCase().includes(avoid));
    return step === element ? own + mark : `${kind ? `.${kind}` : ''}${mark} ${ownSelector(element, avoid)}`;
  });
  const isInList = element.closest('li, [role=option], [role=tab], [role=treeitem], [role=listitem]') !== null;
  const placed = line
    .slice(1)
    .filter((step) => nameOf(step, avoid) ?? !hasTwin(step))
    .map((step) => ownSelector(step, avoid))
    .filter(isTelling)
    .map((anchor) => `${anchor} ${own}`);
  return [
    ...(isInList ? marked : []),
    ...(nameOf(element, avoid) ? [own] : []),
    ...placed.slice(0, 1),
    own,
    ...marked,
    ...placed,
  ].find((selector) => element.matches(selector) && isSole(selector));
}
