import { type Aead, type AeadMaker, nobleAead, nonceOf } from './aead.ts';
import { decodeMessage, encodeMessage, type MessageLimits } from './cbor.ts';
import { chunkJoiner, chunksOf, FRAME_BYTES } from './frames.ts';
import type { Session } from './handshake.ts';
import { CLOSE, type Wire } from './wire.ts';

/** Below this, calling the platform's cipher costs more than it saves. */
const BULK_BYTES = 2048;
/** A large message is ciphered only as fast as it leaves, so it is never held twice. */
const BACKLOG_BYTES = 1024 * 1024;
const BACKLOG_POLL_MS = 2;

export interface ChannelOptions {
  limits: MessageLimits;
  /** The platform's own cipher, for large frames. */
  bulk?: AeadMaker;
}

/** Whole messages, in order, encrypted and authenticated. Any bad frame closes it. */
export interface Channel {
  /** Throws, with nothing sent, for a value that cannot be a message. `onSent` follows each frame, in bytes. */
  send(message: unknown, onSent?: (done: number, total: number) => void): void;
  /** Throwing from here closes the channel. */
  onMessage(message: unknown): void;
  /** Nothing more is received. What was already sent is flushed. */
  close(): void;
  readonly closed: AbortSignal;
}

/** One direction's cipher. Each call takes the next nonce. */
type Cipher = (bytes: Uint8Array) => Uint8Array | Promise<Uint8Array>;

function cipherOf(key: Uint8Array, direction: keyof Aead, bulk: AeadMaker = nobleAead): Cipher {
  const small = nobleAead(key);
  const large = bulk(key);
  let counter = 0;
  return (bytes) => (bytes.length < BULK_BYTES ? small : large)[direction](nonceOf(counter++), bytes);
}

/** Runs steps one after another, since WebCrypto's cipher is asynchronous. */
function inOrder(fail: () => void): (step: () => void | Promise<void>) => void {
  let tail: Promise<void> = Promise.resolve();
  return (step) => {
    tail = tail.then(step).catch(fail);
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

  async function write(bytes: Uint8Array, onSent?: (done: number, total: number) => void): Promise<void> {
    let done = 0;
    for (const chunk of chunksOf(bytes)) {
      while (wire.backlog() > BACKLOG_BYTES && !closed.aborted)
        await new Promise((go) => setTimeout(go, BACKLOG_POLL_MS));
      wire.send(await seal(chunk));
      done = Math.min(done + chunk.length, bytes.length);
      onSent?.(done, bytes.length);
    }
  }

  const channel: Channel = {
    closed,
    onMessage() {},
    send(message, onSent) {
      if (closed.aborted) return;
      const bytes = encodeMessage(message, limits);
      outgoing(() => write(bytes, onSent));
    },
    close() {
      if (closed.aborted) return;
      outgoing(() => wire.close(CLOSE.normal));
      ending.abort();
    },
  };

  wire.onFrame = (frame) => {
    if (frame.length > FRAME_BYTES) return fail();
    incoming(async () => {
      const chunk = await open(frame);
      const message = closed.aborted ? undefined : join(chunk);
      if (message) channel.onMessage(decodeMessage(message, limits));
    });
  };
  wire.onClose = () => incoming(() => ending.abort());
  return channel;
}
