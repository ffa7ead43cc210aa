// Hears the owner's own presses and typing. A script can make trusted `input`, `focus` and `submit` events, but none of these.
import { isTextField } from '../../dom/roles.ts';
import { isSecret } from '../../dom/secrets.ts';
import { CONTROL } from '../../profile/gate.ts';
import { findAll } from '../../profile/selectors.ts';
import { noteClasses } from './selector-for.ts';

const FRAMES_EVERY_MS = 250;

/** What a step of the teaching is given. */
export interface Classroom<Lesson> {
  readonly signal: AbortSignal;
  /** Events on this are the guide's own. */
  readonly guide: { host: Element; complain(problem: string): void; outline(element: Element | undefined): void };
  report(lesson: Lesson): void;
}

interface Listeners {
  /** `control` is absent for Enter in a field. */
  press(control: Element | undefined): void;
  type?(field: HTMLElement): void;
}

/** The field or the editor that holds an element. It may be a frame's body. */
function fieldAround(element: HTMLElement): HTMLElement | undefined {
  if (element.matches('textarea') || isTextField(element)) return element;
  if (!element.isContentEditable) return undefined;
  return (element.parentElement && fieldAround(element.parentElement)) ?? element;
}

export function every(ms: number, signal: AbortSignal, act: () => void): void {
  const timer = setInterval(act, ms);
  signal.addEventListener('abort', () => clearInterval(timer));
}

export function hearOwner({ signal, guide }: Classroom<never>, { press, type }: Listeners): void {
  function onEvent(event: Event): void {
    const target = event.target as HTMLElement;
    if (!event.isTrusted || target === guide.host || target.nodeType !== Node.ELEMENT_NODE) return;
    noteClasses(target);
    const field = fieldAround(target);
    const { key, shiftKey, isComposing } = event as KeyboardEvent;
    const isPress = event.type === 'pointerdown' && (event as PointerEvent).button === 0;
    if (field) {
      if (isSecret(field)) return;
      if (event.type === 'beforeinput' || event.type === 'paste') type?.(field);
      if (key === 'Enter' && !shiftKey && !isComposing) press(undefined);
    } else if ((isPress || key === 'Enter' || key === ' ') && target.ownerDocument === document) {
      press(target.closest(CONTROL) ?? target.closest('svg')?.parentElement ?? target);
    }
  }
  // Adding the same listener again does nothing, and an editor's frame can be rewritten at any time.
  function listen(): void {
    const frames = findAll(document, 'iframe').map((frame) => (frame as HTMLIFrameElement).contentDocument);
    for (const view of [window, ...frames.map((page) => (page?.body?.isContentEditable ? page.defaultView : null))]) {
      for (const name of ['pointerover', 'pointerdown', 'keydown', 'beforeinput', 'paste'])
        view?.addEventListener(name, onEvent, { capture: true, signal });
    }
  }
  listen();
  every(FRAMES_EVERY_MS, signal, listen);
}
