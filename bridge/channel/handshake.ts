// Noise_IK_25519_ChaChaPoly_SHA256 and its psk2 variant (noiseprotocol.org/noise.html, revision 34):
//   <- s
//   ...
//   -> e, es, s, ss
//   <- e, ee, se[, psk]
import { chacha20poly1305 } from '@noble/ciphers/chacha.js';
import { x25519 } from '@noble/curves/ed25519.js';
import { hkdf } from '@noble/hashes/hkdf.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { concatBytes, randomBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { nonceOf, TAG_BYTES } from './aead.ts';

export const KEY_BYTES = 32;
const EMPTY = new Uint8Array(0);
const BASE_POINT = Uint8Array.from({ length: KEY_BYTES }, (_, index) => (index === 0 ? 9 : 0));

export interface KeyPair {
  secret: Uint8Array;
  public: Uint8Array;
}

/** The outcome of a handshake: a key for each direction. */
export interface Session {
  sendKey: Uint8Array;
  receiveKey: Uint8Array;
  handshakeHash: Uint8Array;
}

export function keyPair(secret: Uint8Array = randomBytes(KEY_BYTES)): KeyPair {
  // By the ladder, since `getPublicKey` first builds a table that costs more than a whole handshake.
  return { secret, public: x25519.scalarMult(secret, BASE_POINT) };
}

/** Noise's SymmetricState, with the tokens that both sides process alike. */
class Transcript {
  private hash: Uint8Array;
  private chainingKey: Uint8Array;
  private key: Uint8Array = EMPTY;
  private counter = 0;
  private readonly usesPsk: boolean;

  constructor(usesPsk: boolean, prologue: Uint8Array, responderKey: Uint8Array) {
    const name = utf8ToBytes(`Noise_${usesPsk ? 'IKpsk2' : 'IK'}_25519_ChaChaPoly_SHA256`);
    this.usesPsk = usesPsk;
    // The plain name is exactly as long as a hash, so it needs no padding.
    this.hash = name.length > KEY_BYTES ? sha256(name) : name;
    this.chainingKey = this.hash.slice();
    this.mixHash(prologue);
    this.mixHash(responderKey);
  }

  private mixHash(data: Uint8Array): void {
    this.hash = sha256(concatBytes(this.hash, data));
  }

  private derive(material: Uint8Array): [Uint8Array, Uint8Array, Uint8Array] {
    const output = hkdf(sha256, material, this.chainingKey, undefined, 3 * KEY_BYTES);
    this.chainingKey.fill(0);
    this.key.fill(0);
    this.counter = 0;
    return [output.subarray(0, 32), output.subarray(32, 64), output.subarray(64)];
  }

  private mixKey(material: Uint8Array): void {
    [this.chainingKey, this.key] = this.derive(material);
  }

  ephemeral(publicKey: Uint8Array): void {
    this.mixHash(publicKey);
    if (this.usesPsk) this.mixKey(publicKey);
  }

  /** Throws on a low-order point. */
  agree(own: KeyPair, theirs: Uint8Array): void {
    const shared = x25519.getSharedSecret(own.secret, theirs);
    this.mixKey(shared);
    shared.fill(0);
  }

  psk(psk: Uint8Array | undefined): void {
    if (!this.usesPsk) return;
    if (psk?.length !== KEY_BYTES) throw new Error('This handshake needs a 32-byte pre-shared key.');
    const [chainingKey, hashed, key] = this.derive(psk);
    this.chainingKey = chainingKey;
    this.key = key;
    this.mixHash(hashed);
  }

  encrypt(plaintext: Uint8Array): Uint8Array {
    const ciphertext = chacha20poly1305(this.key, nonceOf(this.counter++), this.hash).encrypt(plaintext);
    this.mixHash(ciphertext);
    return ciphertext;
  }

  decrypt(ciphertext: Uint8Array): Uint8Array {
    const plaintext = chacha20poly1305(this.key, nonceOf(this.counter++), this.hash).decrypt(ciphertext);
    this.mixHash(ciphertext);
    return plaintext;
  }

  split(side: 'initiator' | 'responder'): Session {
    const [first, second] = this.derive(EMPTY);
    const [sendKey, receiveKey] = side === 'initiator' ? [first, second] : [second, first];
    return { sendKey, receiveKey, handshakeHash: this.hash };
  }
}

interface Side {
  prologue: Uint8Array;
  own: KeyPair;
  /** Given only to reproduce a test vector. */
  ephemeral?: KeyPair;
}

export interface Initiation {
  message: Uint8Array;
  /** Throws unless the answer comes from the holder of the responder's key, and of the `psk`. */
  finish(answer: Uint8Array): { payload: Uint8Array; session: Session };
}

export function initiate(
  { prologue, own, ephemeral = keyPair(), responderKey, psk }: Side & { responderKey: Uint8Array; psk?: Uint8Array },
  payload: Uint8Array = EMPTY,
): Initiation {
  const transcript = new Transcript(psk !== undefined, prologue, responderKey);
  transcript.ephemeral(ephemeral.public); // e
  transcript.agree(ephemeral, responderKey); // es
  const sealedKey = transcript.encrypt(own.public); // s
  transcript.agree(own, responderKey); // ss
  return {
    message: concatBytes(ephemeral.public, sealedKey, transcript.encrypt(payload)),
    finish(answer) {
      const theirEphemeral = answer.subarray(0, KEY_BYTES);
      transcript.ephemeral(theirEphemeral); // e
      transcript.agree(ephemeral, theirEphemeral); // ee
      transcript.agree(own, theirEphemeral); // se
      transcript.psk(psk);
      ephemeral.secret.fill(0);
      return { payload: transcript.decrypt(answer.subarray(KEY_BYTES)), session: transcript.split('initiator') };
    },
  };
}

export interface Approach {
  initiatorKey: Uint8Array;
  payload: Uint8Array;
  answer(psk?: Uint8Array, payload?: Uint8Array): { message: Uint8Array; session: Session };
}

/** Throws unless `message` was made for this key and prologue. It may still be a replay. */
export function respond(side: Side & { usesPsk: boolean }, message: Uint8Array): Approach {
  const { prologue, own, usesPsk } = side;
  const payloadStart = 2 * KEY_BYTES + TAG_BYTES;
  const theirEphemeral = message.subarray(0, KEY_BYTES);
  const transcript = new Transcript(usesPsk, prologue, own.public);
  transcript.ephemeral(theirEphemeral); // e
  transcript.agree(own, theirEphemeral); // es
  const initiatorKey = transcript.decrypt(message.subarray(KEY_BYTES, payloadStart)); // s
  transcript.agree(own, initiatorKey); // ss
  return {
    initiatorKey,
    payload: transcript.decrypt(message.subarray(payloadStart)),
    answer(psk, payload = EMPTY) {
      const ephemeral = side.ephemeral ?? keyPair();
      transcript.ephemeral(ephemeral.public); // e
      transcript.agree(ephemeral, theirEphemeral); // ee
      transcript.agree(ephemeral, initiatorKey); // se
      transcript.psk(psk);
      ephemeral.secret.fill(0);
      const answer = concatBytes(ephemeral.public, transcript.encrypt(payload));
      return { message: answer, session: transcript.split('responder') };
    },
  };
}
