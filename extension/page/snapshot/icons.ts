// A person knows a bin from a pencil, where the markup gives neither a name.
import { firstElementsIn } from '../dom/tree.ts';

/** A fixed list, so that a class name cannot carry a message. */
const ICONS = new Set(
  `add attach back bell bookmark calendar cancel cart check close copy delete down download edit expand filter flag folder
  forward gear heart help home info left like link lock logout mail menu minus more next pause pencil play plus prev previous
  print refresh remove reply right save search send settings share sort star trash undo up upload user`.split(/\s+/),
);
const CLUES = ['class', 'id', 'data-icon', 'data-testid', 'href', 'xlink:href', 'src'];
const MOST_PARTS = 4;

/** As a state: `icon=trash`. The innermost part that names one is the picture itself. */
export function iconOf(control: Element): string[] {
  if (control.matches('input:not([type=image]), textarea, select, [contenteditable]')) return [];
  const parts = [control, ...firstElementsIn(control, MOST_PARTS)];
  const clues = parts.flatMap((part) => CLUES.map((name) => part.getAttribute(name)?.slice(0, 200) ?? '')).join(' ');
  const words = clues.replace(/\b(pull|float|text|align)-\w+/g, '').match(/[A-Z]?[a-z]+/g) ?? [];
  const icon = words.map((word) => word.toLowerCase()).findLast((word) => ICONS.has(word));
  return icon ? [`icon=${icon}`] : [];
}
