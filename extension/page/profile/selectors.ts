// Applies a profile's hooks: selectors, and rules for reading a value.
import { PosternError } from '../../../actions/errors.ts';
import type { ValueHook } from '../../../actions/profile.ts';
import { isRendered } from '../visibility/index.ts';

export type Scope = Element | Document;

export function mismatch(what: string): PosternError {
  return new PosternError('profile_mismatch', `The site's profile does not fit this page: ${what}.`);
}

export function findAll(scope: ParentNode, selector: string | undefined): Element[] {
  return selector ? [...scope.querySelectorAll(selector)] : [];
}

/** Throws `profile_mismatch` unless there is exactly one. `hook` is its path in the profile. */
export function theOne<Found>(found: readonly Found[], hook: string): Found {
  const [first] = found;
  if (first === undefined || found.length > 1) throw mismatch(`\`${hook}\` matches ${found.length} times, not once`);
  return first;
}

/** A field's value, or any other element's text. A select gives its label, since its value may be a bare ID. */
export function contentOf(element: Element): string {
  if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.text ?? '';
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  return element.textContent ?? '';
}

/** The part of the page that a hook is read in. */
export function scopeOf(hook: ValueHook, part: Scope): Scope {
  if (hook.in === 'page') return part.ownerDocument ?? part;
  if (hook.in !== 'near' || !part.parentElement) return part;
  const hasMatch = findAll(part, hook.selector).some((each) => !hook.visible || isRendered(each));
  return hasMatch ? part : scopeOf(hook, part.parentElement);
}

function sourcesOf(hook: ValueHook, part: Scope): (string | null)[] {
  if (hook.in === 'url') return [location.href];
  const scope = scopeOf(hook, part);
  const itself = scope instanceof Element ? scope : scope.documentElement;
  const { selector, visible, attribute, label } = hook;
  const elements = selector ? [...(itself.matches(selector) ? [itself] : []), ...findAll(itself, selector)] : [itself];
  const textOf = (element: Element): string =>
    (label && (element.ariaLabel || element.getAttribute('title'))) || contentOf(element);
  return elements
    .filter((element) => !visible || isRendered(element))
    .map((element) => (attribute ? element.getAttribute(attribute) : textOf(element)));
}

/** The different values that a hook finds in this part of the page. */
export function valuesOf(hook: ValueHook, part: Scope): string[] {
  const pattern = hook.pattern && new RegExp(hook.pattern, 'u');
  const values = sourcesOf(hook, part).flatMap((source) => {
    if (source === null) return [];
    if (!pattern) return source.trim();
    const match = pattern.exec(source.trim());
    return match ? (match[1] ?? match[0]) : [];
  });
  return [...new Set(values)];
}

/** The value of a hook that must find exactly one. `path` is its place in the profile. */
export function theValue(hook: ValueHook, part: Scope, path: string): string {
  return theOne(valuesOf(hook, part), path);
}

/** Returns undefined where the hook finds no value, or several that differ. */
export function soleValue(hook: ValueHook | undefined, part: Scope): string | undefined {
  const values = hook ? valuesOf(hook, part) : [];
  return values.length === 1 ? values[0] : undefined;
}
