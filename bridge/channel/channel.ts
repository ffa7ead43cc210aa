import { type Aead, type AeadMaker, nobleAead, nonceOf } from './aead.ts';
import { decodeMessage, encodeMessage, type MessageLimits } from './cbor.ts';
import { chunkJoiner, chunksOf, FRAME_BYTES } from './frames.ts';
import type { Session } from './handshake.ts';
import { CLOSE, type Wire } from './wire.ts';

/** Below this, calling the platform's cipher costs more than it saves. */
const BULK_BYTES = 2048;

export interface ChannelOptions {
  limits: MessageLimits;
  /** The platform's own cipher, for large frames. */
  bulk?: AeadMaker;
}

/** Whole messages, in order, encrypted and authenticated. Any bad frame closes it. */
export interface Channel {
  /** Throws, with nothing sent, for a value that cannot be a message. */
  send(message: unknown): void;
  /** Throwing from here closes the channel. */
  onMessage(message: unknown): void;
  /** Nothing more is received. What was already sent is flushed. */
  close(): void;
  readonly closed: AbortSignal;
}

/** One direction's cipher. Each call takes the next nonce. */
function cipherOf(key: Uint8Array, direction: keyof Aead, bulk: AeadMaker = nobleAead) {
  const small = nobleAead(key);
  const large = bulk(key);
  let counter = 0;
  return async (bytes: Uint8Array): Promise<Uint8Array> =>
    (bytes.length < BULK_BYTES ? small : large)[direction](nonceOf(counter++), bytes);
}

/** Frames are ciphered side by side, since WebCrypto is asynchronous, and used in order. */
function inOrder(fail: () => void): <Value>(pending: Value | Promise<Value>, use: (value: Value) => void) => void {
  let tail: Promise<void> = Promise.resolve();
  return (pending, use) => {
    tail = Promise.all([pending, tail])
      .then(([value]) => use(value))
      .catch(fail);
  };
}

export function openChannel(wire: Wire, session: Session, { limits, bulk }: ChannelOptions): Channel {
  const seal = cipherOf(session.sendKey, 'seal', bulk);
  const open = cipherOf(session.receiveKey, 'open', bulk);
  const join = chunkJoiner(limits.messageBytes);
  const ending = new AbortController();
  const closed = ending.signal;

  function fail(): void {
    wire.close(CLOSE.badFrame);
    ending.abort();
  }
  const outgoing = inOrder(fail);
  const incoming = inOrder(fail);

  const channel: Channel = {
    closed,
    onMessage() {},
    send(message) {
      if (closed.aborted) return;
      for (const chunk of chunksOf(encodeMessage(message, limits))) outgoing(seal(chunk), (frame) => wire.send(frame));
    },
    close() {
      if (closed.aborted) return;
      outgoing(undefined, () => wire.close(CLOSE.normal));
      ending.abort();
    },
  };

  wire.onFrame = (frame) => {
    if (closed.aborted) return;
    if (frame.length > FRAME_BYTES) return fail();
    incoming(open(frame), (chunk) => {
      const message = closed.aborted ? undefined : join(chunk);
      if (message) channel.onMessage(decodeMessage(message, limits));
    });
  };
  wire.onClose = () => incoming(undefined, () => ending.abort());
  return channel;
}
