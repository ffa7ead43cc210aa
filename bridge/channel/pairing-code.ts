import { concatBytes } from '@noble/hashes/utils.js';
import { base64urlnopad } from '@scure/base';
import { KEY_BYTES } from './handshake.ts';

export interface PairingCode {
  bridgeKey: Uint8Array;
  psk: Uint8Array;
}

/** The two keys in base64url, with no padding. */
export function formatCode({ bridgeKey, psk }: PairingCode): string {
  return base64urlnopad.encode(concatBytes(bridgeKey, psk));
}

/** Returns undefined unless the text is a code exactly as `formatCode` writes it. */
export function parseCode(text: string): PairingCode | undefined {
  // The last character holds two bits of the key, and four that must be zero.
  if (!/^[\w-]{85}[AQgw]$/.test(text)) return undefined;
  const bytes = base64urlnopad.decode(text);
  return { bridgeKey: bytes.slice(0, KEY_BYTES), psk: bytes.slice(KEY_BYTES) };
}

/** The origin, if the text is exactly a loopback bridge address. A bridge listens on 127.0.0.1 alone. */
export function parseBridgeUrl(text: string): string | undefined {
  const port = /^http:\/\/127\.0\.0\.1:([1-9]\d{0,4})\/?$/.exec(text)?.[1];
  return port && Number(port) <= 65_535 ? `http://127.0.0.1:${port}` : undefined;
}
