import { PosternError } from '../../../actions/errors.ts';
import type { FileFacts } from '../../../actions/files.ts';
import { looksLikeDropZone } from '../dom/drop-zones.ts';
import { describe } from '../dom/names.ts';
import { peekRef, resolveRef } from '../dom/refs.ts';
import { roleOf } from '../dom/roles.ts';
import { isDisabled } from '../dom/state.ts';
import { queryAll } from '../dom/tree.ts';
import { trackUploads } from '../sites/uploads.ts';
import { dropFiles, giveFiles, takeFiles, takesDrop, transferOf } from './files.ts';
import { type Allowed, recheck } from './intent.ts';
import { reveal } from './reveal.ts';
import { noteInput } from './settle.ts';

export interface UploadOrder {
  allowed: Allowed;
  parcel: string;
  facts: FileFacts[];
}

function isFileInput(element: Element | null): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === 'file';
}

function inputBehind(element: Element): HTMLInputElement | undefined {
  const own = element instanceof HTMLLabelElement ? element.control : element;
  if (isFileInput(own)) return own;
  const inner = queryAll(element, 'input[type=file]').filter(isFileInput);
  return inner.length === 1 ? inner[0] : undefined;
}

function handOver({ allowed, parcel, facts }: UploadOrder, element: Element): File[] {
  recheck(allowed, element);
  noteInput();
  if (allowed.terms.profile) trackUploads(allowed.terms.profile, element, facts);
  return takeFiles(parcel);
}

function refuse(element: Element, why: string, next: string): PosternError {
  return new PosternError('not_editable', `The ${describe(element)} ${why}.`, { next });
}

/** Gives the files to an input or a plain drop zone. False means that only a click can tell what the element is. */
export async function uploadDirectly(order: UploadOrder, signal: AbortSignal): Promise<boolean> {
  const element = resolveRef(order.allowed.ref);
  const input = inputBehind(element);
  if (isDisabled(input ?? element)) throw refuse(element, 'is disabled', 'Enable it first.');
  await reveal(element);
  signal.throwIfAborted();
  if (input) {
    if (!input.multiple && order.facts.length > 1) throw refuse(element, 'takes one file', 'Give one file at a time.');
    giveFiles(input, handOver(order, element));
    return true;
  }
  const isButton = /^(button|link|menuitem)$/.test(roleOf(element));
  return (!isButton || looksLikeDropZone(element)) && dropOn(order);
}

/** Says whether the element took the files. */
export function dropOn(order: UploadOrder): boolean {
  const element = resolveRef(order.allowed.ref);
  if (!takesDrop(element)) return false;
  dropFiles(element, handOver(order, element));
  return true;
}

/** A chooser's input may be in no document, so only the debugger reaches it. It collects the files with this event. */
export function offerFiles({ order, event }: { order: UploadOrder; event: string }): void {
  const { profile } = order.allowed.terms;
  const element = peekRef(order.allowed.ref);
  if (profile && element) trackUploads(profile, element, order.facts);
  const files = takeFiles(order.parcel);
  const collect = (asked: Event): unknown =>
    asked instanceof DragEvent && asked.dataTransfer && transferOf(files, asked.dataTransfer);
  addEventListener(event, collect, { once: true });
}
