// Published vectors, from the folder that POSTERN_VECTORS names: cacophony's for Noise, and RFC 7049's for CBOR.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { type AeadMaker, nobleAead, nonceOf } from '../../bridge/channel/aead.ts';
import { decodeMessage } from '../../bridge/channel/cbor.ts';
import { initiate, keyPair, respond } from '../../bridge/channel/handshake.ts';
import { bulkAead } from '../../bridge/native-aead.ts';

const folder = process.env.POSTERN_VECTORS;
const read = (name: string) => JSON.parse(readFileSync(join(folder as string, name), 'utf8'));

describe.skipIf(!folder)('outside vectors', () => {
  test.each(['IK', 'IKpsk2'])('Noise %s matches byte for byte, on both sides', async (pattern) => {
    const name = `Noise_${pattern}_25519_ChaChaPoly_SHA256`;
    const vector = read('noise-cacophony.json').vectors.find((each) => each.protocol_name === name);
    const side = (prefix: string) => ({
      prologue: hexToBytes(vector[`${prefix}_prologue`]),
      own: keyPair(hexToBytes(vector[`${prefix}_static`])),
      ephemeral: keyPair(hexToBytes(vector[`${prefix}_ephemeral`])),
    });
    const psk = vector.init_psks && hexToBytes(vector.init_psks[0]);
    const [first, second, ...transport] = vector.messages;

    const responderKey = hexToBytes(vector.init_remote_static);
    const initiation = initiate({ ...side('init'), responderKey, psk }, hexToBytes(first.payload));
    const approach = respond({ ...side('resp'), usesPsk: Boolean(psk) }, initiation.message);
    const answer = approach.answer(psk, hexToBytes(second.payload));
    const finished = initiation.finish(answer.message);
    const sessions = [finished.session, answer.session];
    expect([initiation.message, approach.payload, answer.message, finished.payload].map(bytesToHex)).toEqual([
      first.ciphertext,
      first.payload,
      second.ciphertext,
      second.payload,
    ]);
    for (const { handshakeHash } of sessions) expect(bytesToHex(handshakeHash)).toBe(vector.handshake_hash);

    expect(transport).toHaveLength(4);
    for (const aead of [nobleAead, (await bulkAead()) as AeadMaker]) {
      for (const [index, { payload, ciphertext }] of transport.entries()) {
        const nonce = nonceOf(Math.floor(index / 2));
        const sealed = await aead(sessions[index % 2].sendKey).seal(nonce, hexToBytes(payload));
        const opened = await aead(sessions[(index + 1) % 2].receiveKey).open(nonce, sealed);
        expect([sealed, opened].map(bytesToHex)).toEqual([ciphertext, payload]);
      }
    }
  });

  test('each CBOR example decodes to its value, or is outside the subset and refused', () => {
    let decodedCount = 0;
    for (const example of read('cbor-appendix_a.json')) {
      const decode = () => decodeMessage(hexToBytes(example.hex), LIMITS);
      const hasTag = /^[cd]/.test(example.hex);
      // Of the examples with a JSON value, only indefinite lengths and long floats do not round-trip.
      const isIndefinite = !example.roundtrip && !example.hex.startsWith('f');
      if (hasTag || isIndefinite || /^simple|^\{1:/.test(example.diagnostic ?? '')) {
        expect(decode, example.hex).toThrow();
      } else if ('decoded' in example) {
        expect(decode(), example.hex).toEqual(example.decoded);
        decodedCount++;
      } else expect(decode, example.hex).not.toThrow();
    }
    expect(decodedCount).toBeGreaterThan(40);
  });
});
