export interface Signs {
  id: string;
  recognise: string[];
}

function parsed(): Promise<unknown> | undefined {
  if (document.readyState !== 'loading') return undefined;
  return new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve, { once: true }));
}

/** The ID of the first profile whose signs are all in this document. */
export async function recogniseSite({ signs, wait }: { signs: Signs[]; wait: boolean }): Promise<string | undefined> {
  if (wait) await parsed();
  return signs.find(({ recognise }) => recognise.every((selector) => document.querySelector(selector)))?.id;
}
