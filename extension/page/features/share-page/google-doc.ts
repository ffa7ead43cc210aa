// Reads a Google Doc.
import { redact } from '../../dom/secrets.ts';

const DOCUMENT_PATH = /^(?:\/a\/[^/]+)?\/document\/(?:u\/\d+\/)?d\/(?!e\/)[\w-]+/;
const KEPT_PARAMETERS = ['tab', 'authuser', 'resourcekey'];

function exportAddress(): URL | undefined {
  const path = location.origin === 'https://docs.google.com' && DOCUMENT_PATH.exec(location.pathname)?.[0];
  if (!path) return undefined;
  const address = new URL(`${path}/export?format=txt`, location.origin);
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (KEPT_PARAMETERS.includes(name)) address.searchParams.set(name, value);
  }
  return address;
}

/** A Google Doc is drawn on a canvas, so its text comes from the export. Returns undefined for any other page. */
export async function googleDocText(signal: AbortSignal): Promise<string | undefined> {
  const address = exportAddress();
  if (!address) return undefined;
  // It redirects to a host that allows any origin, which `credentials: 'include'` would make Chrome refuse.
  const response = await fetch(address, { credentials: 'same-origin', signal }).catch(() => undefined);
  // A lapsed sign-in gives a page of HTML.
  if (!response?.ok || !response.headers.get('content-type')?.startsWith('text/plain')) {
    throw new Error('Google did not export this document. Check that you are signed in and may download it.');
  }
  return redact((await response.text()).replaceAll('\r\n', '\n')).trim();
}
