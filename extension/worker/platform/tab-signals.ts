// What "Guard" needs to hear from every frame and worker of a tab, from the moment that each starts: the owner's own
// input, requests that earlier timers make, and the ways out that cannot be stopped.
import { ACTION_EVENT, CHANNEL_EVENT, FORM_SUBMIT_EVENT, OWN_WINDOW_EVENT } from '../../shared/page-calls/form-hold.ts';
import { Emitter } from '../lib/emitter.ts';
import { sleep } from '../lib/wait.ts';
import type { CdpEvent, CdpMethod, SendCommand } from './cdp.ts';
import { wrapChannels, wrapFormSubmit, wrapOwnWindows, wrapTimers } from './hold-scripts.ts';
import type { Network } from './network.ts';
import { sourceOf } from './page-world.ts';

export type Channel = { method: 'SOCKET' | 'SHARED-WORKER'; url: string };

/** A write that a timer is about to make. It was set this many actions before the latest, or with 0, before any. */
export interface TimedWrite {
  url: string;
  actionsAgo: number;
}

const WORLD = 'postern-guard';
const BINDING = 'posternSignal';
const TELL_EVENT = 'postern-signal';
const LEAVE = { autoAttach: false, flatten: true, waitForDebuggerOnStart: false };
/** Each waits to start until its requests can be stopped. */
const FOLLOW = {
  ...LEAVE,
  autoAttach: true,
  waitForDebuggerOnStart: true,
  filter: [{ type: 'iframe' }, { type: 'worker' }],
};
/** The page's clock and the worker's are read apart. */
const CLOCK_SLACK_MS = 5;
const FLUSH_MS = 100;
const MOST_CONTEXTS_SEARCHED = 12;

/** Runs in a world of its own, where the page cannot reach the binding. */
function relay(binding: string, tellEvent: string): void {
  const signal = (text: string): void => Reflect.get(globalThis, binding)?.(text);
  const onInput = ({ isTrusted, timeStamp }: Event): unknown =>
    isTrusted && signal(`input ${Date.now() - (performance.now() - timeStamp)}`);
  const onTold = (event: Event): void => signal(`page-${(event as CustomEvent).detail}`);
  function listen(): void {
    for (const type of ['pointerdown', 'keydown', 'beforeinput', 'drop'])
      addEventListener(type, onInput, { capture: true, passive: true });
    addEventListener(tellEvent, onTold);
  }
  listen();
  // `document.open` removes every listener.
  new MutationObserver(listen).observe(document, { childList: true });
}

/** Chrome turns scripts on again just before the document goes, so it is left with no timer, listener or frame. */
function emptyAndLeave(): void {
  for (let id = Number(setTimeout(() => undefined)); id > 0; id--) clearTimeout(id);
  stop();
  if (document.contentType === 'text/html') document.open();
  location.replace('about:blank');
}

const WRAPPERS = [
  sourceOf(wrapFormSubmit, FORM_SUBMIT_EVENT),
  sourceOf(wrapOwnWindows, OWN_WINDOW_EVENT),
  sourceOf(wrapChannels, CHANNEL_EVENT, TELL_EVENT),
  sourceOf(wrapTimers, ACTION_EVENT, TELL_EVENT),
].join(';');
const SCRIPTS = [
  { source: `if (!self[Symbol.for('${WORLD}')]) { self[Symbol.for('${WORLD}')] = true; ${WRAPPERS} }` },
  { source: sourceOf(relay, BINDING, TELL_EVENT), worldName: WORLD },
];
const OPEN_ADDRESSES =
  'function () { return this.filter((each) => { try { return each.readyState < 2; } catch {} }).map((each) => each.url); }';
const OWN_WORKERS = `(async () => [origin, ...(await navigator.serviceWorker?.getRegistrations() ?? [])
  .flatMap((each) => [each.active, each.waiting, each.installing].map((worker) => worker?.scriptURL))])()`;

export class TabSignals {
  /** A press, a key or the answer to a dialog that no agent gave. */
  readonly ownerInput = new Emitter();
  readonly earlierTimer = new Emitter<TimedWrite>();
  readonly channelsChanged = new Emitter();
  /** The sessions of the frames that run in processes of their own. Undefined unless the tab is followed. */
  frames: Set<string> | undefined;
  /** Those whose end Chrome does not tell. They count until the tab's next document. */
  #untracked: Channel[] = [];
  #scripts: string[] = [];
  #contexts: { contextId: number; sessionId?: string }[] = [];
  readonly #entering = new Set<Promise<unknown>>();
  #inputsOpen = 0;
  #inputEndedAt = 0;

  constructor(
    private readonly send: SendCommand<CdpMethod>,
    private readonly network: Network,
  ) {
    network.socketsChanged.on(() => this.frames && this.channelsChanged.emit());
  }

  get channels(): Channel[] {
    return [...this.network.sockets.values()]
      .map((url): Channel => ({ method: 'SOCKET', url }))
      .concat(this.#untracked);
  }

  /** Input that a page gets before this has settled is an agent's. */
  asAgent<Result>(input: Promise<Result>): Promise<Result> {
    this.#inputsOpen++;
    return input.finally(() => {
      this.#inputsOpen--;
      this.#inputEndedAt = Date.now();
    });
  }

  /** Resolves once every frame and worker that is there now is heard. `hasPage`: something may already be running. */
  async follow(hasPage: boolean): Promise<void> {
    this.frames = new Set();
    // Chrome tells only of the targets that it has not told of yet.
    const leaving = [this.send('Target.setAutoAttach', LEAVE), this.send('Runtime.disable')];
    await Promise.all([...leaving, this.#enter()]);
    for (const entering of this.#entering) await entering;
    if (hasPage) await this.#findEarlierChannels();
  }

  /** Resolves once all that the pages have signalled so far has arrived. A busy page gets only a moment. */
  flush(): Promise<unknown> {
    const sessions = [undefined, ...(this.frames ?? [])];
    const answers = sessions.map((sessionId) => this.send('Runtime.evaluate', { expression: '0' }, sessionId));
    return Promise.race([Promise.allSettled(answers), sleep(FLUSH_MS)]);
  }

  /** Puts a blank page in the place of the tab's own, which runs no more script and so cannot ask "Leave site?". */
  async blankPage(): Promise<void> {
    const sessions = [undefined, ...(this.frames ?? [])];
    const stopping = sessions.map((id) => this.send('Emulation.setScriptExecutionDisabled', { value: true }, id));
    await Promise.allSettled(stopping);
    await this.send('Runtime.evaluate', { expression: sourceOf(emptyAndLeave) });
  }

  async leave(): Promise<void> {
    const scripts = this.#scripts;
    this.reset();
    await Promise.allSettled([
      this.send('Target.setAutoAttach', LEAVE),
      this.send('Runtime.disable'),
      ...scripts.map((identifier) => this.send('Page.removeScriptToEvaluateOnNewDocument', { identifier })),
    ]);
  }

  reset(): void {
    this.frames = undefined;
    this.#scripts = [];
    this.#contexts = [];
  }

  receive({ method, params, sessionId }: CdpEvent): void {
    if (method === 'Target.attachedToTarget') {
      const { sessionId: child, targetInfo, waitingForDebugger } = params;
      const isFrame = targetInfo.type === 'iframe';
      if (isFrame) this.frames?.add(child);
      const steps = this.frames ? [this.network.enable(child), this.#enter(child, isFrame)] : [];
      if (waitingForDebugger) steps.push(this.send('Runtime.runIfWaitingForDebugger', undefined, child));
      const entering: Promise<unknown> = Promise.allSettled(steps).then(() => this.#entering.delete(entering));
      this.#entering.add(entering);
    } else if (method === 'Target.detachedFromTarget') this.frames?.delete(params.sessionId);
    else if (method === 'Runtime.executionContextCreated') {
      const { id: contextId, auxData } = params.context;
      const isPages = auxData?.isDefault !== false;
      if (isPages && this.#contexts.length < MOST_CONTEXTS_SEARCHED) this.#contexts.push({ contextId, sessionId });
    } else if (method === 'Runtime.bindingCalled') this.#onSignal(params.payload);
    else if (method === 'Page.javascriptDialogClosed' && params.result) this.#onInput(Date.now());
    else if (method === 'Page.frameNavigated' && !params.frame.parentId) this.#untracked = [];
  }

  #onSignal(payload: string): void {
    const [kind, detail = '', count] = payload.split(' ');
    if (kind === 'input') this.#onInput(Number(detail));
    else if (kind === 'page-timer')
      this.earlierTimer.emit({ url: detail.replace(/#.*/s, ''), actionsAgo: Number(count) });
    else if (kind === 'page-worker') this.#note('SHARED-WORKER', [detail]);
  }

  #onInput(at: number): void {
    if (this.#inputsOpen === 0 && at > this.#inputEndedAt + CLOCK_SLACK_MS) this.ownerInput.emit();
  }

  #note(method: Channel['method'], urls: string[]): void {
    const isNew = (url: string): boolean => URL.canParse(url) && !this.channels.some((each) => each.url === url);
    this.#untracked.push(...urls.filter(isNew).map((url) => ({ method, url })));
    this.channelsChanged.emit();
  }

  /** Sends all at once, since a target that waits to start answers nothing. */
  async #enter(sessionId?: string, isFrame = true): Promise<void> {
    const install = async (script: { source: string }): Promise<void> => {
      const options = { ...script, runImmediately: true };
      const { identifier } = await this.send('Page.addScriptToEvaluateOnNewDocument', options, sessionId);
      if (!sessionId) this.#scripts.push(identifier);
    };
    await Promise.all([
      this.send('Runtime.enable', undefined, sessionId),
      this.send('Target.setAutoAttach', FOLLOW, sessionId),
      isFrame && this.send('Page.enable', {}, sessionId),
      isFrame && this.send('Runtime.addBinding', { name: BINDING, executionContextName: WORLD }, sessionId),
      ...(isFrame ? SCRIPTS.map(install) : []),
    ]);
  }

  /** What was opened before Postern came is found on the heap, and among Chrome's own targets. */
  async #findEarlierChannels(): Promise<void> {
    const [targets, own] = await Promise.all([
      chrome.debugger.getTargets(),
      this.send('Runtime.evaluate', { expression: OWN_WORKERS, awaitPromise: true, returnByValue: true }),
      Promise.allSettled(this.#contexts.map(({ contextId, sessionId }) => this.#findSockets(contextId, sessionId))),
    ]);
    const [origin, ...serviceWorkers]: string[] = own.result.value ?? [];
    const workers = targets.filter(({ type, url }) => type === 'worker' && !serviceWorkers.includes(url));
    this.#note(
      'SHARED-WORKER',
      workers.map(({ url }) => url).filter((url) => URL.canParse(url) && new URL(url).origin === origin),
    );
  }

  async #findSockets(contextId: number, sessionId?: string): Promise<void> {
    const objectGroup = 'sockets';
    const { result } = await this.send(
      'Runtime.evaluate',
      { expression: 'WebSocket.prototype', contextId, objectGroup },
      sessionId,
    );
    const { objects } = await this.send(
      'Runtime.queryObjects',
      { prototypeObjectId: result.objectId ?? '', objectGroup },
      sessionId,
    );
    const call = { objectId: objects.objectId, functionDeclaration: OPEN_ADDRESSES, returnByValue: true };
    this.#note('SOCKET', (await this.send('Runtime.callFunctionOn', call, sessionId)).result.value ?? []);
    await this.send('Runtime.releaseObjectGroup', { objectGroup }, sessionId);
  }
}
