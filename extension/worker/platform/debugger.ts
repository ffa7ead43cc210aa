// One tab's `chrome.debugger` session: attached on first use, and released when idle.
import type { Protocol } from 'devtools-protocol';
import { messageOf, PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { Emitter } from '../lib/emitter.ts';
import type { CdpEvent, CdpMethod, InputMethod, PlainMethod, SendCommand } from './cdp.ts';
import { Network } from './network.ts';
import { LISTENER_KINDS, PAGE_WORLD_SCRIPT, RENOTE_LISTENER } from './page-world.ts';
import { TabSignals } from './tab-signals.ts';

export interface OpenDialog extends Protocol.Page.JavascriptDialogOpeningEvent {
  /** Tells it from a later dialog with the same words. */
  id: string;
}

interface Session {
  attached: Promise<void>;
  /** The page has answered too, which a hung one never does. */
  prepared: Promise<unknown>;
  /** The tab's document began while this session was there. */
  hasSeenLoad?: boolean;
  idle?: ReturnType<typeof setTimeout>;
}

/** Gets other extensions' frames out of the way, since Chrome refuses to attach while there is one, and waits. */
type Unblock = (waitMs: number) => Promise<void>;

const PROTOCOL_VERSION = '1.3';
const FOREIGN_FRAME = /chrome-extension:\/\/ URL of different extension/i;
/** Only an attachment of this same extension is in the way: one left by a worker that was stopped. */
const LEFT_ATTACHED = /already attached/i;
const BY_POLICY = /restricted by policy/i;
/** Chrome's words under `DeveloperToolsAvailability`, and also on its own warning and error pages. */
const UNATTACHABLE = /cannot attach to this target/i;
/** Chrome takes a moment to notice that a frame has gone. */
const RETRY_AFTER_MS = [20, 50, 100, 200, 400, 800];
const MOST_EARLIER_LISTENERS = 1000;
const USUAL_SIZE = { width: 1280, height: 720 };

/** Returns Chrome's reason if it refuses. */
function tryToAttach(tabId: number): Promise<string | undefined> {
  return chrome.debugger.attach({ tabId }, PROTOCOL_VERSION).then(
    () => undefined,
    (thrown) => (LEFT_ATTACHED.test(messageOf(thrown)) ? undefined : messageOf(thrown)),
  );
}

async function isByPolicy(tabId: number, reason: string): Promise<boolean> {
  if (!UNATTACHABLE.test(reason)) return BY_POLICY.test(reason);
  const top = await chrome.webNavigation.getFrame({ tabId, frameId: 0 }).catch(() => null);
  return top?.errorOccurred === false;
}

function forbiddenByPolicy(reason: string): PosternError {
  return new PosternError(
    'not_reachable',
    `A policy of this browser forbids its debugger, which input and screenshots need: ${reason}`,
    {
      reason: 'refused',
      next: 'Reading still works. Ask the owner to run `postern doctor`, which names the policies to look for.',
    },
  );
}

function refused(reason: string): PosternError {
  if (!FOREIGN_FRAME.test(reason)) {
    return new PosternError('not_reachable', `Chrome refuses input to this tab: ${reason}`, {
      reason: 'refused',
      next: 'Load the page again with `navigate`, or `open` it in a new tab.',
    });
  }
  return new PosternError(
    'not_reachable',
    "Another extension's frame is in this page, so Chrome refuses input to it.",
    {
      reason: 'refused',
      next: 'Reading still works. Ask the owner to turn that extension (a password manager, say) off for this site.',
    },
  );
}

export class Debugger {
  readonly events = new Emitter<CdpEvent>();
  /** The debugger has left the tab, whoever ended it. */
  readonly detached = new Emitter();
  /** Postern has ended it, and has not attached again. */
  readonly released = new Emitter();
  dialog: OpenDialog | undefined;
  #session: Session | undefined;
  readonly #holds = new Set<object>();

  constructor(private readonly tabId: number) {}

  /** Sends at once, and waits for the answer however long that takes. */
  readonly #send: SendCommand<CdpMethod> = (method, params, sessionId) =>
    chrome.debugger.sendCommand({ tabId: this.tabId, sessionId }, method, { ...params }).catch((thrown: unknown) => {
      throw new Error(`Chrome broke off ${method}: ${messageOf(thrown)}`);
    }) as Promise<never>;
  readonly send: SendCommand<PlainMethod> = this.#send;
  readonly sendInput: SendCommand<InputMethod> = (...command) => this.signals.asAgent(this.#send(...command));
  readonly network = new Network(this.#send);
  readonly signals = new TabSignals(this.#send, this.network);

  /** Attaches if need be, and starts the idle time anew. */
  use(unblock: Unblock): Session {
    this.#session ??= this.#open(unblock);
    this.#releaseWhenIdle(this.#session);
    return this.#session;
  }

  /** For a document that loaded before the page-world script could watch. It moves no other extension's frame to attach. */
  async noteEarlierListeners(): Promise<void> {
    if (this.#session?.hasSeenLoad) return;
    await this.use(() => Promise.reject(refused('it holds the frame of another extension'))).prepared;
    const objectGroup = 'listeners';
    // An object of a group would come with each listener's function, which is not wanted.
    const { objectId = '' } = (await this.#send('Runtime.evaluate', { expression: 'document' })).result;
    const { listeners } = await this.#send('DOMDebugger.getEventListeners', { objectId, depth: -1, pierce: true });
    const wanted = listeners.filter(({ type }) => Object.hasOwn(LISTENER_KINDS, type)).slice(0, MOST_EARLIER_LISTENERS);
    const noting = wanted.map(async ({ backendNodeId, type }) => {
      const { objectId } = (await this.#send('DOM.resolveNode', { backendNodeId, objectGroup })).object;
      await this.#send('Runtime.callFunctionOn', {
        objectId,
        functionDeclaration: RENOTE_LISTENER,
        arguments: [{ value: type }],
      });
    });
    await Promise.allSettled(noting);
    await this.#send('Runtime.releaseObjectGroup', { objectGroup });
  }

  /** Keeps it attached past its idle time, and while the owner looks at the tab. Returns the function that ends that. */
  hold(): () => void {
    const hold = {};
    this.#holds.add(hold);
    return () => void this.#holds.delete(hold);
  }

  get isHeld(): boolean {
    return this.#holds.size > 0;
  }

  /** A stopped worker leaves its session behind, with any request that it had paused. */
  async dropLeftSession(): Promise<void> {
    if (!this.#session) await chrome.debugger.detach({ tabId: this.tabId }).catch(() => undefined);
  }

  /** A foreign frame that finishes loading just after an attach leaves the session in place, but deaf to every command. */
  ensureResponsive(unblock: Unblock): Promise<void> {
    return this.#send('Input.setIgnoreInputEvents', { ignore: false }).catch(() => this.#attach(unblock));
  }

  /** Leaves the tab as if Postern had never touched it. The next action attaches again. */
  async release(): Promise<void> {
    if (this.#session) {
      this.onDetach();
      await chrome.debugger.detach({ tabId: this.tabId }).catch(() => undefined);
    }
    if (!this.#session) this.released.emit();
  }

  onEvent(event: CdpEvent): void {
    const { method, params, sessionId } = event;
    if (method === 'Page.javascriptDialogOpening') this.dialog = { ...params, id: crypto.randomUUID() };
    if (method === 'Page.javascriptDialogClosed') this.dialog = undefined;
    if (method === 'Page.frameNavigated' && !params.frame.parentId && !sessionId && this.#session)
      this.#session.hasSeenLoad = params.type === 'Navigation';
    this.network.receive(event);
    this.signals.receive(event);
    this.events.emit(event);
    if (method === 'Inspector.targetCrashed' && !sessionId) void this.release();
  }

  onDetach(): void {
    clearTimeout(this.#session?.idle);
    this.#session = undefined;
    this.dialog = undefined;
    this.network.reset();
    this.signals.reset();
    this.detached.emit();
  }

  async #attach(unblock: Unblock): Promise<void> {
    let reason = await tryToAttach(this.tabId);
    for (const ms of RETRY_AFTER_MS) {
      if (!reason || !FOREIGN_FRAME.test(reason)) break;
      await unblock(ms);
      reason = await tryToAttach(this.tabId);
    }
    if (reason) throw (await isByPolicy(this.tabId, reason)) ? forbiddenByPolicy(reason) : refused(reason);
  }

  #open(unblock: Unblock): Session {
    const attached = this.#attach(unblock);
    // A background tab paints no frames and loses input, unless it is told that it has focus and is being watched.
    const prepared = attached.then(() =>
      Promise.all([
        this.#send('Page.enable'),
        this.#send('Page.addScriptToEvaluateOnNewDocument', { source: PAGE_WORLD_SCRIPT, runImmediately: true }),
        this.#send('Emulation.setFocusEmulationEnabled', { enabled: true }),
        this.#send('Page.startScreencast', { format: 'jpeg', quality: 1, maxWidth: 16, maxHeight: 16 }),
        this.network.enable(),
        this.#giveSize(),
      ]),
    );
    prepared.catch(() => (this.#session?.prepared === prepared ? this.release() : undefined));
    return { attached, prepared };
  }

  /** A tab that was discarded has no size until it is shown again, so nothing in it could be reached. */
  async #giveSize(): Promise<void> {
    const tab = await chrome.tabs.get(this.tabId);
    if (tab.width) return;
    const [front] = await chrome.tabs.query({ windowId: tab.windowId, active: true });
    const size = front?.width && front.height ? { width: front.width, height: front.height } : USUAL_SIZE;
    await this.#send('Emulation.setDeviceMetricsOverride', { ...size, deviceScaleFactor: 0, mobile: false });
  }

  #releaseWhenIdle(session: Session): void {
    clearTimeout(session.idle);
    // Without the debugger, a dialog could no longer be answered.
    const onIdle = (): void => (this.dialog || this.isHeld ? this.#releaseWhenIdle(session) : void this.release());
    session.idle = setTimeout(onIdle, LIMITS.debuggerIdleMs);
  }
}
