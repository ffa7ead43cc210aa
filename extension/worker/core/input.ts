// The only place from which a page gets input. It checks authority itself, in the same task that sends, and never retries.
import type { ActionPoint } from '../../../actions/page-answers.ts';
import type { Point } from '../../shared/geometry.ts';
import type { AllowedAction, Gesture } from '../../shared/page-calls/input.ts';
import type { InputCalls, ParamsOf, ResultOf } from '../../shared/page-protocol.ts';
import type { InputCommand, InputMethod, SendCommand } from '../platform/cdp.ts';
import type { GivenInput } from '../state/state.ts';
import { readyDebugger } from './debugger.ts';
import type { Frame } from './frame.ts';
import type { FrameAccess } from './frame-access.ts';
import { steadyPoint } from './frame-geometry.ts';
import {
  cancelDragEvents,
  characterEvents,
  gestureEvents,
  type Key,
  keyEvents,
  type PointerGesture,
} from './input-events.ts';
import { type InputResult, intercepted, removeInterceptor } from './interceptor.ts';

/** The origin of the frame that gets an input, or the address that it loads. */
type InputDestination = Pick<GivenInput, 'url'> & { origin?: string };
type Keys = AllowedAction['modifiers'];

export class Input {
  /** Something has been sent. From then on, running out of time is `outcome_unknown` and not `timeout`. */
  hasStarted = false;

  /** `checkAuthority` throws if the deadline, the link, the tab or the owner's consent has gone. */
  constructor(
    private readonly access: FrameAccess,
    private readonly checkAuthority: (frameOrigin?: string) => void,
    private readonly announce: (destination: InputDestination) => void,
  ) {}

  /** One trusted gesture at an action point. Throws only before any input has gone out. */
  async gesture(
    frame: Frame,
    target: ActionPoint,
    gesture: PointerGesture = 'click',
    keys: Keys = [],
  ): Promise<InputResult> {
    await readyDebugger(this.access);
    const events = gestureEvents(gesture, await steadyPoint(frame, target), keys, target.withNewTabKey);
    return this.#dispatch(frame, target, gesture, [events]);
  }

  /** The same on a ref's element. With no frames around it, one trip finds the point and installs the interceptor. */
  async gestureOn(frame: Frame, allowed: AllowedAction, gesture: PointerGesture): Promise<InputResult> {
    const inputId = crypto.randomUUID();
    try {
      const target = await (frame.parent
        ? frame.call('prepareGesture', allowed)
        : frame.call('prepareAndIntercept', { allowed, inputId, gesture }));
      return await this.gesture(frame, target, gesture, allowed.modifiers);
    } catch (thrown) {
      void removeInterceptor(frame, inputId);
      throw thrown;
    }
  }

  press(frame: Frame, target: ActionPoint, key: Key, keys: Keys = []): Promise<InputResult> {
    return this.#dispatch(frame, target, 'key', [keyEvents(key, keys)]);
  }

  /** Key by key. */
  type(frame: Frame, target: ActionPoint, text: string): Promise<InputResult> {
    return this.#dispatch(frame, target, 'text', [...text].map(characterEvents));
  }

  insertText(frame: Frame, target: ActionPoint, text: string): Promise<InputResult> {
    return this.#dispatch(frame, target, 'text', [[['Input.insertText', { text }]]]);
  }

  /** Input that the page's script gives, such as setting a field. */
  call<Name extends keyof InputCalls>(frame: Frame, name: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
    return frame.sendInput(name, params, () => this.#checkAndStart(frame));
  }

  /** A command that no interceptor could check, such as a navigation. A refusal is thrown at once, and not returned. */
  readonly command: SendCommand<InputMethod> = (method, params, sessionId) => {
    this.#checkAndStart(undefined, params && 'url' in params ? String(params.url) : undefined);
    return this.access.chromeTab.debugger.sendInput(method, params, sessionId);
  };

  loadWithoutDebugger(url: string): Promise<unknown> {
    this.#checkAndStart(undefined, url);
    return this.access.chromeTab.loadWithoutDebugger(url);
  }

  /** The one input that needs no authority: a drag must be let go even when that is what was lost. */
  async cancelDrag(home: Point): Promise<void> {
    const { sendInput } = this.access.chromeTab.debugger;
    for (const [method, params] of cancelDragEvents(home)) await sendInput(method, params).catch(() => undefined);
  }

  /** Each batch goes out together, since Chrome would hold a lone pointer move until the next frame. */
  #dispatch(
    frame: Frame,
    target: ActionPoint,
    gesture: Gesture,
    [first = [], ...rest]: InputCommand[][],
  ): Promise<InputResult> {
    const send = (batch: InputCommand[]): Promise<unknown> => {
      this.#checkAndStart(frame);
      return Promise.all(batch.map(([method, params]) => this.access.chromeTab.debugger.sendInput(method, params)));
    };
    return intercepted(frame, target, gesture, () =>
      rest.reduce((sent, batch) => sent.then(() => send(batch)), send(first)),
    );
  }

  #checkAndStart(frame?: Frame, url?: string): void {
    this.checkAuthority(frame?.origin);
    this.hasStarted = true;
    this.announce({ origin: frame?.origin, url });
  }
}
