import { createCipheriv, createDecipheriv } from 'node:crypto';
import { type AeadMaker, agreesWithReference, TAG_BYTES } from './channel/aead.ts';

const NAME = 'chacha20-poly1305';
const OPTIONS = { authTagLength: TAG_BYTES };

const nativeAead: AeadMaker = (key) => ({
  seal(nonce, plaintext) {
    const cipher = createCipheriv(NAME, key, nonce, OPTIONS);
    return Buffer.concat([cipher.update(plaintext), cipher.final(), cipher.getAuthTag()]);
  },
  open(nonce, ciphertext) {
    const decipher = createDecipheriv(NAME, key, nonce, OPTIONS);
    decipher.setAuthTag(ciphertext.subarray(-TAG_BYTES));
    const plaintext = decipher.update(ciphertext.subarray(0, -TAG_BYTES));
    decipher.final();
    return plaintext;
  },
});

/** OpenSSL's cipher, unless this Node was built without it. */
export async function bulkAead(): Promise<AeadMaker | undefined> {
  return (await agreesWithReference(nativeAead)) ? nativeAead : undefined;
}
