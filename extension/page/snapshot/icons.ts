// A person knows a bin from a pencil, where the markup gives neither a name.
import { overlaps } from '../../shared/geometry.ts';
import { redact } from '../dom/secrets.ts';
import { collapse } from '../dom/strings.ts';
import { firstElementsIn } from '../dom/tree.ts';
import { drawsSomething, hasSizedPseudo, isRendered, type LayoutCache } from '../visibility/index.ts';

/** A fixed list, so that a class name cannot carry a message. */
const ICONS = new Set(
  `add attach back bell bookmark calendar cancel cart check close copy delete down dots download edit ellipsis expand filter flag folder
  forward gear heart help home info kebab left like link lock logout mail menu minus more next pause pencil play plus prev previous
  print refresh remove reply right save search send settings share smiley sort star trash undo up upload user`.split(
    /\s+/,
  ),
);
const CLUES = ['class', 'id', 'data-icon', 'data-testid', 'href', 'xlink:href', 'src'];
const MOST_PARTS = 4;
const ROW = 'tr, li, [role=row], [role=listitem], [role=option], [role=treeitem], article';
/** A mark is a few words. Anything longer is a message for someone else. */
const LONGEST_MARK = 60;

/** A closed menu inside its button is no part of the picture. */
function isInPicture(part: Element): boolean {
  return (
    !(part.firstElementChild && getComputedStyle(part).display === 'none') &&
    getComputedStyle(part.parentElement ?? part).display !== 'none'
  );
}

/** As a state: `icon=trash`. The innermost part that names one is the picture itself. */
export function iconOf(control: Element): string[] {
  if (control.matches('input:not([type=image]), textarea, select, [contenteditable]')) return [];
  const parts = [control, ...firstElementsIn(control, MOST_PARTS).filter(isInPicture)];
  const clues = parts.flatMap((part) => CLUES.map((name) => part.getAttribute(name)?.slice(0, 200) ?? '')).join(' ');
  const words = clues.replace(/\b(pull|float|text|align)-\w+/g, '').match(/[A-Z]?[a-z]+/g) ?? [];
  const icon = words.map((word) => word.toLowerCase()).findLast((word) => ICONS.has(word));
  return icon ? [`icon=${icon}`] : [];
}

function isDrawn(icon: Element, layouts: LayoutCache): boolean {
  const hasRoom = (element: Element | null): boolean => {
    const box = element && layouts.box(element);
    return Boolean(box && overlaps(box, box, 2));
  };
  if (hasRoom(icon)) return drawsSomething(icon);
  return isRendered(icon, { opaque: true }) && hasSizedPseudo(icon) && hasRoom(icon.parentElement);
}

/** What a row's titled icon says, such as "Unread". Returns undefined for any other element. */
export function markOf(element: Element, layouts: LayoutCache): string | undefined {
  const title = element.hasAttributes() && (element.getAttribute('title') || element.getAttribute('aria-label'));
  if (!title || title.length > LONGEST_MARK || element.getElementsByTagName('*')[MOST_PARTS]) return undefined;
  if (element.textContent.trim() || !element.parentElement?.closest(ROW)) return undefined;
  if (element.querySelector('[title], [aria-label], [alt], a, button, input, select')) return undefined;
  return (isDrawn(element, layouts) && redact(collapse(title))) || undefined;
}
