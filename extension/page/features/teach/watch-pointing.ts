// Lets the owner point at a name. The page does not hear the click.
import type { ValueHook } from '../../../../actions/profile.ts';
import type { Lesson, Pointed, Step } from '../../../shared/page-calls/teaching.ts';
import { addressesIn } from '../../../shared/sites/addresses.ts';
import { isSecret } from '../../dom/secrets.ts';
import { fetchPage } from '../../profile/account.ts';
import { CONTROL } from '../../profile/gate.ts';
import { findAll, type Scope, soleValue } from '../../profile/selectors.ts';
import { isRendered } from '../../visibility/index.ts';
import { ADDRESS } from './learn-recipients.ts';
import { echoesOf } from './learn-row.ts';
import type { Classroom } from './owner-input.ts';
import { selectorForValue } from './selector-for.ts';

type Pointing = Extract<Step, { name: 'account' | 'conversation' }>;

const LONGEST = 120;
const LABELS = ['aria-label', 'title', 'alt'];
const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
const MESSAGES = '[role=log], [role=grid], [role=row], tr';

/** Its text, or for a picture its label. */
function sourceOf(target: Element): { element: Element; attribute?: string; value: string } | undefined {
  const text = target.matches('input, textarea, select') ? '' : (target.textContent?.trim() ?? '');
  const element = target.closest(LABELS.map((name) => `[${name}]:not([${name}=""])`).join());
  const attribute = LABELS.find((name) => element?.getAttribute(name)?.trim());
  const label =
    element && attribute ? { element, attribute, value: element.getAttribute(attribute)?.trim() ?? '' } : undefined;
  // A heading stays the same from one kind of conversation to the next more often than what is in it.
  const heading = target.closest(HEADING);
  const holder = heading?.textContent?.trim() === text ? heading : target;
  // An avatar's initial is no name.
  return text.length > 1 || (text && !label) ? { element: holder, value: text } : label;
}

/** The first address at which a fresh copy of this page names the account too. */
async function pageNaming({ hook, value }: Pointed, signal: AbortSignal): Promise<string | undefined> {
  for (const path of new Set([location.pathname, location.pathname + location.search])) {
    const page = await fetchPage(path, signal).catch(() => undefined);
    if (page && soleValue({ ...hook, visible: undefined }, page) === value) return path;
  }
  return undefined;
}

/** A built-in's own way to read the account, on what was pointed at. Only that gives the ID by which rows name their sender. */
function accountAsBefore(target: Element, sources: ValueHook[]): Pointed | undefined {
  const control = target.closest(CONTROL);
  if (!control || target.closest(MESSAGES)) return undefined;
  for (const { attribute, pattern } of sources.filter((source) => source.attribute && source.pattern)) {
    for (const element of [control, ...findAll(control, '*')]) {
      const value = soleValue({ attribute, pattern }, element);
      const selector = value && selectorForValue(element, value);
      if (selector) return { hook: { in: 'page', selector, visible: true, attribute, pattern }, value };
    }
  }
  return undefined;
}

/** The whole page, or where several conversations show side by side, the one that this is in. */
function paneAround(element: Element, editor: string): Scope {
  const editors = findAll(document, editor).filter((each) => isRendered(each));
  let pane = element;
  while (pane.parentElement && editors.filter((each) => pane.parentElement?.contains(each)).length <= 1)
    pane = pane.parentElement;
  return editors.some((each) => pane.contains(each)) ? pane : document;
}

/** Returns what is wrong with it, in words for the owner, if anything is. */
async function pointedAt(target: Element, step: Pointing, signal: AbortSignal): Promise<Pointed | string> {
  const asBefore = step.name === 'account' && accountAsBefore(target, step.sources ?? []);
  if (asBefore) return asBefore;
  const source = isSecret(target) ? undefined : sourceOf(target);
  if (!source || source.value.length > LONGEST) return 'That is not a name. Click the words themselves.';
  const { element, attribute } = source;
  const isInMessage =
    element.closest(MESSAGES) ?? echoesOf(step.sent.text).find((echo) => echo.parentElement?.contains(element));
  if (isInMessage) return 'That belongs to one message. Click the name where the page always shows it.';
  const isAddress = step.name === 'account' && step.sent.kind === 'mail' && addressesIn(source.value).length === 1;
  const isAccount = step.name === 'account';
  const scope = isAccount ? document : paneAround(element, step.sent.composer.body.editor);
  const selector = selectorForValue(element, source.value, scope);
  const pattern = isAddress ? ADDRESS : undefined;
  const hook: ValueHook = { in: isAccount ? 'page' : 'near', selector, visible: true, attribute, pattern };
  const value = selector && soleValue(hook, scope);
  if (!value) return 'Nothing tells that from others like it. Click the name somewhere else, such as in the heading.';
  if (step.name === 'conversation') {
    return element.matches(step.account) ? "That is your own name again. Click the conversation's." : { hook, value };
  }
  // The composer had a page of its own, which may not name the account.
  const page = step.sent.timeOrigin === performance.timeOrigin ? undefined : await pageNaming({ hook, value }, signal);
  return { hook: page ? { ...hook, visible: undefined } : hook, value, page };
}

export function watchPointing({ signal, guide, report }: Classroom<Lesson>, step: Pointing): void {
  let pressed: Element | undefined;
  async function onEvent(event: MouseEvent): Promise<void> {
    const { target, type, isTrusted, shiftKey } = event;
    if (!isTrusted || !(target instanceof Element) || target === guide.host || shiftKey)
      return guide.outline(undefined);
    if (type === 'pointermove') return guide.outline(target);
    event.preventDefault();
    event.stopImmediatePropagation();
    if (type === 'pointerdown') pressed = target;
    if (type !== 'click' || !pressed) return;
    const pointed = await pointedAt(pressed, step, signal);
    pressed = undefined;
    if (typeof pointed === 'string') guide.complain(pointed);
    else report({ kind: 'pointed', pointed });
  }
  for (const type of ['pointermove', 'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick'] as const)
    addEventListener(type, onEvent, { capture: true, signal });
}
