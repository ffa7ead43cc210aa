import { hexToBytes } from '@noble/hashes/utils.js';
import { expect, test } from 'vitest';
import { decodeMessage, encodeMessage } from './cbor.ts';

const limits = { messageBytes: 200_000, messageDepth: 4, messageItems: 10 };
const decode = (hex: string) => decodeMessage(hexToBytes(hex), limits);

test.each([
  ['a date tag', 'c11a514b67b0', 'plain data'],
  ["cbor-x's record tag", 'd9dfff8319e00081616101', 'plain data'],
  ['a shared value', 'd81c81d81d00', 'plain data'],
  ['a packed reference', 'e0', 'plain data'],
  ['an indefinite array', '9f01ff', 'definite'],
  ['a number as a key', 'a10102', 'Keys must be text'],
  ['a second item', '0101', 'follow'],
  ['a length that the bytes do not have', '5b7fffffffffffffff', 'cut short'],
  ['an array that claims 2^64 items', '9bffffffffffffffff', 'cut short'],
  ['deep nesting', '818181818100', 'nested more than 4'],
  ['too many values', `8b${'a0'.repeat(11)}`, 'more than 10 values'],
])('refuses %s', (_name, hex, complaint) => {
  expect(() => decode(hex)).toThrow(complaint);
});

test('a __proto__ key sets no prototype', () => {
  const decoded = decode('a1695f5f70726f746f5f5fa1616101') as { a?: number };
  expect(Object.getPrototypeOf(decoded)).toBe(Object.prototype);
  expect(decoded.a).toBeUndefined();
});

test('a 64-bit integer from another encoder is a number', () => {
  expect(decode('1b000000e8d4a51000')).toBe(1e12);
});

test('bytes encode alike from a Buffer and a Uint8Array', () => {
  expect([...encodeMessage([Buffer.of(7), Uint8Array.of(7)], limits)]).toEqual([0x82, 0x41, 7, 0x41, 7]);
});

test('what the other end would refuse is not encoded, and the encoder carries on', () => {
  let deep: unknown = [];
  for (let level = 0; level < 100_000; level++) deep = [deep];
  expect(() => encodeMessage(deep, limits)).toThrow(RangeError);
  expect(() => encodeMessage('x'.repeat(200_000), limits)).toThrow(RangeError);
  expect(() => encodeMessage(new Date(), limits)).toThrow('plain data');
  const text = 'é'.repeat(90_000);
  expect(decodeMessage(encodeMessage({ text }, limits), limits)).toEqual({ text });
});
