import { PosternError } from '../../../actions/errors.ts';
import type { FileFacts } from '../../../actions/files.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import { giveFiles, takeFiles } from '../acting/files.ts';
import { bindUpload, isUploading, type Row, rowsOf, uploadOf } from './attachments.ts';
import { type Composer, type ComposerId, composerAround, composerOf, partsOf } from './composers.ts';
import { findAll, mismatch, theOne } from './hooks.ts';
import { Notices } from './notices.ts';
import { clickStep } from './steps.ts';
import { waitFor } from './waiting.ts';

/** A site that shows no sign of an upload for this long has ignored the file. */
const START_MS = 5000;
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
function whileUnrivalled(name: string, done: AbortSignal): AbortSignal {
  const rival = new AbortController();
  let offers = 0;
  const count = (event: Event): unknown =>
    namesIn(event).some((each) => showsName(each, name)) && ++offers > 1 && rival.abort();
  for (const type of FILE_EVENTS) window.addEventListener(type, count, { capture: true, signal: done });
  return AbortSignal.any([rival.signal, AbortSignal.timeout(LONGEST_UPLOAD_MS)]);
}

/** Binds the file's hash to the one new row that bears its name. Gives the site's complaint if there is no such row. */
async function track(composer: Composer, file: FileFacts): Promise<{ complaint?: string }> {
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
  const result = await waitFor(outcome, whileUnrivalled(file.name, done.signal)).catch(() => undefined);
  notices.stop();
  done.abort();
  return result ?? { complaint: '' };
}

/** For `upload`: call just before the files are given, so that a later seal can carry their hashes. */
export function trackUploads(profile: SiteProfile, element: Element, files: readonly FileFacts[]): void {
  const composer = composerAround(profile, element);
  if (composer) for (const file of files) void track(composer, file);
}

/** Removes Postern's earlier uploads that are not wanted, and gives the indexes of the files still to upload. */
export async function keepAttachments(
  { wanted, ...id }: ComposerId & { wanted: FileFacts[] },
  signal: AbortSignal,
): Promise<number[]> {
  const composer = composerOf(id);
  await waitFor(() => !isUploading(composer), signal);
  const missing = new Map(wanted.entries());
  for (const row of rowsOf(composer)) {
    const upload = uploadOf(row);
    if (!upload) continue;
    const [index] = [...missing].find(([, { name, sha256 }]) => name === upload.name && sha256 === upload.sha256) ?? [];
    if (index !== undefined && missing.delete(index)) continue;
    const controls = findAll(row.element, id.profile.composer.attachments?.remove);
    clickStep(id.profile, theOne(controls, 'composer.attachments.remove'));
    const removed = await waitFor(() => !row.element.isConnected, signal, START_MS);
    if (!removed) throw mismatch('`composer.attachments.remove` removes nothing');
  }
  return [...missing.keys()];
}

/** Uploads one file and waits until it is finished. If the caller gives up first, its hash is still bound. */
export async function attachFile({
  parcel,
  file,
  ...id
}: ComposerId & { parcel: string; file: FileFacts }): Promise<void> {
  const composer = composerOf(id);
  const input = theOne(partsOf(composer, id.profile.composer.attachments?.input), 'composer.attachments.input');
  if (!(input instanceof HTMLInputElement)) throw mismatch('`composer.attachments.input` is not an input');
  const files = takeFiles(parcel);
  const tracked = track(composer, file);
  giveFiles(input, files);
  const { complaint } = await tracked;
  if (complaint === undefined) return;
  throw new PosternError('fill_rejected', `The site did not attach ${JSON.stringify(file.name)} under that name.`, {
    next: "The other fields were drafted. Check the site's limits on files in a `snapshot`.",
    page: complaint || undefined,
  });
}
