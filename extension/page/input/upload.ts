// The page's part in `upload`.
import { PosternError } from '../../../actions/errors.ts';
import type { UploadRequest } from '../../shared/page-calls/input.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { looksLikeDropZone } from '../dom/drop-zones.ts';
import { roleOf } from '../dom/roles.ts';
import { queryAll } from '../dom/tree.ts';
import { isDisabled } from '../elements/field-state.ts';
import { sentenceAbout } from '../elements/names.ts';
import { trackUploads } from '../profile/upload-tracking.ts';
import { peekRef, resolveRef } from '../refs/refs.ts';
import { recheck } from './action-facts.ts';
import { noteInput } from './dom-idle.ts';
import { dropFiles, giveFiles, takeFiles, takesDrop, transferOf } from './files.ts';
import { scrollIntoReach } from './scroll-into-view.ts';

function isFileInput(element: Element | null): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === 'file';
}

function inputBehind(element: Element): HTMLInputElement | undefined {
  const own = element instanceof HTMLLabelElement ? element.control : element;
  if (isFileInput(own)) return own;
  const inner = queryAll(element, 'input[type=file]').filter(isFileInput);
  return inner.length === 1 ? inner[0] : undefined;
}

function handOver({ allowed, transferId, facts }: UploadRequest, element: Element): File[] {
  recheck(allowed, element);
  noteInput();
  if (allowed.sitePolicy.profile) trackUploads(allowed.sitePolicy.profile, element, facts);
  return takeFiles(transferId);
}

function refuse(element: Element, why: string, next: string): PosternError {
  return new PosternError('not_editable', sentenceAbout(element, why), { next });
}

/** Gives the files to an input or a plain drop zone. False means that only a click can tell what the element is. */
export async function uploadDirectly(request: UploadRequest, signal: AbortSignal): Promise<boolean> {
  const element = resolveRef(request.allowed.ref);
  const input = inputBehind(element);
  if (isDisabled(input ?? element)) throw refuse(element, 'is disabled', 'Enable it first.');
  await scrollIntoReach(element);
  signal.throwIfAborted();
  if (input) {
    if (!input.multiple && request.facts.length > 1)
      throw refuse(element, 'takes one file', 'Give one file at a time.');
    giveFiles(input, handOver(request, element));
    return true;
  }
  const isButton = /^(button|link|menuitem)$/.test(roleOf(element));
  return (!isButton || looksLikeDropZone(element)) && dropOn(request);
}

/** Says whether the element took the files. */
export function dropOn(request: UploadRequest): boolean {
  const element = resolveRef(request.allowed.ref);
  if (!takesDrop(element)) return false;
  dropFiles(element, handOver(request, element));
  return true;
}

/** A chooser's input may be in no document, so only the debugger reaches it. It collects the files with this event. */
export function offerFiles({ request, event }: ParamsOf<'offerFiles'>): void {
  const { profile } = request.allowed.sitePolicy;
  const element = peekRef(request.allowed.ref);
  if (profile && element) trackUploads(profile, element, request.facts);
  const files = takeFiles(request.transferId);
  const collect = (asked: Event): unknown =>
    asked instanceof DragEvent && asked.dataTransfer && transferOf(files, asked.dataTransfer);
  addEventListener(event, collect, { once: true });
}
