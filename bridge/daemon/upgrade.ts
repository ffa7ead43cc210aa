import type { IncomingMessage, Server } from 'node:http';
import type { Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type WebSocket, WebSocketServer } from 'ws';
import { EXTENSION_ID } from '../../actions/extension-id.ts';
import { LIMITS } from '../../actions/limits.ts';
import { FRAME_BYTES } from '../channel/frames.ts';
import { CHANNEL_PATH } from '../channel/opening.ts';
import { CLOSE, type Wire, wireOf } from '../channel/wire.ts';

/** Takes a new connection. It calls `trust` once the other end has proved who it is. */
type OnConnection = (wire: Wire, trust: () => void) => void;

/** Any port, since an SSH forward may use another. Only the handshake grants anything. */
function mayUpgrade({ url, headers: { host = '', origin } }: IncomingMessage, storeIds: () => string[]): boolean {
  const isFrom = (id: string): boolean => origin === `chrome-extension://${id}`;
  if (url !== CHANNEL_PATH || !/^127\.0\.0\.1:\d+$/.test(host)) return false;
  if (origin === undefined || isFrom(EXTENSION_ID)) return true;
  return origin.startsWith('chrome-extension://') && storeIds().some(isFrom);
}

/** Keeps connections that have proved nothing few, brief, small and cheap. */
export function acceptUpgrades(server: Server, onConnection: OnConnection, storeIds: () => string[] = () => []): void {
  const options = {
    noServer: true,
    maxPayload: FRAME_BYTES,
    autoPong: false,
    clientTracking: false,
    closeTimeout: 1000,
  };
  const sockets = new WebSocketServer(options);
  const unauthenticated = new Map<Socket, NodeJS.Timeout>();
  let handshakes: Promise<void> = Promise.resolve();

  function forget(socket: Socket): void {
    clearTimeout(unauthenticated.get(socket));
    unauthenticated.delete(socket);
  }

  // Closing the oldest, where refusing the newest would let idle connections shut the browser out.
  server.on('connection', (socket) => {
    unauthenticated.set(
      socket,
      setTimeout(() => socket.destroy(), LIMITS.handshakeMs),
    );
    socket.once('close', () => forget(socket));
    const [oldest] = unauthenticated.keys();
    if (unauthenticated.size <= LIMITS.strangers || !oldest) return;
    forget(oldest);
    oldest.destroy();
  });

  // A handshake costs milliseconds, so each gets a turn of its own, with the trusted connections served in between.
  function queueHandshake(webSocket: WebSocket, socket: Socket): void {
    const wire = wireOf(webSocket);
    wire.onFrame = (frame) => {
      wire.onFrame = () => wire.close(CLOSE.badFrame);
      handshakes = handshakes.then(async () => {
        if (webSocket.readyState !== webSocket.OPEN) return;
        onConnection(wire, () => forget(socket));
        wire.onFrame(frame);
        await nextTurn();
      });
    };
    socket.on('data', () => unauthenticated.has(socket) && socket.bytesRead > 2 * FRAME_BYTES && socket.destroy());
  }

  server.on('upgrade', (request, _socket, head) => {
    const { socket } = request;
    socket.on('error', () => {});
    if (!mayUpgrade(request, storeIds))
      socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\nContent-Length: 0\r\n\r\n');
    else sockets.handleUpgrade(request, socket, head, (webSocket) => queueHandshake(webSocket, socket));
  });
}
