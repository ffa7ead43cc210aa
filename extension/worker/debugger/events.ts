import { Signal } from '../signal.ts';
import type { CdpEvent } from './protocol.ts';

export const cdpEvents = new Signal<CdpEvent>();
/** The debugger has left the tab with this Chrome ID, whoever ended it. */
export const debuggerLeft = new Signal<number>();

/** Gives the function that stops listening. */
export function onTabEvent(chromeId: number, listener: (event: CdpEvent) => void): () => void {
  return cdpEvents.on((event) => event.chromeId === chromeId && listener(event));
}
