// The row or dialog that gives a control its meaning: "Delete" beside one invoice is not "Delete" beside another.
import { DIALOG, isEditor, isTextField } from '../dom/roles.ts';
import { childrenOf, parentOf } from '../dom/tree.ts';
import { isKnownView, viewOf } from '../elements/drawn-editors.ts';

/** What a row or dialog said when it was observed. */
export interface RowContext {
  readonly element: WeakRef<Element>;
  readonly isDialog: boolean;
  /** Its tag or role says that it is a row. */
  readonly isStated: boolean;
  readonly key: string;
  readonly texts: readonly string[];
  /** How many of the texts say which row this is. The rest may follow from what is typed into it. */
  readonly leading: number;
  /** Only the leading texts count: it is a dialog with fields, or too large to be one item. */
  readonly loose: boolean;
  /** It has words outside its controls, so nothing further out is needed to tell it from its neighbours. */
  readonly isDistinctive: boolean;
  readonly edits: number;
}

const ROW = 'tr, li, article, [role=row], [role=listitem], [role=article], [role=option], [role=treeitem]';
const NEVER_A_ROW = 'td, th, [role=cell], [role=gridcell], body, html, form, main, label';
const CONTROL = 'a, button, label, summary, [role=button], [role=link], [role=menuitem], [role=tab]';
const PASSING = `script, style, select, textarea, output, progress, [role=status], [role=alert], [role=timer], [role=tooltip],
  [role=menu], [role=listbox], [role=progressbar], [aria-live=polite], [aria-live=assertive], ${DIALOG}`;
/** With no attribute, these are none of the above. */
const PLAIN = new Set(['div', 'span', 'td', 'p', 'i', 'b', 'time']);
const KEYS = ['id', 'data-id', 'data-key', 'aria-label'];
const NO_KEY = JSON.stringify(KEYS.map(() => null));
const MAX_NODES = 200;
const MAX_LEADING = 3;
const MAX_TEXT = 300;
const MAX_LEVELS = 40;

const edits = new WeakMap<Element, number>();

/** Counts edits in each row, whose totals, counters and complaints then change without its becoming another row. */
export function watchEdits(): void {
  const count = (event: Event): void => {
    for (const at of event.composedPath()) if (at instanceof Element) edits.set(at, (edits.get(at) ?? 0) + 1);
  };
  addEventListener('input', count, true);
}

function hasSameShape(element: Element, other: Element | null): boolean {
  if (other?.localName !== element.localName) return false;
  // One row may have a badge that the next lacks.
  if (element.hasAttribute('class') && element.getAttribute('class') === other.getAttribute('class')) return true;
  if (other.childElementCount !== element.childElementCount) return false;
  let twin = other.firstElementChild;
  for (let child = element.firstElementChild; child && twin; child = child.nextElementSibling) {
    if (child.localName !== twin.localName) return false;
    twin = twin.nextElementSibling;
  }
  return true;
}

/** Virtual lists and cards seldom have a role, but they do have neighbours that are built alike. */
function isRepeated(element: Element): boolean {
  if (element.childNodes.length < 2 || element.matches(NEVER_A_ROW)) return false;
  const outer = element.parentElement?.childElementCount === 1 ? element.parentElement : element;
  const inner = (other: Element | null): Element | null =>
    outer === element ? other : (other?.firstElementChild ?? null);
  const alike =
    hasSameShape(element, inner(outer.nextElementSibling)) ||
    hasSameShape(element, inner(outer.previousElementSibling));
  return alike || element.matches('[data-index], [data-key], [data-id], [class~=row], [class~=item], [class~=card]');
}

function read(root: Element, isDialog: boolean): RowContext {
  const texts: string[] = [];
  const values: string[] = [];
  let firstField: number | undefined;
  let isDistinctive = false;
  let nodes = 0;
  const visit = (element: Element, inControl: boolean): void => {
    for (const child of childrenOf(element)) {
      if (++nodes > MAX_NODES) return;
      if (child instanceof Text) {
        const text = child.data.trim().slice(0, MAX_TEXT);
        if (text) texts.push(text);
        isDistinctive ||= !inControl && /[\p{L}\p{N}]/u.test(text);
      } else if (!(child instanceof Element)) continue;
      else if (PLAIN.has(child.localName) && !child.hasAttributes()) visit(child, inControl);
      else if (isTextField(child) || isEditor(child) || isKnownView(child)) {
        firstField ??= texts.length;
        if (child instanceof HTMLInputElement && child.type === 'text') values.push(child.value);
      } else if (child instanceof HTMLImageElement && !child.alt) {
        if (!inControl) values.push(child.src.slice(-MAX_TEXT));
      } else if (child.hasAttribute('alt') || child.hasAttribute('datetime')) {
        texts.push(child.getAttribute('alt') ?? child.getAttribute('datetime') ?? '');
      } else if (!child.matches(PASSING) && !(child.localName === 'tr' && !isDialog))
        visit(child, inControl || child.matches(CONTROL));
    }
  };
  visit(root, false);
  const large = nodes > MAX_NODES;
  const leading = large
    ? Math.min(firstField || MAX_LEADING, MAX_LEADING)
    : firstField === undefined
      ? texts.length
      : firstField || 1;
  return {
    element: new WeakRef(root),
    isDialog,
    isStated: root.matches(ROW),
    key: root.hasAttributes() ? JSON.stringify(KEYS.map((name) => root.getAttribute(name))) : NO_KEY,
    // A row of bare fields or pictures is told from the next only by what they hold.
    texts: isDistinctive ? texts : [...texts, ...values],
    leading: Math.min(leading, texts.length),
    loose: large || (isDialog && firstField !== undefined),
    isDistinctive,
    edits: edits.get(root) ?? 0,
  };
}

/** Text may be added, as a complaint under a field is; none that was there may go or change. */
function holds(then: RowContext, now: RowContext): boolean {
  if (then === now) return true;
  if (then.element.deref() !== now.element.deref() || then.key !== now.key) return false;
  const needed = then.loose || then.edits !== now.edits ? then.leading : then.texts.length;
  let found = 0;
  for (const text of now.texts) if (found < needed && text === then.texts[found]) found++;
  return found === needed;
}

export function hasSameContext(then: readonly RowContext[], now: RowContextReader, element: Element): boolean {
  const current = now.around(element);
  if (then.length === 0) return !current.some(({ isDialog }) => isDialog);
  return then.every((old) => {
    const around = old.element.deref();
    // A row is still that row when the neighbours that made it look like one have gone.
    const same = current.find((each) => each.element.deref() === around) ?? (around && now.reread(around, element));
    return same !== undefined && holds(old, same);
  });
}

/** Reads each row once, so use it only while nothing can change. */
export class RowContextReader {
  readonly #known = new Map<Element, readonly RowContext[]>();

  /** The rows around an element, as far out as the first distinctive one, then the dialog around those. */
  around(element: Element): readonly RowContext[] {
    const parent = parentOf(viewOf(element) ?? element);
    const outer = parent ? this.#from(parent, 0) : [];
    return element.matches('tr, [role=row], li, [role=listitem]')
      ? [read(element, false), ...this.#dialogs(outer)]
      : outer;
  }

  reread(row: Element, element: Element): RowContext | undefined {
    for (let at = parentOf(element); at; at = parentOf(at)) if (at === row) return read(row, row.matches(DIALOG));
    return undefined;
  }

  #dialogs(list: readonly RowContext[]): RowContext[] {
    return list.filter(({ isDialog }) => isDialog);
  }

  #from(element: Element, level: number): readonly RowContext[] {
    let found = this.#known.get(element);
    if (found) return found;
    if (element.matches(DIALOG)) found = [read(element, true)];
    else {
      const parent = level < MAX_LEVELS ? parentOf(element) : undefined;
      const outer = parent ? this.#from(parent, level + 1) : [];
      const stated = element.matches(ROW);
      // Cells of a stated row look alike too, but it is the row that gets recycled.
      const inStatedRow = outer[0] && !outer[0].loose && outer[0].isStated;
      const row = stated || (!inStatedRow && isRepeated(element)) ? read(element, false) : undefined;
      if (!row || (row.loose && !stated)) found = outer;
      else found = [row, ...(row.isDistinctive ? this.#dialogs(outer) : outer)];
    }
    this.#known.set(element, found);
    return found;
  }
}
