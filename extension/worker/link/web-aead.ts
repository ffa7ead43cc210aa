// WebCrypto's cipher for large messages.
import { type AeadMaker, agreesWithReference } from '../../../bridge/channel/aead.ts';

const NAME = 'ChaCha20-Poly1305';

const webAead: AeadMaker = (secret) => {
  // The DOM's types do not know this algorithm's key format yet.
  const key = crypto.subtle.importKey('raw-secret' as 'raw', secret as BufferSource, NAME, false, [
    'encrypt',
    'decrypt',
  ]);
  const run = async (operation: 'encrypt' | 'decrypt', iv: Uint8Array, bytes: Uint8Array): Promise<Uint8Array> =>
    new Uint8Array(
      await crypto.subtle[operation]({ name: NAME, iv: iv as BufferSource }, await key, bytes as BufferSource),
    );
  return {
    seal: (nonce, plaintext) => run('encrypt', nonce, plaintext),
    open: (nonce, ciphertext) => run('decrypt', nonce, ciphertext),
  };
};

/** WebCrypto's cipher, in a Chrome that is new enough to have it. */
export async function bulkAead(): Promise<AeadMaker | undefined> {
  return (await agreesWithReference(webAead)) ? webAead : undefined;
}
