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
  const file = readProfileFile(base64, { isSelector });
  return 'problems' in file ? file : order('previewProfile', { base64 });
}
