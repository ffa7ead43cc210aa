import { PosternError } from '../actions/errors.ts';
import { connect } from '../bridge/client.ts';

export type Bridge = Awaited<ReturnType<typeof connect>>;

/** Does one piece of work on the bridge, starting it if need be. */
export async function withBridge<Result>(work: (bridge: Bridge) => Promise<Result>): Promise<Result> {
  const bridge = await connect({ start: true });
  try {
    return await work(bridge);
  } finally {
    bridge.close();
  }
}

/** A connection to the bridge if it is running already. The caller closes it. */
export async function runningBridge(): Promise<Bridge | undefined> {
  try {
    return await connect({ start: false });
  } catch (error) {
    if (error instanceof PosternError && error.code === 'bridge_unavailable') return undefined;
    throw error;
  }
}

export function closedOf({ closed }: Bridge): Promise<void> {
  return new Promise((resolve) => {
    if (closed.aborted) resolve();
    else closed.addEventListener('abort', () => resolve(), { once: true });
  });
}
