import { type BridgeClient, connect } from '../../bridge/client/client.ts';
import { diagnose, type Finding } from '../../bridge/client/diagnose.ts';
import { explain } from '../output.ts';
import { runningBridge, waitForBrowser } from '../with-bridge.ts';
import {
  broken,
  checkClients,
  checkConnection,
  checkDebugger,
  checkExtension,
  checkNode,
  checkPairing,
  checkSwitches,
  sound,
} from './checks.ts';

/** A browser needs a moment to find a bridge that has just started. */
const RECONNECT_MS = { afterStart: 10_000, otherwise: 1000 };

async function* examineBrowsers(bridge: BridgeClient, patienceMs: number): AsyncGenerator<Finding> {
  const { pid, version, browsers } = await bridge.remote.request('status', {});
  yield sound('Bridge', `${version}, process ${pid}`);
  yield checkPairing(browsers);
  const connected = await waitForBrowser(bridge, patienceMs);
  yield checkConnection(browsers, connected);
  yield checkExtension(connected);
  yield checkSwitches(connected);
  yield await checkDebugger(bridge, connected);
}

/** Each link, in the order that it depends on the ones before. Stop reading at the first broken one. */
export async function* examine(): AsyncGenerator<Finding> {
  yield checkNode();
  yield* await diagnose();
  let bridge: BridgeClient | undefined;
  try {
    const earlier = await runningBridge();
    earlier?.close();
    bridge = await connect({ start: true });
    yield* examineBrowsers(bridge, earlier ? RECONNECT_MS.otherwise : RECONNECT_MS.afterStart);
  } catch (error) {
    const { message, fix } = explain(error);
    const isCircular = fix.includes('postern doctor');
    yield broken('Bridge', message, isCircular ? 'Run `postern stop`, then `postern serve` to see why.' : fix);
  } finally {
    bridge?.close();
  }
  yield checkClients();
}
