// Recognises self-hosted software by its markers.
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { parsed } from '../dom/timing.ts';

/** An editor's frame has no markers of its own, so the page around it is asked. */
export function hasMarkers(markers: readonly string[]): boolean {
  const pages = [document, frameElement?.ownerDocument];
  return pages.some((page) => markers.every((selector) => page?.querySelector(selector)));
}

/** The ID of the first profile whose markers are all in this document. */
export async function recogniseSite({ markers, wait }: ParamsOf<'recogniseSite'>): Promise<string | undefined> {
  if (wait) await parsed();
  return markers.find(({ recognise }) => hasMarkers(recognise))?.id;
}
