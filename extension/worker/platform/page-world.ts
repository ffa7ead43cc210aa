// The scripts that the debugger runs in a page's own world. They give it no input, and nothing is trusted to them: a
// page that fools one only gives an element a ref, its agent a note, or itself less time to answer input.
import type { Prompt } from '../../shared/page-calls/snapshot.ts';
import {
  ASK_LISTENERS_EVENT,
  ASK_TIMERS_EVENT,
  LISTENERS_EVENT,
  type ListenerKind,
  PRINT_EVENT,
  PROMPT_MARK,
  TIMERS_EVENT,
  type TimerReport,
} from '../../shared/page-protocol.ts';

const KINDS: Record<ListenerKind, string[]> = {
  press: ['click', 'dblclick', 'mousedown', 'pointerdown', 'mouseup', 'contextmenu', 'dragstart'],
  hover: ['mouseenter', 'mouseover', 'pointerenter'],
  drop: ['drop', 'dragover'],
  wheel: ['wheel', 'mousewheel'],
};

/** Notes each element that is given a listener, and tells Postern's world of the new ones when that asks. */
function watchListeners(askEvent: string, tellEvent: string, kindOf: Record<string, ListenerKind>): void {
  const MOST_UNTOLD = 20_000;
  const CONTROL = /^(button|input|select|textarea|option)$/;
  // An earlier copy answers this.
  if (!dispatchEvent(new Event(askEvent, { cancelable: true }))) return;
  const kinds = new WeakMap<Element, string>();
  let untold: WeakRef<Element>[] = [];

  function note(target: unknown, type: unknown): void {
    const kind = typeof type === 'string' && Object.hasOwn(kindOf, type) && kindOf[type];
    if (!kind || !(target instanceof Element) || CONTROL.test(target.localName)) return;
    const known = kinds.get(target) ?? '';
    if (known.includes(kind)) return;
    kinds.set(target, `${known} ${kind}`);
    if (untold.push(new WeakRef(target)) > MOST_UNTOLD) untold = untold.slice(MOST_UNTOLD / 2);
  }
  function noting<Method extends (...args: never[]) => unknown>(method: Method, type?: string): Method {
    const apply = (real: Method, self: unknown, args: unknown[]): unknown => {
      if (args[0]) note(self, type ?? args[0]);
      return Reflect.apply(real, self, args);
    };
    return new Proxy(method, { apply });
  }

  addEventListener(askEvent, (ask) => {
    ask.preventDefault();
    if (ask.cancelable) return;
    untold = untold.filter((each) => {
      const element = each.deref();
      if (!element?.isConnected) return element !== undefined;
      element.dispatchEvent(new CustomEvent(tellEvent, { detail: kinds.get(element), composed: true }));
      return false;
    });
  });
  EventTarget.prototype.addEventListener = noting(EventTarget.prototype.addEventListener);
  for (const { prototype } of [HTMLElement, SVGElement]) {
    for (const type of Object.keys(kindOf)) {
      const set = Object.getOwnPropertyDescriptor(prototype, `on${type}`)?.set;
      if (set) Object.defineProperty(prototype, `on${type}`, { set: noting(set, type) });
    }
  }
}

/** Notes when each timer is due, so that Postern's world waits only for those that an input set off. */
function watchTimers(askEvent: string, tellEvent: string): void {
  type Method = (...args: unknown[]) => unknown;
  type Timer = TimerReport['pending'][number];
  const SOON_MS = 2000;
  // An earlier copy answers this.
  if (!dispatchEvent(new Event(askEvent, { cancelable: true }))) return;
  const pending = new Map<unknown, Timer>();
  const now = performance.now.bind(performance);
  let running: Timer | undefined;
  let seen = 0;

  function set(real: Method, self: unknown, [callback, ...rest]: unknown[], repeats: boolean): unknown {
    if (typeof callback !== 'function') return Reflect.apply(real, self, [callback, ...rest]);
    const delay = Math.max(0, Number(rest[0]) | 0);
    function fire(this: unknown, ...args: unknown[]): unknown {
      running = timer;
      if (repeats) Object.assign(timer, { turn: timer.turn + 1, dueAt: now() + delay });
      else pending.delete(id);
      try {
        return Reflect.apply(callback as Method, this, args);
      } finally {
        running = undefined;
      }
    }
    const id = Reflect.apply(real, self, [fire, ...rest]) as number;
    const timer = { root: running?.root ?? id, turn: running ? running.turn + 1 : 0, dueAt: now() + delay };
    pending.set(id, timer);
    seen++;
    return id;
  }
  function clear(real: Method, self: unknown, args: unknown[]): unknown {
    pending.delete(Number(args[0]));
    return Reflect.apply(real, self, args);
  }
  function wrap(name: string, apply: typeof clear): void {
    // A frame's function can be lent to another window, whose timers are its own.
    const own: typeof clear = (real, self, args) =>
      ((self ?? window) === window ? apply : Reflect.apply)(real, self, args);
    Reflect.set(window, name, new Proxy(Reflect.get(window, name), { apply: own }));
  }

  wrap('setTimeout', (real, self, args) => set(real, self, args, false));
  wrap('setInterval', (real, self, args) => set(real, self, args, true));
  wrap('clearTimeout', clear);
  wrap('clearInterval', clear);
  addEventListener(askEvent, (ask) => {
    ask.preventDefault();
    const soon = now() + SOON_MS;
    const detail: TimerReport = { seen, pending: [...pending.values()].filter(({ dueAt }) => dueAt < soon) };
    dispatchEvent(new CustomEvent(tellEvent, { detail }));
  });
}

/** Chrome's print dialog stops its page until the owner closes it, and a permission prompt shows only to them. */
function watchPrompts(printEvent: string, mark: string): void {
  type Method = (...args: unknown[]) => unknown;
  // A frame of another origin keeps what it says to itself.
  let outer: Window = window;
  while (outer.frameElement) outer = outer.parent;
  const tell = (detail: Prompt): unknown => outer.performance.mark(mark, { detail });
  function wrap(owner: object | undefined, name: string, passes: (args: unknown[]) => boolean): void {
    const method: Method | undefined = owner && Reflect.get(owner, name);
    const apply = (real: Method, self: unknown, args: unknown[]): unknown =>
      passes(args) ? Reflect.apply(real, self, args) : undefined;
    if (owner && method) Reflect.set(owner, name, new Proxy(method, { apply }));
  }
  function asks(name: Prompt): true {
    navigator.permissions.query({ name } as PermissionDescriptor).then(
      ({ state }) => state === 'prompt' && tell(name),
      () => undefined,
    );
    return true;
  }

  wrap(window, 'print', () => {
    const isOwners =
      outer.navigator.userActivation.isActive && outer.dispatchEvent(new Event(printEvent, { cancelable: true }));
    if (!isOwners) tell('print');
    return isOwners;
  });
  for (const name of ['getCurrentPosition', 'watchPosition'])
    wrap(Geolocation.prototype, name, () => asks('geolocation'));
  wrap(window.Notification, 'requestPermission', () => asks('notifications'));
  wrap(window.MediaDevices?.prototype, 'getUserMedia', ([wanted]) =>
    asks((wanted as MediaStreamConstraints)?.video ? 'camera' : 'microphone'),
  );
  for (const name of ['read', 'readText']) wrap(window.Clipboard?.prototype, name, () => asks('clipboard-read'));
}

export function sourceOf<Args extends unknown[]>(script: (...args: Args) => void, ...args: Args): string {
  return `(${script})(...${JSON.stringify(args)})`;
}

export const LISTENER_KINDS = Object.fromEntries(
  Object.entries(KINDS).flatMap(([kind, types]) => types.map((type) => [type, kind as ListenerKind])),
);

export const PAGE_WORLD_SCRIPT = [
  sourceOf(watchListeners, ASK_LISTENERS_EVENT, LISTENERS_EVENT, LISTENER_KINDS),
  sourceOf(watchTimers, ASK_TIMERS_EVENT, TIMERS_EVENT),
  sourceOf(watchPrompts, PRINT_EVENT, PROMPT_MARK),
].join(';');

/** With no listener this adds nothing, and only `watchListeners` hears of it. */
export const RENOTE_LISTENER = 'function (type) { this.addEventListener(type, null); }';
