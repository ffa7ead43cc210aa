import { concatBytes } from '@noble/hashes/utils.js';
import { KEY_BYTES } from './handshake.ts';

export interface PairingCode {
  bridgeKey: Uint8Array;
  psk: Uint8Array;
}

/** The two keys in base64url, with no padding. */
export function formatCode({ bridgeKey, psk }: PairingCode): string {
  const base64 = btoa(String.fromCharCode(...concatBytes(bridgeKey, psk)));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** Nothing unless the text is a code exactly as `formatCode` writes it. */
export function parseCode(text: string): PairingCode | undefined {
  if (!/^[\w-]{86}$/.test(text)) return undefined;
  const bytes = Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (char) => char.charCodeAt(0));
  const code = { bridgeKey: bytes.slice(0, KEY_BYTES), psk: bytes.slice(KEY_BYTES) };
  return formatCode(code) === text ? code : undefined;
}

/** The origin, if the text is exactly a loopback bridge address. A bridge listens on 127.0.0.1 alone. */
export function parseBridgeUrl(text: string): string | undefined {
  const port = /^http:\/\/127\.0\.0\.1:([1-9]\d{0,4})\/?$/.exec(text)?.[1];
  return port && Number(port) <= 65_535 ? `http://127.0.0.1:${port}` : undefined;
}
