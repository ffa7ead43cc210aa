// Brings a composer's attachments to what `draft` was given.
import { PosternError } from '../../../actions/errors.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { waitFor } from '../dom/timing.ts';
import { giveFiles, takeFiles } from '../input/files.ts';
import { isUploading, rowsOf, uploadOf } from '../profile/attachments.ts';
import { composerOf, partsOf } from '../profile/composers.ts';
import { findAll, mismatch, theOne } from '../profile/selectors.ts';
import { START_MS, trackUpload } from '../profile/upload-tracking.ts';
import { clickStep } from './steps.ts';

/** Removes Postern's earlier uploads that are not wanted, and returns the indexes of the files still to upload. */
export async function keepAttachments(
  { wanted, ...id }: ParamsOf<'keepAttachments'>,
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
    const controls = findAll(row.element, composer.profile.composer.attachments?.remove);
    clickStep(id.profile, theOne(controls, 'composer.attachments.remove'));
    const removed = await waitFor(() => !row.element.isConnected, signal, START_MS);
    if (!removed) throw mismatch('`composer.attachments.remove` removes nothing');
  }
  return [...missing.keys()];
}

/** Uploads one file and waits until it is finished. If the caller gives up first, its hash is still bound. */
export async function attachFile({ transferId, file, ...id }: ParamsOf<'attachFile'>): Promise<void> {
  const composer = composerOf(id);
  const input = theOne(partsOf(composer, composer.profile.composer.attachments?.input), 'composer.attachments.input');
  if (!(input instanceof HTMLInputElement)) throw mismatch('`composer.attachments.input` is not an input');
  const files = takeFiles(transferId);
  const tracked = trackUpload(composer, file);
  giveFiles(input, files);
  const { complaint } = await tracked;
  if (complaint === undefined) return;
  throw new PosternError('fill_rejected', `The site did not attach ${JSON.stringify(file.name)} under that name.`, {
    next: "The other fields were drafted. Check the site's limits on files in a `snapshot`.",
    page: complaint || undefined,
  });
}
