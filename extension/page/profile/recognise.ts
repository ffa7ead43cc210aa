import type { SiteMarkers } from '../../shared/page-calls/sites.ts';
import { parsed } from '../dom/timing.ts';

/** An editor's frame bears no signs of its own, so the page around it is asked. */
export function hasMarkers(markers: readonly string[]): boolean {
  const pages = [document, frameElement?.ownerDocument];
  return pages.some((page) => markers.every((selector) => page?.querySelector(selector)));
}

/** The ID of the first profile whose signs are all in this document. */
export async function recogniseSite({
  markers,
  wait,
}: {
  markers: SiteMarkers[];
  wait: boolean;
}): Promise<string | undefined> {
  if (wait) await parsed();
  return markers.find(({ recognise }) => hasMarkers(recognise))?.id;
}
