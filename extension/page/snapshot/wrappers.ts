// An item of a menu or a tree that only wraps a link or a button of the same name. The two get one line: the control's.
import { listenersOf } from '../dom/listeners.ts';
import { roleOf } from '../dom/roles.ts';
import { isDisabled } from '../elements/field-state.ts';
import { findSurface } from '../elements/hit-test.ts';
import { namesOf } from '../elements/names.ts';
import type { LayoutCache } from '../visibility/index.ts';

const ITEMS = new Set(['menuitem', 'treeitem', 'tab']);
const CONTROL = 'a[href], button';
const WORKS_BY_ITSELF = `${CONTROL}, [onclick], [draggable=true], [aria-expanded], [aria-checked], [aria-disabled=true]`;

/** Returns the control that an item can be folded into. */
export function wrappedControl(item: Element, role: string, layouts: LayoutCache): Element | undefined {
  if (!ITEMS.has(role) || item.matches(WORKS_BY_ITSELF) || listenersOf(item).has('press')) return undefined;
  const control = item.querySelector(CONTROL);
  if (!control || !findSurface(control, layouts)) return undefined;
  // Then it is the item that takes the click.
  if (layouts.of(control)?.style.pointerEvents === 'none' && !isDisabled(control)) return undefined;
  const { shown } = namesOf(item, role, layouts);
  return shown && shown === namesOf(control, roleOf(control), layouts).shown ? control : undefined;
}
