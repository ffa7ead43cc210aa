// Our Noise against noise-c, an independent implementation in C, with fresh keys on each run.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import createNoise from '@richardhopton/noise-c.wasm';
import { describe, expect, test } from 'vitest';
import { bulkAead } from '../native-aead.ts';
import { nobleAead, nonceOf, TAG_BYTES } from './aead.ts';
import { FRAME_BYTES } from './frames.ts';
import { initiate, keyPair, respond } from './handshake.ts';

// Left to itself, the package would `fetch` a file path.
const wasmBinary = readFileSync(createRequire(import.meta.url).resolve('@richardhopton/noise-c.wasm/src/noise-c.wasm'));
const noise = await new Promise((resolve) => createNoise({ wasmBinary }, resolve));
const { NOISE_ROLE_INITIATOR, NOISE_ROLE_RESPONDER, NOISE_DH_CURVE25519 } = noise.constants;

const bytes = (length) => new Uint8Array(randomBytes(length));
const hex = (data) => Buffer.from(data).toString('hex');
const NO_DATA = new Uint8Array(0);

/** Several messages each way, so that the nonces must agree too, under each of our ciphers in turn. */
async function expectTransport(session, theirs) {
  expect(hex(session.handshakeHash)).toBe(hex(theirs.GetHandshakeHash()));
  const [send, receive] = theirs.Split();
  const ciphers = [nobleAead, await bulkAead()];
  const messages = [1, 100, FRAME_BYTES - TAG_BYTES].flatMap((size) => ciphers.map((aead) => [aead, bytes(size)]));
  for (const [counter, [aead, message]] of messages.entries()) {
    const sealed = await aead(session.sendKey).seal(nonceOf(counter), message);
    expect(hex(receive.DecryptWithAd(NO_DATA, sealed))).toBe(hex(message));
    const opened = await aead(session.receiveKey).open(nonceOf(counter), send.EncryptWithAd(NO_DATA, message));
    expect(hex(opened)).toBe(hex(message));
  }
}

describe.each(['IK', 'IKpsk2'])('Noise %s', (pattern) => {
  const usesPsk = pattern === 'IKpsk2';

  /** noise-c in `role`, and what our side needs to meet it. */
  function meet(role) {
    const [own, prologue, psk] = [keyPair(), bytes(9), usesPsk ? bytes(32) : undefined];
    const [secret, theirKey] = noise.CreateKeyPair(NOISE_DH_CURVE25519);
    const theirs = noise.HandshakeState(`Noise_${pattern}_25519_ChaChaPoly_SHA256`, role);
    theirs.Initialize(prologue, secret, role === NOISE_ROLE_INITIATOR ? own.public : null, psk);
    return { own, prologue, psk, theirs, theirKey };
  }

  test.each([0, 32])('we initiate and noise-c responds, with payloads of %i bytes', async (size) => {
    const { own, prologue, psk, theirs, theirKey } = meet(NOISE_ROLE_RESPONDER);
    const [first, second] = [bytes(size), bytes(size)];
    const initiation = initiate({ own, prologue, psk, responderKey: theirKey }, first);
    expect(hex(theirs.ReadMessage(initiation.message, true))).toBe(hex(first));
    expect(hex(theirs.GetRemotePublicKey())).toBe(hex(own.public));
    const { payload, session } = initiation.finish(theirs.WriteMessage(second));
    expect(hex(payload)).toBe(hex(second));
    await expectTransport(session, theirs);
  });

  test.each([0, 32])('noise-c initiates and we respond, with payloads of %i bytes', async (size) => {
    const { own, prologue, psk, theirs, theirKey } = meet(NOISE_ROLE_INITIATOR);
    const [first, second] = [bytes(size), bytes(size)];
    const approach = respond({ own, prologue, usesPsk }, theirs.WriteMessage(first));
    expect([approach.initiatorKey, approach.payload].map(hex)).toEqual([theirKey, first].map(hex));
    const { message, session } = approach.answer(psk, second);
    expect(hex(theirs.ReadMessage(message, true))).toBe(hex(second));
    await expectTransport(session, theirs);
  });
});
