import { Decoder, Encoder } from 'cbor-x/index-no-eval';

export interface MessageLimits {
  messageBytes: number;
  messageDepth: number;
  messageItems: number;
}

const BYTES = 2;
const TEXT = 3;
const ARRAY = 4;
const MAP = 5;
const TAG = 6;
const SIMPLE = 7;
const KEPT_BUFFER_BYTES = 64 * 1024;

const options = { useRecords: false, tagUint8Array: false, variableMapSize: true, int64AsNumber: true };
const encoder = new Encoder(options) as Encoder & { useBuffer(buffer: Uint8Array): void };
const replaceBuffer = encoder.useBuffer.bind(encoder);
const decoder = new Decoder(options);

/**
 * Admits exactly one item of plain data, without building it. cbor-x would also act on tags (records, shared and
 * packed values, regular expressions), and has no bound on nesting. Throws a `RangeError` past a limit.
 */
function checkShape(bytes: Uint8Array, limits: MessageLimits): void {
  let position = 0;
  let items = 0;

  function take(count: number): number {
    if (count > bytes.length - position) throw new Error('The message is cut short.');
    position += count;
    return position - count;
  }

  function argument(info: number): number {
    if (info < 24) return info;
    if (info > 27) throw new Error('Only definite lengths are allowed.');
    let value = 0;
    for (let index = take(1 << (info - 24)); index < position; index++) value = value * 256 + (bytes[index] as number);
    return value;
  }

  function item(depth: number, isKey: boolean): void {
    if (++items > limits.messageItems) throw new RangeError(`It has more than ${limits.messageItems} values.`);
    const initial = bytes[take(1)] as number;
    const major = initial >> 5;
    const info = initial & 31;
    if (isKey && major !== TEXT) throw new Error('Keys must be text.');
    if (major === TAG || (major === SIMPLE && (info < 20 || info === 24)))
      throw new Error('Only plain data is allowed.');
    const size = argument(info);
    if (major === BYTES || major === TEXT) take(size);
    if (major !== ARRAY && major !== MAP) return;
    if (depth === limits.messageDepth) throw new RangeError(`It is nested more than ${limits.messageDepth} deep.`);
    for (let index = 0; index < size; index++) {
      if (major === MAP) item(depth + 1, true);
      item(depth + 1, false);
    }
  }

  if (bytes.length > limits.messageBytes) throw new RangeError(`It is over ${limits.messageBytes} bytes.`);
  item(0, false);
  if (position !== bytes.length) throw new Error('Bytes follow the message.');
}

/** Throws for a value that the other end would refuse: a `RangeError` if it is past a limit. */
export function encodeMessage(value: unknown, limits: MessageLimits): Uint8Array {
  const bytes: Uint8Array = encoder.encode(value);
  if (bytes.length > KEPT_BUFFER_BYTES) {
    // The encoder would keep its grown buffer for good. This copy has the class that it wants on either platform.
    replaceBuffer(Uint8Array.prototype.slice.call(bytes, 0, KEPT_BUFFER_BYTES));
  }
  checkShape(bytes, limits);
  return bytes;
}

export function decodeMessage(bytes: Uint8Array, limits: MessageLimits): unknown {
  checkShape(bytes, limits);
  const value = decoder.decode(bytes);
  // The decoder holds on to its last input.
  if (bytes.length > KEPT_BUFFER_BYTES) decoder.decode(Uint8Array.of(0));
  return value;
}
