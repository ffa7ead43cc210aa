// Reads a composer's attachments.
import { PosternError } from '../../../actions/errors.ts';
import type { FileFacts } from '../../../actions/files.ts';
import type { SealedFile } from '../../../actions/payload.ts';
import { withSource } from '../dom/file-sources.ts';
import { isRendered } from '../visibility/index.ts';
import { type Composer, partsOf, refitted } from './composers.ts';
import { findAll, mismatch, soleValue, theValue } from './selectors.ts';

export interface Row {
  element: Element;
  name?: string;
  size?: string;
  finished: boolean;
}

/** A hash belongs to the row that its upload created, and only while that row shows what it showed then. */
const uploads = new WeakMap<Element, { file: FileFacts; shown: string }>();

function shownBy({ element, name, size }: Row): string {
  return JSON.stringify([element.id, name, size]);
}

export function bindUpload(row: Row, { name, size, sha256 }: FileFacts): void {
  uploads.set(row.element, { file: withSource({ name, size, sha256 }), shown: shownBy(row) });
}

export function uploadOf(row: Row): FileFacts | undefined {
  const upload = uploads.get(row.element);
  return upload?.shown === shownBy(row) ? upload.file : undefined;
}

/** A site may hide a progress bar that has ended. One in a hidden panel still counts. */
function busyParts(composer: Composer): Element[] {
  const { busy, row } = composer.profile.composer.attachments ?? {};
  const isInHiddenRow = (part: Element): boolean =>
    findAll(composer.root, row).some((each) => each.contains(part) && !isRendered(each));
  return partsOf(composer, busy).filter((part) => isRendered(part) || isInHiddenRow(part));
}

export function rowsOf(opened: Composer): Row[] {
  const composer = refitted(opened);
  const hooks = composer.profile.composer.attachments;
  const busy = busyParts(composer);
  return partsOf(composer, hooks?.row).map((element) => {
    const name = soleValue(hooks?.name, element);
    const size = soleValue(hooks?.size, element);
    const finished = Boolean(name && (size || !hooks?.size)) && !busy.some((each) => element.contains(each));
    return { element, name, size, finished };
  });
}

export function isUploading(composer: Composer): boolean {
  return busyParts(refitted(composer)).length > 0 || rowsOf(composer).some(({ finished }) => !finished);
}

/** Throws while an upload is unfinished, or where a file shows outside the rows that the profile reads. */
export function readAttachments(composer: Composer): { files: SealedFile[]; rows: Row[] } {
  const { attachments: hooks, root } = composer.profile.composer;
  if (!hooks) return { files: [], rows: [] };
  const rows = rowsOf(composer);
  const parts = [hooks.name, hooks.size].flatMap((hook) => partsOf(composer, hook?.selector));
  const isStray = (part: Element): boolean => !rows.some(({ element }) => element.contains(part));
  if (parts.some(isStray) || findAll(document, hooks.row).some((row) => !row.closest(root))) {
    throw mismatch('a file shows outside `composer.attachments.row` or outside the composer');
  }
  if (isUploading(composer)) {
    throw new PosternError('invalid_request', 'An attachment has not finished uploading, or has failed.', {
      next: 'Wait for it or remove it, then call again.',
    });
  }
  const files = rows.map((row) => {
    const name = theValue(hooks.name, row.element, 'composer.attachments.name');
    return uploadOf(row) ?? { name, size: row.size ?? '', sha256: null };
  });
  return { files, rows };
}
