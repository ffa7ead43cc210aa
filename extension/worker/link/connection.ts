// Opens one authenticated connection to the bridge.
import { ACTION_VERSIONS } from '../../../actions/catalog.ts';
import { messageOf, PosternError } from '../../../actions/errors.ts';
import { EXTENSION_ID } from '../../../actions/extension-id.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { VERSION } from '../../../actions/version.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import { FROM_BROWSER, TO_BROWSER, type ToBrowser } from '../../../actions/wire/tables.ts';
import type { KeyPair } from '../../../bridge/channel/handshake.ts';
import { CHANNEL_PATH, dial, OpeningError } from '../../../bridge/channel/opening.ts';
import { wireOf } from '../../../bridge/channel/wire.ts';
import { createPeer } from '../../../bridge/rpc/peer.ts';
import type { Connection } from '../state/bridge.ts';
import type { Pairing } from './store.ts';
import { bulkAead } from './web-aead.ts';

interface ConnectOptions {
  own: KeyPair;
  pairing: Pairing;
  /** Set on the first connection. */
  psk?: Uint8Array;
  handlers: Handlers<ToBrowser>;
  /** Ends the attempt, or the connection that it made. */
  signal: AbortSignal;
}

/** Time spent in a stalled socket counts against a request, or it could act after its caller was told to give up. */
function lessDelay(_method: string, params: unknown, delayMs: number): unknown {
  const { withinMs } = params as { withinMs?: number };
  if (delayMs >= (withinMs ?? LIMITS.callMs)) throw new PosternError('timeout', 'The request arrived too late.');
  return withinMs === undefined ? params : { ...(params as object), withinMs: withinMs - delayMs };
}

/** Resolves once the bridge has answered `hello`. */
export async function openConnection({ own, pairing, psk, handlers, signal }: ConnectOptions): Promise<Connection> {
  const bulk = await bulkAead();
  const socket = new WebSocket(pairing.url.replace('http', 'ws') + CHANNEL_PATH);
  socket.binaryType = 'arraybuffer';
  const channel = await dial(wireOf(socket), {
    role: psk ? 'pairing' : 'browser',
    own,
    bridgeKey: pairing.bridgeKey,
    psk,
    bulk,
    limits: LIMITS,
    signal: AbortSignal.any([signal, AbortSignal.timeout(LIMITS.handshakeMs)]),
  });
  const { closed } = channel;
  const remote = createPeer(channel, {
    ours: TO_BROWSER,
    theirs: FROM_BROWSER,
    other: 'bridge',
    timed: { hello: FROM_BROWSER.hello, keepAlive: FROM_BROWSER.keepAlive },
    handlers: () => handlers,
    admit: lessDelay,
  });

  // Data keeps the worker alive; WebSocket pings do not.
  const keepAlive = setInterval(() => remote.request('keepAlive', {}).catch(channel.close), LIMITS.keepAliveMs);
  closed.addEventListener('abort', () => clearInterval(keepAlive));
  signal.addEventListener('abort', channel.close, { signal: closed });
  if (signal.aborted) channel.close();
  try {
    const hello = { version: VERSION, actions: ACTION_VERSIONS, url: pairing.url };
    const { browser, pause } = await remote.request('hello', hello);
    return { remote, epoch: crypto.randomUUID(), browser, bridgeOrigin: pairing.url, pause, closed };
  } catch (error) {
    channel.close();
    throw error;
  }
}

/** Why `openConnection` failed, with the fix, for the owner. */
export function explainFailure(error: unknown, url: string, pairing: boolean): string {
  if (!(error instanceof OpeningError)) return messageOf(error);
  switch (error.kind) {
    case 'unreachable':
      // A WebSocket does not say why it failed, and a bridge turns away an ID that it has not been told of.
      if (pairing && chrome.runtime.id !== EXTENSION_ID)
        return `No bridge at ${url} admits this extension. Run \`postern pair --extension-id ${chrome.runtime.id}\` and copy both values again.`;
      return pairing
        ? `No bridge answers at ${url}. Run \`postern pair\` and copy the address again.`
        : 'The bridge is not running. It starts when an assistant next uses Postern.';
    case 'refused':
      return pairing
        ? 'That pairing code is wrong, used or expired. Run `postern pair` for a new one.'
        : 'The bridge no longer knows this browser. Run `postern pair` to pair it again.';
    case 'impostor':
      return `The program at ${url} is not your bridge. Run \`postern doctor\`.`;
    case 'bridge_older':
      return 'The bridge is older than this extension. Update Postern on the command line, then run `postern stop`.';
    case 'bridge_newer':
      return 'This extension is older than the bridge. Run `postern setup`, then restart the browser.';
  }
}
