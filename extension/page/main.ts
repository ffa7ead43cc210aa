// Runs in the extension's isolated world, and only in documents that the worker injects it into.
import { failureOf } from '../../actions/errors.ts';
import {
  PAGE_PORT,
  type PageCalls,
  type PageRequest,
  type PageResponse,
  type ParamsOf,
  type ResultOf,
} from '../shared/page-protocol.ts';
import * as calls from './calls.ts';
import { watchListeners } from './dom/listeners.ts';
import { onSecret, watchSecrets } from './dom/secrets.ts';
import { enterEpoch } from './refs/refs.ts';
import { watchRoutes } from './refs/routes.ts';
import { watchEdits } from './refs/row-context.ts';

/** `signal` aborts when the worker gives up, and `answered` settles once the answer has left. */
type Handler<Params, Result> = (
  params: Params,
  signal: AbortSignal,
  answered: Promise<void>,
) => Result | Promise<Result>;

const handlers: { [Name in keyof PageCalls]: Handler<ParamsOf<Name>, ResultOf<Name>> } = calls;

async function answer(id: number, run: () => unknown): Promise<PageResponse> {
  try {
    return { id, result: await run() };
  } catch (thrown) {
    return { id, failure: failureOf(thrown, 'not_reachable') };
  }
}

function serve(port: chrome.runtime.Port): void {
  const running = new Map<number, AbortController>();
  const stopTelling = onSecret((secret) => {
    // Chrome closes the port of a page that goes into its cache, and does not tell that page.
    try {
      port.postMessage({ secret });
    } catch {
      stopTelling();
    }
  });
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    stopTelling();
    for (const controller of running.values()) controller.abort();
  });
  port.onMessage.addListener(async (request: PageRequest) => {
    if ('cancel' in request) return running.get(request.id)?.abort();
    const controller = new AbortController();
    running.set(request.id, controller);
    if (request.epoch !== undefined) enterEpoch(request.epoch);
    const call = handlers[request.name] as Handler<unknown, unknown>;
    const answered = Promise.withResolvers<void>();
    const response = await answer(request.id, () => call(request.params, controller.signal, answered.promise));
    running.delete(request.id);
    answered.resolve();
    if (!controller.signal.aborted) port.postMessage(response);
  });
}

// A restarted worker injects this file again, and the first copy must stay the only one. The key is a symbol because
// an element's ID would show through as a property of the window.
const STARTED = Symbol.for('postern.started');
if (!(STARTED in globalThis)) {
  Object.assign(globalThis, { [STARTED]: true });
  watchRoutes();
  watchEdits();
  watchSecrets();
  watchListeners();
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name === PAGE_PORT && port.sender?.id === chrome.runtime.id && !port.sender.tab) serve(port);
  });
}
