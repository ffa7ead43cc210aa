import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { LIMITS } from '../../actions/limits.ts';
import { KEY_BYTES } from '../channel/handshake.ts';
import { codeIdOf } from '../channel/opening.ts';

/** Crockford's base 32, which has no letters that look alike. */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const PROOF_CHARS = 25;
const GUESS_WINDOW_MS = 60_000;

export type Redemption = { psk: Uint8Array } | { refusal: 'wrong' | 'too_many' };

function digestOf(proof: string): Buffer {
  return createHash('sha256').update(proof.replace(/[\s-]/g, '').toUpperCase()).digest();
}

function nameOf(codeId: Uint8Array): string {
  return Buffer.from(codeId).toString('hex');
}

/** The live proof, and the pairing codes that proofs were exchanged for. All of it dies with the process. */
export class Proofs {
  #proof: { digest: Buffer; until: number; port?: number } | undefined;
  #wrongAt: number[] = [];
  readonly #codes = new Map<string, { psk: Uint8Array; until: number }>();

  /** Kills the proof before. `port` is the browser's end of an SSH forward. */
  issue(now: number, port?: number): { proof: string; until: number } {
    const characters = [...randomBytes(PROOF_CHARS)].map((byte) => ALPHABET[byte % ALPHABET.length]).join('');
    const proof = characters.replace(/.{5}(?!$)/g, '$&-');
    this.#proof = { digest: digestOf(proof), until: now + LIMITS.proofMs, port };
    return { proof, until: this.#proof.until };
  }

  /** The forwarded port that the live proof was made for. */
  forwardedPort(now: number): number | undefined {
    return this.#proof && now < this.#proof.until ? this.#proof.port : undefined;
  }

  /** The right proof passes however many wrong ones came before, or anyone could lock the owner out. */
  redeem(guess: string, now: number): Redemption {
    const proof = this.#proof;
    if (!proof || now >= proof.until || !timingSafeEqual(digestOf(guess), proof.digest)) {
      this.#wrongAt = this.#wrongAt.filter((at) => now - at < GUESS_WINDOW_MS);
      if (this.#wrongAt.length >= LIMITS.wrongProofs) return { refusal: 'too_many' };
      this.#wrongAt.push(now);
      return { refusal: 'wrong' };
    }
    for (const [name, { until }] of this.#codes) if (now >= until) this.#codes.delete(name);
    const psk = randomBytes(KEY_BYTES);
    this.#codes.set(nameOf(codeIdOf(psk)), { psk, until: now + LIMITS.codeMs });
    this.#proof = undefined;
    return { psk };
  }

  /** The secret of a code that is still good. */
  findCode(codeId: Uint8Array, now: number): Uint8Array | undefined {
    const code = this.#codes.get(nameOf(codeId));
    return code && now < code.until ? code.psk : undefined;
  }

  spendCode(codeId: Uint8Array): void {
    this.#codes.delete(nameOf(codeId));
  }

  revokeAll(): void {
    this.#proof = undefined;
    this.#codes.clear();
  }
}
