// An element's name, as it is shown and as it is fingerprinted.
import { type Control, capitalised, controlPhrase } from '../../shared/control-phrase.ts';
import { withDomCache } from '../dom/dom-cache.ts';
import { CONTROL_ROLES, roleOf } from '../dom/roles.ts';
import { redact } from '../dom/secrets.ts';
import { collapse, shorten } from '../dom/strings.ts';
import { drawsSomething, type LayoutCache, layoutCache, readableText } from '../visibility/index.ts';
import { type NamePart, namePartsOf } from './accname.ts';

const LONGEST_NAME = 300;
/** A label for screen readers is a few words. Anything longer that nobody can see is a message for someone else. */
export const LONGEST_UNSEEN_NAME = 60;
/** Roles that have no name in ARIA, though a page may make them clickable. */
const NAMELESS = new Set(['generic', 'none', 'listitem', 'paragraph', 'strong', 'emphasis', 'time', 'term', 'code']);

export interface Names {
  /** For an agent or the owner to read. */
  shown: string;
  /** For a fingerprint: scrolling, or filling another field, does not alter it. */
  steady: string;
}

function joined(parts: NamePart[], without?: NamePart['kind']): string {
  let text = '';
  for (const part of parts) if (part.kind !== without) text += part.text;
  return collapse(text);
}

export function namesOf(element: Element, role: string, layouts: LayoutCache): Names {
  const parts = namePartsOf(element, layouts, NAMELESS.has(role));
  let shown = joined(parts, 'unseen');
  const steady = parts.some(({ kind }) => kind !== 'plain') ? joined(parts, 'value') : shown;
  if (!shown && steady && drawsSomething(element)) shown = shorten(redact(steady), LONGEST_UNSEEN_NAME);
  if (!shown && !steady && CONTROL_ROLES.has(role) && !role.endsWith('box') && element.textContent?.trim()) {
    // All its text is hidden from screen readers, but not from a person.
    const text = collapse(readableText(element));
    return { shown: shorten(text, LONGEST_NAME), steady: text };
  }
  return { shown: shorten(redact(shown), LONGEST_NAME), steady };
}

/** The `steady` of `namesOf`. It has unseen text too, so nothing need be measured unless the element has no name. */
export function steadyNameOf(element: Element, role: string): string {
  const parts = namePartsOf(element, undefined, NAMELESS.has(role));
  return joined(parts, 'value') || namesOf(element, role, layoutCache()).steady;
}

/** The accessible name, without secrets. Text that a person cannot see is used only for an icon that has no other. */
export function nameOf(element: Element): string {
  return withDomCache(() => namesOf(element, roleOf(element), layoutCache()).shown);
}

/** With no name of its own, it goes by the words in it. */
export function controlOf(element: Element, ownName = nameOf(element)): Control {
  const role = roleOf(element);
  return { role: NAMELESS.has(role) ? 'element' : role, name: ownName || collapse(readableText(element)) };
}

/** `the button "Save"`. */
export function describe(element: Element, ownName?: string): string {
  return controlPhrase(controlOf(element, ownName));
}

/** `The button "Save" is disabled.` */
export function sentenceAbout(element: Element, predicate: string): string {
  return `${capitalised(describe(element))} ${predicate}.`;
}
