// Binds a file's hash to the attachment row that its upload creates.
import type { FileFacts } from '../../../actions/files.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import { waitFor } from '../dom/timing.ts';
import { bindUpload, isUploading, type Row, rowsOf } from './attachments.ts';
import { type Composer, composerAround } from './composers.ts';
import { Notices } from './notices.ts';

/** A site that shows no sign of an upload for this long has ignored the file. */
export const START_MS = 5000;
const LONGEST_UPLOAD_MS = 15 * 60_000;
const FILE_EVENTS = ['change', 'drop', 'paste'];

function namesIn(event: Event): string[] {
  const { dataTransfer, clipboardData, target } = event as DragEvent & ClipboardEvent;
  const files = (dataTransfer ?? clipboardData ?? (target as HTMLInputElement | null))?.files;
  return [...(files ?? [])].map(({ name }) => name);
}

/** A row may add the file's type to its name. */
function showsName(shown: string | undefined, name: string): boolean {
  return shown?.normalize().startsWith(name.normalize()) ?? false;
}

/** Aborts once a second file of this name is offered to the page, since a new row could then be either's. */
function whileOnlyOffer(name: string, done: AbortSignal): AbortSignal {
  const rival = new AbortController();
  let offers = 0;
  const count = (event: Event): unknown =>
    namesIn(event).some((each) => showsName(each, name)) && ++offers > 1 && rival.abort();
  for (const type of FILE_EVENTS) window.addEventListener(type, count, { capture: true, signal: done });
  return AbortSignal.any([rival.signal, AbortSignal.timeout(LONGEST_UPLOAD_MS)]);
}

/** Binds the file's hash to the one new row that bears its name. Returns the site's complaint if there is no such row. */
export async function trackUpload(composer: Composer, file: FileFacts): Promise<{ complaint?: string }> {
  const sameName = (row: Row): boolean => showsName(row.name, file.name);
  const earlier = rowsOf(composer).filter(sameName);
  const notices = new Notices();
  const done = new AbortController();
  let lastActive = performance.now();

  function outcome(): { complaint?: string } | undefined {
    const fresh = rowsOf(composer).filter(
      (row) => sameName(row) && !earlier.some((old) => old.element === row.element),
    );
    const [row] = fresh;
    if (row?.finished && fresh.length === 1 && earlier.every(({ element }) => element.isConnected)) {
      bindUpload(row, file);
      return {};
    }
    const complaint = notices.freshText(composer.profile.failure);
    if (complaint) return { complaint };
    if (composer.root.isConnected && isUploading(composer)) lastActive = performance.now();
    return performance.now() - lastActive > START_MS ? { complaint: '' } : undefined;
  }
  const result = await waitFor(outcome, whileOnlyOffer(file.name, done.signal)).catch(() => undefined);
  notices.stop();
  done.abort();
  return result ?? { complaint: '' };
}

/** For `upload`: call just before the files are given, so that a later seal can carry their hashes. */
export function trackUploads(profile: SiteProfile, element: Element, files: readonly FileFacts[]): void {
  const composer = composerAround(profile, element);
  if (composer) for (const file of files) void trackUpload(composer, file);
}
