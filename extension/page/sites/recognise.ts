import { parsed } from './waiting.ts';

export interface Signs {
  id: string;
  recognise: string[];
}

/** An editor's frame bears no signs of its own, so the page around it is asked. */
export function bearsSigns(signs: readonly string[]): boolean {
  const pages = [document, frameElement?.ownerDocument];
  return pages.some((page) => signs.every((selector) => page?.querySelector(selector)));
}

/** The ID of the first profile whose signs are all in this document. */
export async function recogniseSite({ signs, wait }: { signs: Signs[]; wait: boolean }): Promise<string | undefined> {
  if (wait) await parsed();
  return signs.find(({ recognise }) => bearsSigns(recognise))?.id;
}
