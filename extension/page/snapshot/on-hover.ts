// The lines of controls that come with the pointer. They read like any other, since an action brings the pointer first.
import { listenersOf } from '../dom/listeners.ts';
import { CONTROL_ROLES, roleOf, VALUE_ROLES } from '../dom/roles.ts';
import { redact } from '../dom/secrets.ts';
import { shorten } from '../dom/strings.ts';
import { hoverGroupOf, showsOnHover } from '../elements/hover-rules.ts';
import { LONGEST_UNSEEN_NAME, namesOf } from '../elements/names.ts';
import { ownFingerprint } from '../refs/fingerprint.ts';
import type { LayoutCache } from '../visibility/index.ts';
import { iconOf } from './icons.ts';
import type { Line } from './line.ts';
import { HANDLED } from './operable.ts';
import { conditionOf } from './states.ts';

type Parts = Omit<Line, 'parent' | 'depth'>;

/** For a control that is hidden now. Returns undefined if the pointer would not show it. */
export function hoverLineOf(element: Element, layouts: LayoutCache): Parts | undefined {
  const role = roleOf(element);
  if (VALUE_ROLES.has(role) || !hoverGroupOf(element, layouts)) return undefined;
  const { steady } = namesOf(element, role, layouts);
  const name = shorten(redact(steady), LONGEST_UNSEEN_NAME);
  const states = [...conditionOf(element, role, name).states, ...(name ? [] : iconOf(element))];
  const print = ownFingerprint(element, role, steady);
  return { node: element, role: CONTROL_ROLES.has(role) ? role : 'clickable', name, states, print };
}

function isOperable(element: Element): boolean {
  if (CONTROL_ROLES.has(roleOf(element)) || listenersOf(element).has('press') || element.matches(HANDLED)) return true;
  const isLeaf = element.childElementCount <= 1 && !element.querySelector('a[href], button, input, select, textarea');
  return isLeaf && getComputedStyle(element).cursor === 'pointer';
}

/** For an element that has no layout, and so is not walked. */
export function hoverLinesIn(group: Element, layouts: LayoutCache): Parts[] {
  const lines: Parts[] = [];
  if (!showsOnHover(group, layouts)) return lines;
  for (const element of [group, ...group.querySelectorAll('*')]) {
    const line = !lines.at(-1)?.node.contains(element) && isOperable(element) && hoverLineOf(element, layouts);
    if (line) lines.push(line);
  }
  return lines;
}
