import { parsed } from './waiting.ts';

export interface Signs {
  id: string;
  recognise: string[];
}

/** The ID of the first profile whose signs are all in this document. */
export async function recogniseSite({ signs, wait }: { signs: Signs[]; wait: boolean }): Promise<string | undefined> {
  if (wait) await parsed();
  return signs.find(({ recognise }) => recognise.every((selector) => document.querySelector(selector)))?.id;
}
