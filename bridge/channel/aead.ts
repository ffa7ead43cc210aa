import { chacha20poly1305 } from '@noble/ciphers/chacha.js';

export const TAG_BYTES = 16;

/** ChaCha20-Poly1305 under one key, with no associated data. `open` throws or rejects on a bad tag. */
export interface Aead {
  seal(nonce: Uint8Array, plaintext: Uint8Array): Uint8Array | Promise<Uint8Array>;
  open(nonce: Uint8Array, ciphertext: Uint8Array): Uint8Array | Promise<Uint8Array>;
}
export type AeadMaker = (key: Uint8Array) => Aead;

/** Noise's nonce: four zero bytes, then the counter, little-endian. */
export function nonceOf(counter: number): Uint8Array {
  const nonce = new Uint8Array(12);
  new DataView(nonce.buffer).setBigUint64(4, BigInt(counter), true);
  return nonce;
}

/** The reference, which every faster cipher must agree with. */
export const nobleAead: AeadMaker = (key) => ({
  seal: (nonce, plaintext) => chacha20poly1305(key, nonce).encrypt(plaintext),
  open: (nonce, ciphertext) => chacha20poly1305(key, nonce).decrypt(ciphertext),
});

/** Whether a platform's cipher works here, and returns the reference's bytes in both directions. */
export async function agreesWithReference(make: AeadMaker): Promise<boolean> {
  const sample = Uint8Array.from({ length: 100 }, (_, index) => index);
  const key = sample.slice(0, 32);
  const nonce = nonceOf(1);
  const same = (a: Uint8Array, b: Uint8Array): boolean => a.join() === b.join();
  try {
    const candidate = make(key);
    const expected = await nobleAead(key).seal(nonce, sample);
    return same(await candidate.seal(nonce, sample), expected) && same(await candidate.open(nonce, expected), sample);
  } catch {
    return false;
  }
}
