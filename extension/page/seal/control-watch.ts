// Notes when the site's own control is worked after a seal, by the owner or by anyone.
import type { SiteProfile } from '../../../actions/profile.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { resolveHandle } from '../dom/handles.ts';
import { formAround, submissionOf } from '../dom/submission.ts';
import { activeElement, closest, contains, elementAt } from '../dom/tree.ts';
import { composerAround, openComposers } from '../profile/composers.ts';
import { classify } from '../profile/gate.ts';
import { BUTTON, groupOf, isField } from './form-group.ts';

const EVENTS = ['pointerdown', 'click', 'keydown', 'submit'];
const CAUSED_WITHIN_MS = 1500;

interface Watch {
  readonly stop: AbortController;
  isWorked: boolean;
  /** Set while the worker listens, which it does while a send waits. */
  tell?(): void;
}

/** By the sealed node's handle. */
const watches = new Map<string, Watch>();

/** From the window, an event inside a closed shadow root shows only the host. */
function receiverOf(event: Event): Element | undefined {
  const [seen] = event.composedPath() as Element[];
  const { clientX, clientY } = event as PointerEvent;
  const inner = event.type === 'pointerdown' ? elementAt(clientX, clientY) : activeElement();
  return seen?.nodeType === Node.ELEMENT_NODE && !(inner && seen !== document.body && contains(seen, inner))
    ? seen
    : inner;
}

/** `modified` is with Control or Command, and `plain` is without Shift too. */
function enterIn(event: Event): 'plain' | 'modified' | undefined {
  const { type, key, ctrlKey, metaKey, shiftKey } = event as KeyboardEvent;
  if (type !== 'keydown' || key !== 'Enter') return undefined;
  return ctrlKey || metaKey ? 'modified' : shiftKey ? undefined : 'plain';
}

function isPress(event: Event): boolean {
  return event.type === 'click' || (event.type === 'pointerdown' && (event as PointerEvent).button === 0);
}

/** One that only toggles or opens something sends nothing. */
function pressesButton(event: Event, receiver: Element): boolean {
  const button = isPress(event) && closest(receiver, (each) => each.matches(BUTTON));
  return (
    button instanceof Element && !button.matches('[aria-pressed], [aria-expanded], [aria-haspopup], [role=toolbar] *')
  );
}

function isSaveShortcut(event: Event): boolean {
  const { type, key, ctrlKey, metaKey, altKey } = event as KeyboardEvent;
  return type === 'keydown' && (ctrlKey || metaKey || altKey) && key.toLowerCase() === 's';
}

function sendsMessage(event: Event, receiver: Element, profile: SiteProfile, root: Element | undefined): boolean {
  const enter = enterIn(event);
  const isInEditorFrame = receiver.ownerDocument !== document;
  if (isInEditorFrame || (!enter && !isPress(event))) return enter === 'modified';
  const composer = composerAround(profile, receiver);
  if (root && composer && composer.root !== root) return false;
  if (classify(profile, receiver, 'click') === 'sending') return true;
  // In a mail, a plain Enter is a new line.
  return (
    composer !== undefined && (enter === 'modified' || (enter === 'plain' && profile.composer.channel !== undefined))
  );
}

function submitsForm(event: Event, receiver: Element, control: Element | undefined, key: string | undefined): boolean {
  const enter = enterIn(event);
  if (!control) return event.type === 'submit' || enter !== undefined || pressesButton(event, receiver);
  if (event.type === 'submit') return event.composedPath()[0] === formAround(control);
  if (contains(control, receiver) && (enter !== undefined || (!key && isPress(event)))) return true;
  // A form can have a second button, or a shortcut, that sends as well.
  if (isSaveShortcut(event)) return true;
  if (pressesButton(event, receiver)) return contains(formAround(control) ?? groupOf(control).container, receiver);
  if (!enter || !isField(receiver) || !groupOf(control, key).fields.includes(receiver)) return false;
  // Where the browser submits, it says so itself. Where a script does, any Enter may be its cue.
  return enter === 'modified' || !submissionOf(control, key ? 'Enter' : 'click');
}

/** The sealed control itself always counts. Any other that may send counts only while a send waits, when no agent acts. */
export function watchControl({ handle, profile, key }: ParamsOf<'watchControl'>): void {
  unwatchControl(handle);
  const watch: Watch = { stop: new AbortController(), isWorked: false };
  watches.set(handle, watch);
  function onEvent(event: Event): void {
    const receiver = event.isTrusted && receiverOf(event);
    if (!receiver) return;
    const sealed = resolveHandle(handle);
    const isWorked = profile
      ? sendsMessage(event, receiver, profile, sealed)
      : submitsForm(event, receiver, sealed, key);
    if (!profile && pressesButton(event, receiver)) pressedAt = event.timeStamp;
    const isOwnControl = sealed !== undefined && (profile !== undefined || contains(sealed, receiver));
    if (isWorked && (isOwnControl || watch.tell)) noteWorked();
  }
  function noteWorked(): void {
    watch.isWorked = true;
    watch.tell?.();
  }
  // A button elsewhere in the page counts if a request follows it.
  let pressedAt = Number.NEGATIVE_INFINITY;
  const requests = new PerformanceObserver((list) => {
    const followsPress = ({ initiatorType, startTime }: PerformanceResourceTiming): boolean =>
      /^(fetch|xmlhttprequest)$/.test(initiatorType) &&
      startTime >= pressedAt &&
      startTime < pressedAt + CAUSED_WITHIN_MS;
    if (watch.tell && (list.getEntries() as PerformanceResourceTiming[]).some(followsPress)) noteWorked();
  });
  requests.observe({ type: 'resource' });
  watch.stop.signal.addEventListener('abort', () => requests.disconnect());
  const editors = profile ? openComposers(profile).map(({ surface }) => surface.ownerDocument.defaultView) : [];
  for (const view of new Set([window, ...editors])) {
    for (const type of EVENTS) view?.addEventListener(type, onEvent, { capture: true, signal: watch.stop.signal });
  }
}

/** With `wait`, it answers only once that is so, from inside the event: the page may be gone a moment later. */
export function wasWorked({ handle, wait }: ParamsOf<'wasWorked'>, signal: AbortSignal): boolean | Promise<boolean> {
  const watch = watches.get(handle);
  if (!watch || watch.isWorked || !wait) return watch?.isWorked ?? false;
  return new Promise((resolve) => {
    watch.tell = () => resolve(true);
    signal.addEventListener('abort', () => {
      watch.tell = undefined;
    });
  });
}

/** Postern's own activation is next. */
export function unwatchControl(handle: string): void {
  watches.get(handle)?.stop.abort();
  watches.delete(handle);
}
