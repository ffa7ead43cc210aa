import { TAG_BYTES } from './aead.ts';

/** Noise's bound on one transport message. */
export const FRAME_BYTES = 65_535;
const CHUNK_BYTES = FRAME_BYTES - TAG_BYTES;
const LENGTH_BYTES = 4;

/** The message's length, big-endian, then the message, cut so that every chunk but the last is full. */
export function* chunksOf(message: Uint8Array): Generator<Uint8Array> {
  const head = message.subarray(0, CHUNK_BYTES - LENGTH_BYTES);
  const first = new Uint8Array(LENGTH_BYTES + head.length);
  new DataView(first.buffer).setUint32(0, message.length);
  first.set(head, LENGTH_BYTES);
  yield first;
  for (let start = head.length; start < message.length; start += CHUNK_BYTES) {
    yield message.subarray(start, start + CHUNK_BYTES);
  }
}

/** Returns a function that takes each chunk and returns a message once it is whole. It throws on a wrong length. */
export function chunkJoiner(maxBytes: number): (chunk: Uint8Array) => Uint8Array | undefined {
  let message: Uint8Array | undefined;
  let filled = 0;
  return (chunk) => {
    let body = chunk;
    if (!message) {
      if (chunk.length < LENGTH_BYTES) throw new Error('A message must start with its length.');
      const length = new DataView(chunk.buffer, chunk.byteOffset).getUint32(0);
      if (length > maxBytes) throw new Error(`A message is over ${maxBytes} bytes.`);
      body = chunk.subarray(LENGTH_BYTES);
      if (body.length === length) return body;
      message = new Uint8Array(length);
      filled = 0;
    }
    const missing = message.length - filled - body.length;
    if (missing < 0 || (missing > 0 && chunk.length !== CHUNK_BYTES)) throw new Error('A frame has the wrong length.');
    message.set(body, filled);
    filled += body.length;
    if (missing > 0) return undefined;
    const whole = message;
    message = undefined;
    return whole;
  };
}
