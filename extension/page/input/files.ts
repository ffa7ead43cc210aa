// Receives files from the worker, and gives them to an input or a drop zone.

import { base64 } from '@scure/base';
import { PosternError } from '../../../actions/errors.ts';
import type { FileChunk } from '../../shared/page-calls/input.ts';
import { looksLikeDropZone } from '../dom/drop-zones.ts';
import { noteSource } from '../dom/file-sources.ts';
import { closest } from '../dom/tree.ts';
import { announceChoice } from './text-editing.ts';

const DRAG = { bubbles: true, cancelable: true, composed: true };

let held: { transferId: string; files: { name: string; type: string; parts: Blob[] }[] } | undefined;

export function receiveChunk({ transferId, file, name, type, data, sha256, source }: FileChunk): void {
  noteSource(sha256, source);
  if (held?.transferId !== transferId) held = { transferId, files: [] };
  held.files[file] ??= { name, type, parts: [] };
  held.files[file].parts.push(new Blob([base64.decode(data) as Uint8Array<ArrayBuffer>]));
}

/** The files that the worker sent with `sendFiles`. They can be taken once. */
export function takeFiles(transferId: string): File[] {
  if (held?.transferId !== transferId) throw new PosternError('stale_ref', 'The files did not reach this page.');
  const { files } = held;
  held = undefined;
  return files.map(({ name, type, parts }) => new File(parts, name, { type }));
}

export function transferOf(files: File[], transfer = new DataTransfer()): DataTransfer {
  for (const file of files) transfer.items.add(file);
  return transfer;
}

/** As when a person has picked these in the input's chooser. */
export function giveFiles(input: HTMLInputElement, files: File[]): void {
  input.files = transferOf(files).files;
  announceChoice(input);
}

/** Says whether a handler claimed the event. */
function drag(element: Element, type: string, dataTransfer: DataTransfer): boolean {
  const { x, y, width, height } = element.getBoundingClientRect();
  const at = { clientX: x + width / 2, clientY: y + height / 2 };
  return !element.dispatchEvent(new DragEvent(type, { ...DRAG, ...at, dataTransfer }));
}

/** Whether the page lets files be dropped here, and whether it said so before the event came up to the body. */
function answerToHover(element: Element): { isWelcome: boolean; isOwn: boolean } {
  // The page is shown only a stand-in, with no content.
  const transfer = transferOf([new File([], '')]);
  const listening = new AbortController();
  let isOwn = true;
  const outermost = closest(element, (at) => at.parentElement === document.body);
  const note = (event: Event): void => {
    isOwn = event.defaultPrevented;
  };
  outermost?.addEventListener('dragover', note, { signal: listening.signal });
  drag(element, 'dragenter', transfer);
  const isWelcome = drag(element, 'dragover', transfer);
  drag(element, 'dragleave', transfer);
  listening.abort();
  return { isWelcome, isOwn };
}

/** A page that swallows every stray drop welcomes files everywhere, so there an element must show that it means it. */
export function takesDrop(element: Element): boolean {
  const { isWelcome, isOwn } = answerToHover(element);
  return isWelcome && (isOwn || looksLikeDropZone(element) || !answerToHover(document.body).isWelcome);
}

export function dropFiles(element: Element, files: File[]): void {
  const transfer = transferOf(files);
  for (const type of ['dragenter', 'dragover', 'drop']) drag(element, type, transfer);
}
