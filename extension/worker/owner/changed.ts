import { Signal } from '../signal.ts';

/** Something that the owner's pages show has changed. */
export const viewChanged = new Signal();
