// Runs in the options page.
import type { ImportVerdict } from '../../../actions/profile-orders.ts';
import { order } from '../owner/protocol.ts';
import { readProfileFile } from './file.ts';

function isSelector(selector: string): boolean {
  try {
    new DocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

/** The worker has no CSS parser, so the page reads the file first. */
export async function previewProfile(base64: string): Promise<ImportVerdict> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const file = readProfileFile(bytes, { isSelector });
  return 'problems' in file ? file : order('previewProfile', { base64 });
}
