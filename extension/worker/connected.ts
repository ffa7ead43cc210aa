import type { Connection } from './link/link.ts';
import { Signal } from './signal.ts';

/** A new connection to the bridge, once stored state has loaded and the bridge has been told of it. */
export const connected = new Signal<Connection>();
