// Reads the profile file that the owner picks.
import { detect } from 'encoding-japanese';
import { LIMITS } from '../../../actions/limits.ts';
import type { ImportVerdict } from '../../../actions/profile-summary.ts';
import { readProfileFile, TOO_LARGE } from '../../shared/profile-file/read.ts';
import { request } from '../common/worker.ts';

/** Windows tools write UTF-16, with a byte order mark or without. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder((detect(bytes, ['UTF16LE', 'UTF16BE']) || 'UTF8').replace('UTF', 'UTF-')).decode(bytes);
}

function isSelector(selector: string): boolean {
  try {
    new DocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

/** The worker has no CSS parser, so the page checks the file first. */
export async function previewProfile(file: File): Promise<{ text: string; verdict: ImportVerdict }> {
  if (file.size > LIMITS.profileBytes) return { text: '', verdict: TOO_LARGE };
  const text = decodeText(new Uint8Array(await file.arrayBuffer()));
  const read = readProfileFile(text, { isSelector });
  return { text, verdict: 'problems' in read ? read : await request('previewProfile', { text }) };
}
