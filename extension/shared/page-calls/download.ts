/** How the page's world offers a new window to Postern's during a `download`. Its detail is the address, or empty. */
export const NEW_WINDOW_EVENT = 'postern-new-window';

/** Something that the page was about to save or to open elsewhere. */
export interface Offer {
  /** Absent for a file that the page's script made, which `offerChunk` gives. */
  url?: string;
  /** Set, though perhaps empty, if the page meant it to be saved. */
  name?: string;
  type?: string;
  size?: number;
}

export interface DownloadCalls {
  /** From now on, what the page would save or open in a new window is kept from Chrome and offered. */
  catchFiles(): void;
  /** Waits for one. */
  nextOffer(): Offer;
  countOffers(): number;
  dropOffers(): void;
  /** Base64 of the last offer's bytes from this offset. */
  offerChunk(offset: number): string;
  /** New windows open again. Files are still offered until the next trusted input, and only then does this answer. */
  stopCatching(): void;
  /** Offers what an element shows or links to, or what the document is. Says whether there is such a thing. */
  offerSource(source: { ref?: string; kind: 'shown' | 'linked' }): boolean;
}
