// Drawn editors: those that draw their own text, and take input through a hidden text area or through EditContext.
// The field that takes the input stands for the editor, and its view is what a person sees and clicks.
import { domCached } from '../dom/dom-cache.ts';
import { editContextOf } from '../dom/edit-context.ts';
import { closest, nodesIn, parentOf } from '../dom/tree.ts';
import { isRendered, isVisible, layoutCache } from '../visibility/index.ts';

/** A field with a name is sent with its form, which an editor's never is. */
const HIDDEN_INPUT = 'textarea:not([name], [aria-hidden=true])';
const MAY_TAKE_INPUT = `${HIDDEN_INPUT}, [role=textbox]`;
const NEVER_A_VIEW = 'html, body, main, form, label';
const FIELD = 'input, textarea, [contenteditable]';
const MOST_WRAPPERS = 3;
const DEEPEST_TEXT_LAYER = 4;
const MOST_CHILDREN = 12;
const SMALLEST_VIEW = { width: 40, height: 10 };
const SLIVER = 4;

const views = new WeakSet<Element>();
/** Hidden fields that got the focus from a click on something else. */
const clickedViews = new WeakMap<Element, Element>();

function hasSizeOfView(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width >= SMALLEST_VIEW.width && height >= SMALLEST_VIEW.height && isVisible(element);
}

function isUnseen(field: Element): boolean {
  const box = layoutCache().box(field);
  if (!box || Math.min(box.right - box.left, box.bottom - box.top) <= SLIVER) return true;
  return Number(getComputedStyle(field).zIndex) < 0;
}

/** An editor shows the text cursor over its lines, which no ordinary element does unless it is told to. */
function invitesTyping(element: Element, depth = 0): boolean {
  if (element.matches(`${FIELD}, label`)) return false;
  if (getComputedStyle(element).cursor === 'text' && hasSizeOfView(element)) {
    const isOwnInput = (field: Element): boolean => isUnseen(field) || !isVisible(field);
    return [...element.querySelectorAll(`:scope > :is(${FIELD})`)].every(isOwnInput);
  }
  if (depth === DEEPEST_TEXT_LAYER || element.childElementCount > MOST_CHILDREN) return false;
  return [...element.children].some((child) => invitesTyping(child, depth + 1));
}

/** Only its name tells a terminal, where a line break or a control key would run something. */
export function isTerminal(field: Element): boolean {
  const names = `${field.getAttribute('aria-label')} ${field.className} ${parentOf(field)?.className}`;
  return /\b(terminal|[xh]term)\b/i.test(names);
}

function viewAround(field: Element): Element | undefined {
  let isOutOfFlow = false;
  let at = field;
  for (let wrappers = 0; wrappers < MOST_WRAPPERS; wrappers++) {
    isOutOfFlow ||= /absolute|fixed/.test(getComputedStyle(at).position);
    const parent = parentOf(at);
    if (!parent || parent.matches(NEVER_A_VIEW)) return undefined;
    at = parent;
    if (!hasSizeOfView(at)) continue;
    const isStated = at.matches('[role=textbox], [role=code]') || isTerminal(field) || editContextOf(field);
    return isStated || (isOutOfFlow && invitesTyping(at)) ? at : undefined;
  }
  return undefined;
}

const findView = domCached((field: Element): Element | null => {
  const hasContext = editContextOf(field) !== undefined && !field.hasAttribute('contenteditable');
  if (!(hasContext || field.matches(HIDDEN_INPUT)) || !isRendered(field)) return null;
  if (!isUnseen(field) && (!hasContext || field.firstChild || hasSizeOfView(field))) {
    const isBare = hasContext && !field.firstChild && getComputedStyle(field).position === 'absolute';
    if (!isBare) return hasContext ? field : null;
  }
  const clicked = clickedViews.get(field);
  const view = viewAround(field) ?? (clicked && isVisible(clicked) ? clicked : null);
  if (view) views.add(view);
  return view;
});

/** Where the editor that this field belongs to is drawn. Returns undefined for any other element. */
export function viewOf(field: Element): Element | undefined {
  return field.localName === 'textarea' || editContextOf(field) ? (findView(field) ?? undefined) : undefined;
}

const fieldsByView = domCached((root: Node): Map<Element, Element> => {
  const fields = new Map<Element, Element>();
  for (const field of (root as ParentNode).querySelectorAll(MAY_TAKE_INPUT)) {
    const view = viewOf(field);
    if (view && (!fields.has(view) || editContextOf(field))) fields.set(view, field);
  }
  return fields;
});

/** The field of the editor whose view this element is. */
export function fieldDrawnIn(element: Element): Element | undefined {
  return editContextOf(element) && viewOf(element) === element
    ? element
    : fieldsByView(Node.prototype.getRootNode.call(element)).get(element);
}

/** Cheap, and true only of a view that has been looked at. */
export function isKnownView(element: Element): boolean {
  return views.has(element);
}

/** Call after a click. A hidden field that it gave the focus belongs to what was clicked. */
export function noteFocusByClick(clicked: Element, focused: Element): void {
  if (clicked === focused || !focused.matches(HIDDEN_INPUT) || !isUnseen(focused)) return;
  const block = closest(clicked, (at) => !getComputedStyle(at).display.startsWith('inline'));
  if (block && !block.matches(NEVER_A_VIEW) && !clicked.closest('a, button, label')) clickedViews.set(focused, block);
}

interface Run {
  text: string;
  box: DOMRect;
  line: Element | undefined;
  isTyped: boolean;
}

function runsIn(view: Element): Run[] {
  const layouts = layoutCache();
  const range = new Range();
  const runs = (nodesIn(view, NodeFilter.SHOW_TEXT) as Text[]).flatMap((node) => {
    const parent = node.parentElement;
    const layout = parent && layouts.of(parent);
    if (!layout || parent.matches('textarea') || !layouts.textBox(node, layout)) return [];
    range.selectNodeContents(node);
    const line = closest(parent, (at) => !getComputedStyle(at).display.startsWith('inline'));
    return { text: node.data, box: range.getBoundingClientRect(), line, isTyped: layout.style.cursor === 'text' };
  });
  range.selectNodeContents(document);
  // Line numbers and tool tips show another cursor.
  return runs.some(({ isTyped }) => isTyped) || invitesTyping(view) ? runs.filter(({ isTyped }) => isTyped) : runs;
}

/** The lines that a view draws now, from the top. Editors keep them in any order, and draw spaces as no-break ones. */
export function drawnText(view: Element): string {
  const lines = [...Map.groupBy(runsIn(view), ({ line }) => line).values()]
    .map((runs) => ({ text: runs.map(({ text }) => text).join(''), first: runs[0] as Run, last: runs.at(-1) as Run }))
    .filter(({ text }) => /\S/.test(text))
    .sort((a, b) => a.first.box.top - b.first.box.top);
  const parts = lines.map(({ text, first }, index) => {
    const above = lines[index - 1];
    if (!above) return text;
    const pitch = Number.parseFloat(getComputedStyle(first.line ?? view).lineHeight) || first.box.height;
    const blanks = Math.floor((first.box.top - above.last.box.bottom) / pitch + 0.25);
    return '\n'.repeat(1 + Math.min(Math.max(blanks, 0), 100)) + text;
  });
  return parts
    .join('')
    .replaceAll('\u00a0', ' ')
    .replace(/[\u200b\ufeff]/g, '');
}

/** One block of text with room to spare around it leaves an editor nothing more to draw. */
export function drawsAll(view: Element): boolean {
  const runs = runsIn(view);
  const bottom = runs.reduce((lowest, { box }) => Math.max(lowest, box.bottom), -Infinity);
  const isSimple =
    new Set(runs.map(({ line }) => line)).size <= 1 && view.querySelectorAll('*').length <= MOST_CHILDREN;
  return isSimple && !view.querySelector('canvas') && bottom <= view.getBoundingClientRect().bottom;
}
