import { setTimeout as sleep } from 'node:timers/promises';
import { PosternError } from '../actions/errors.ts';
import type { Status } from '../actions/wire/agent.ts';
import { type BridgeClient, connect } from '../bridge/client/client.ts';

const POLL_MS = 200;

/** Does one piece of work on the bridge, starting it if need be. */
export async function withBridge<Result>(work: (bridge: BridgeClient) => Promise<Result>): Promise<Result> {
  const bridge = await connect({ start: true });
  try {
    return await work(bridge);
  } finally {
    bridge.close();
  }
}

/** A connection to the bridge if it is running already. The caller closes it. */
export async function runningBridge(): Promise<BridgeClient | undefined> {
  try {
    return await connect({ start: false });
  } catch (error) {
    if (error instanceof PosternError && error.failure.details?.running === false) return undefined;
    throw error;
  }
}

export function closedOf({ closed }: BridgeClient): Promise<void> {
  return new Promise((resolve) => {
    if (closed.aborted) resolve();
    else closed.addEventListener('abort', () => resolve(), { once: true });
  });
}

export function connectedBrowsers({ browsers }: Status): Status['browsers'] {
  return browsers.filter(({ connected }) => connected);
}

/** The connected browsers as soon as there is one, or none after `withinMs`. */
export async function waitForBrowser({ remote }: BridgeClient, withinMs: number): Promise<Status['browsers']> {
  for (const deadline = performance.now() + withinMs; ; await sleep(POLL_MS)) {
    const connected = connectedBrowsers(await remote.request('status', {}));
    if (connected.length > 0 || performance.now() >= deadline) return connected;
  }
}
