// Fingerprints: what an element meant when it was observed.
import { domCachedValue } from '../dom/dom-cache.ts';
import { listenersOf, listensForItems } from '../dom/listeners.ts';
import { roleOf } from '../dom/roles.ts';
import { viewOf } from '../elements/drawn-editors.ts';
import { steadyNameOf } from '../elements/names.ts';
import { hasSameContext, type RowContext, RowContextReader } from './row-context.ts';

/** It may hold secrets and unseen text, so it is never shown. */
export interface Fingerprint {
  /** Role, name, type, and where it leads. */
  readonly own: string;
  readonly around: readonly RowContext[];
}

/** Containers are named by their content, which changes without making them something else. */
const CONTAINERS = new Set(['row', 'listitem', 'cell', 'gridcell']);

function formTarget(control: HTMLButtonElement | HTMLInputElement): string {
  const { form } = control;
  if (!form) return '';
  // Attributes, because a control named `action` would stand in for the property.
  const setting = (name: string): string | null =>
    control.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name);
  const action = setting('action');
  const address = action && URL.canParse(action, document.baseURI) ? new URL(action, document.baseURI).href : action;
  return `${setting('method')} ${address} ${setting('target')}`;
}

/** With the attribute, it says what the slower `href` would. The page's own fragment is no part of where a link leads. */
const linkBase = domCachedValue(() => document.baseURI.split('#', 1)[0] ?? '');

function purposeOf(element: Element): string {
  if (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) {
    const { type, name } = element;
    const sent = /^(submit|image|checkbox|radio)$/.test(type) ? element.getAttribute('value') : '';
    return `${type} ${name} ${sent} ${formTarget(element)}`;
  }
  const link = element.closest('a, area');
  if (!link) return '';
  return `${link.getAttribute('href')} ${linkBase()} ${link.getAttribute('download')}`;
}

export function ownFingerprint(element: Element, role: string, steadyName: string): string {
  // An editor may name its hidden field by the line that the caret is on.
  const name = role === 'textbox' && viewOf(element) ? steadyName.replace(/\d+/g, '') : steadyName;
  const isList = listenersOf(element).has('drop') || listenersOf(element).has('wheel') || listensForItems(element);
  const isContainer =
    CONTAINERS.has(role) || (isList && role === 'generic' && !element.matches('[aria-label], [draggable=true]'));
  return `${role}\n${isContainer ? '' : name}\n${purposeOf(element)}`;
}

export function readOwnFingerprint(element: Element): string {
  // A snapshot lists a frame as one, whatever role the page gave it.
  const role = /^i?frame$/.test(element.localName) ? 'iframe' : roleOf(element);
  return ownFingerprint(element, role, steadyNameOf(element, role));
}

export function stillHolds(then: Fingerprint, element: Element, own: string, reader: RowContextReader): boolean {
  return then.own === own && hasSameContext(then.around, reader, element);
}

/** The fingerprint as it is now, as text to compare or to hash. */
export function fingerprintOf(element: Element): string {
  const around = new RowContextReader().around(element);
  return JSON.stringify([
    readOwnFingerprint(element),
    ...around.map(({ key, texts, leading, loose }) => [key, loose ? texts.slice(0, leading) : texts]),
  ]);
}
