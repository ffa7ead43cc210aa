/** WebSocket close codes. Nothing authenticates them, so they choose an explanation and nothing else. */
export const CLOSE = { normal: 1000, badFrame: 4000, version: 4001, refused: 4002 } as const;

/** An ordered stream of binary frames. Whoever speaks next sets the two callbacks. */
export interface Wire {
  send(frame: Uint8Array): void;
  /** Bytes that were sent and have not left yet. */
  backlog(): number;
  close(code: number, reason?: string): void;
  onFrame(frame: Uint8Array): void;
  onClose(code: number, reason: string): void;
}

/** What the browser's WebSocket and the `ws` package have in common. */
interface Socket {
  readonly readyState: number;
  readonly bufferedAmount: number;
  send(data: never): void;
  close(code: number, reason?: string): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  addEventListener(type: 'close', listener: (event: { code: number; reason: string }) => void): void;
  addEventListener(type: 'open' | 'error', listener: () => void): void;
}

const CONNECTING = 0;
const OPEN = 1;

/** The socket may still be connecting. In a browser, its `binaryType` must be `arraybuffer`. */
export function wireOf(socket: Socket): Wire {
  const wire: Wire = {
    send(frame) {
      if (socket.readyState === OPEN) socket.send(frame as never);
      else if (socket.readyState === CONNECTING) socket.addEventListener('open', () => socket.send(frame as never));
    },
    backlog: () => socket.bufferedAmount,
    close(code, reason) {
      wire.onFrame = () => {};
      socket.close(code, reason);
    },
    onFrame() {},
    onClose() {},
  };
  socket.addEventListener('message', ({ data }) => {
    // Text becomes an empty frame, which is valid nowhere.
    if (data instanceof Uint8Array) wire.onFrame(data);
    else wire.onFrame(data instanceof ArrayBuffer ? new Uint8Array(data) : new Uint8Array(0));
  });
  socket.addEventListener('close', ({ code, reason }) => wire.onClose(code, reason));
  socket.addEventListener('error', () => {}); // `close` always follows.
  return wire;
}
