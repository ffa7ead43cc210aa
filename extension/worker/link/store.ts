// This browser's key and its pairing.
import { type KeyPair, keyPair } from '../../../bridge/channel/handshake.ts';
import type { State } from '../state/state.ts';

export interface Pairing {
  url: string;
  bridgeKey: Uint8Array;
}

export interface StoredLink {
  /** Kept from one pairing to the next, so that a bridge knows this browser again. */
  own: KeyPair;
  pairing?: Pairing;
}

export async function loadLink({ browser }: State): Promise<StoredLink> {
  return ((await browser.stores.database('link').get('link', 'link')) as StoredLink | undefined) ?? { own: keyPair() };
}

export function saveLink({ browser }: State, value: StoredLink): Promise<void> {
  return browser.stores.database('link').write([{ store: 'link', key: 'link', value }]);
}
