// The page can change between the hit test and the arrival of trusted input. The interceptor checks each event again as
// it arrives, and blocks whatever would go to the wrong element or to one that is no longer what it was.
import type { InputFault, Verdict } from '../../../actions/page-answers.ts';
import type { Point } from '../../shared/geometry.ts';
import type { Gesture } from '../../shared/page-calls/input.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { roleOf } from '../dom/roles.ts';
import { activeElement, contains, elementAt, shadowRootOf } from '../dom/tree.ts';
import { isDisabled } from '../elements/field-state.ts';
import { findSurface, hits } from '../elements/hit-test.ts';
import { describe } from '../elements/names.ts';
import { layoutCache } from '../visibility/index.ts';
import { type ActionTarget, targetOf } from './actionability.ts';
import { keepInBackground } from './background-tabs.ts';
import { noteInput } from './dom-idle.ts';
import { waitForReattach } from './foreign-frames.ts';

const POINTER = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
const KEYBOARD = ['keydown', 'keypress', 'beforeinput', 'keyup', 'click'];
const CLIPBOARD = ['copy', 'cut', 'paste'];
const GESTURES: Record<Gesture, { events: string[]; checked: string[]; last?: string }> = {
  click: { events: POINTER, checked: ['pointerup', 'click'], last: 'click' },
  double: { events: POINTER, checked: ['pointerdown', 'pointerup', 'click', 'dblclick'], last: 'dblclick' },
  context: { events: POINTER, checked: ['contextmenu'], last: 'contextmenu' },
  hover: { events: ['pointermove'], checked: [], last: 'pointermove' },
  grab: { events: POINTER, checked: [], last: 'pointerdown' },
  key: { events: KEYBOARD, checked: ['click'], last: 'keyup' },
  text: { events: KEYBOARD, checked: ['keydown', 'beforeinput'] },
};
/** Controls of these roles do nothing until the click. Menus, options and tabs often act on the press. */
const AWAITS_CLICK = new Set(['button', 'link', 'checkbox', 'radio', 'switch']);
/** A worker that died must not leave the page deaf. */
const LIFETIME_MS = 60_000;

export function blockEvent(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function toggleStateOf(element: Element): string {
  return [element.ariaExpanded, element.ariaPressed, element.ariaChecked].join();
}

class HitTargetInterceptor {
  readonly decided = Promise.withResolvers<Verdict>();
  readonly #removed = new AbortController();
  readonly #toggleState: string | undefined;
  readonly #focusedBefore = activeElement();
  readonly #delivered = new Set<string>();
  #verdict: Verdict | undefined;
  #pressedAt: Point | undefined;

  /** With no target, every event is held back: the document is one around the target's. */
  constructor(
    private readonly target: ActionTarget | undefined,
    private readonly gesture: Gesture,
  ) {
    this.#toggleState = target && toggleStateOf(target.element);
    const { signal } = this.#removed;
    AbortSignal.timeout(LIFETIME_MS).addEventListener('abort', () => this.remove());
    for (const type of GESTURES[gesture].events) {
      addEventListener(type, (event) => event.isTrusted && this.#onEvent(event), { capture: true, signal });
    }
    if (gesture === 'key') for (const type of CLIPBOARD) addEventListener(type, blockEvent, { capture: true, signal });
    if (target) keepInBackground(target.element, signal);
  }

  remove(): Verdict {
    this.#removed.abort();
    // A key can move the focus out of the document, and an element can remove itself as the button comes up.
    const isWhole = this.#delivered.has('pointerup') ? this.gesture === 'click' : !this.#pressedAt;
    return this.#decide({ got: this.#delivered.size === 0 ? 'nothing' : isWhole ? 'all' : 'part' });
  }

  #decide(verdict: Verdict): Verdict {
    this.#verdict ??= verdict;
    this.decided.resolve(this.#verdict);
    return this.#verdict;
  }

  #onEvent(event: Event): void {
    const { checked, last } = GESTURES[this.gesture];
    const isDue = !this.#verdict && (this.#delivered.size === 0 || checked.includes(event.type));
    const fault = isDue ? this.#faultOf(event) : undefined;
    if (fault) this.#decide({ got: this.#receivedDespite(fault), fault });
    if ((this.#verdict?.fault && !this.#isHarmlessRelease(event)) || this.#followsFocusAway(event)) {
      blockEvent(event);
      return;
    }
    this.#delivered.add(event.type);
    if (event.type === last) this.#decide({ got: 'all' });
    // Enter can leave the page before it comes up. If its click is held back after all, `remove` says so.
    if (this.gesture === 'key') this.decided.resolve({ got: 'all' });
  }

  /** A press may put a lasso or a shield under the pointer. Without the release, the page would go on dragging it. */
  #isHarmlessRelease({ type, target }: Event): boolean {
    if (this.#verdict?.got !== 'all' || (type !== 'pointerup' && type !== 'mouseup')) return false;
    const isBare = target instanceof HTMLDivElement && !target.firstChild && !shadowRootOf(target);
    return isBare && target.parentElement === document.body && roleOf(target) === 'generic';
  }

  /** If `keydown` moved the focus, the rest of the key would work whatever has it now. */
  #followsFocusAway({ type }: Event): boolean {
    if (this.gesture !== 'key' || (type !== 'keypress' && type !== 'beforeinput')) return false;
    const focused = activeElement();
    return !focused || !this.target || !contains(this.target.element, focused);
  }

  /** From the window, an event inside a closed shadow root shows only the host. */
  #receiverOf(event: Event): Element | undefined {
    const [seen] = event.composedPath();
    const isPointer = event instanceof MouseEvent && this.gesture !== 'key';
    if (isPointer && (!this.#pressedAt || event.type === 'pointerup')) {
      this.#pressedAt = { x: event.clientX, y: event.clientY };
    }
    const inner = this.#pressedAt ? elementAt(this.#pressedAt.x, this.#pressedAt.y) : activeElement();
    if (!(seen instanceof Element)) return inner;
    return inner && contains(seen, inner) ? inner : seen;
  }

  #inTheWay(receiver: Element | undefined): InputFault {
    const what = receiver ? describe(receiver) : 'something else';
    if (!this.#pressedAt) return { code: 'not_reachable', cause: `${what} took the focus`, reason: 'no_focus' };
    const hasMoved = receiver && this.target && contains(receiver, this.target.element);
    if (hasMoved) return { code: 'not_reachable', cause: 'the element moved', reason: 'moving' };
    return { code: 'not_reachable', cause: `${what} came under the pointer`, reason: 'covered' };
  }

  #faultOf(event: Event): InputFault | undefined {
    const receiver = this.#receiverOf(event);
    if (!this.target || !receiver) return this.#inTheWay(receiver);
    const { element, stillValid } = this.target;
    const hasBegun = this.#delivered.size > 0;
    if (hasBegun && (!element.isConnected || !findSurface(element, layoutCache()) || isDisabled(element))) {
      return { code: 'not_reachable', cause: 'the element went away', reason: 'hidden' };
    }
    if (!element.isConnected) return { code: 'element_changed', cause: 'the element was removed' };
    // Enter in a field clicks its form's button.
    const isImplicit = this.gesture === 'key' && hasBegun;
    const isOnTarget = this.#pressedAt ? hits(element, receiver) : isImplicit || contains(element, receiver);
    if (!isOnTarget) return this.#inTheWay(receiver);
    if (hasBegun && this.gesture === 'text') return undefined;
    return passes(() => stillValid(receiver)) ? undefined : { code: 'element_changed', cause: 'the element changed' };
  }

  /** A placeholder gives way to its field as it gets the focus. */
  #hasBecomeField(element: Element): boolean {
    const focused = activeElement();
    if (!focused || focused === this.#focusedBefore || roleOf(focused) !== 'textbox') return false;
    return focused === element || !element.isConnected || !findSurface(element, layoutCache());
  }

  /** A control that acts on the press has had its whole effect, though what it opened then took the release. */
  #receivedDespite({ code }: InputFault): Verdict['got'] {
    if (this.#delivered.size === 0 || !this.target) return 'nothing';
    if (this.gesture !== 'click') return 'part';
    const { element } = this.target;
    if (toggleStateOf(element) !== this.#toggleState) return 'all';
    if (this.#hasBecomeField(element)) return 'all';
    if (code === 'element_changed') return 'part';
    const actsOnPress = element.hasAttribute('aria-haspopup') || !AWAITS_CLICK.has(roleOf(element));
    return actsOnPress || this.#delivered.has('pointerup') ? 'all' : 'part';
  }
}

export function passes(check: () => boolean): boolean {
  try {
    return check();
  } catch {
    return false;
  }
}

let installed: { interceptor: HitTargetInterceptor; inputId: string } | undefined;

/** `inputId` names this one input. Without `actionPoint`, nothing at all may land in this document. */
export async function installInterceptor(input: ParamsOf<'installInterceptor'>): Promise<void> {
  const { inputId, actionPoint, gesture } = input;
  installed?.interceptor.remove();
  const target = actionPoint === undefined ? undefined : targetOf(actionPoint);
  installed = { inputId, interceptor: new HitTargetInterceptor(target, gesture) };
  await waitForReattach();
  if (gesture !== 'text') noteInput();
}

/** Answers from inside the event, before the page's own handlers can open a dialog or leave the page. */
export function awaitVerdict(inputId: string): Promise<Verdict> | Verdict {
  return installed?.inputId === inputId ? installed.interceptor.decided.promise : { got: 'nothing' };
}

export function removeInterceptor(inputId: string): Verdict {
  return installed?.inputId === inputId ? installed.interceptor.remove() : { got: 'nothing' };
}
