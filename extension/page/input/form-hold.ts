// The page's half of the form hold: it stops a POST form's submit before the page's own handlers hear of it.
import type { PostForm } from '../../../authz/forms.ts';
import {
  FORM_SUBMIT_EVENT,
  OWN_WINDOW_EVENT,
  SOCKET_SEND_EVENT,
  WAITING_TAB,
} from '../../shared/page-calls/form-hold.ts';
import { fieldsOf, formAround, opensNewTab, submittedBy } from '../dom/submission.ts';
import { onShadowRoot } from '../dom/tree.ts';

/** A worker that died must not leave the owner's forms dead. */
const LIFETIME_MS = 60_000;
/** These are not sent every time, or are the same in each of the site's requests. */
const NOT_TELLING =
  ':disabled, button, fieldset, output, [type=hidden], [type=submit], [type=button], [type=checkbox], [type=radio], [type=file]';

let hold: AbortController | undefined;
let heldTarget: string | undefined;
let isRepeat = false;
const heldForms = new WeakSet<HTMLFormElement>();

function holdBack(event: Event): void {
  const { target: form, submitter } = event as SubmitEvent;
  if (!(form instanceof HTMLFormElement)) return;
  const { method, target, window } = submittedBy(form, (submitter as HTMLButtonElement | null) ?? undefined);
  // A tab that Chrome opens by itself could post before the hold reaches it.
  if (method !== 'POST' && !(method === 'GET' && opensNewTab(window))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  heldTarget = target;
  heldForms.add(form);
}

function holdWindowBack(event: Event): void {
  if (!opensNewTab(String((event as CustomEvent).detail) || '_blank')) return;
  event.preventDefault();
  heldTarget = location.href;
}

function holdFrameBack(event: Event): void {
  event.preventDefault();
  heldTarget = String((event as CustomEvent).detail);
}

/** Where a new tab that is meant for `address` starts. */
export function firstAddress(address: string): string {
  return hold?.signal.aborted === false ? WAITING_TAB + address : address;
}

/** True once after this field's form was held back. The choice that set it off must be made again, though it stands. */
export function isChoiceOwed(field: Element): boolean {
  const form = formAround(field);
  return isRepeat || (form !== undefined && heldForms.delete(form));
}

function postFormsIn(root: ParentNode): PostForm[] {
  return [...root.querySelectorAll('form')].flatMap((form) => {
    const { method, target } = submittedBy(form);
    const names = fieldsOf(form).flatMap((field) => (!field.matches(NOT_TELLING) && field.getAttribute('name')) || []);
    return method === 'POST' ? { target, names } : [];
  });
}

export function releaseForms(): void {
  hold?.abort();
  isRepeat = false;
}

/** Replaces any earlier hold. `onSubmit` hears of each submit before the page does. */
export function beginHold(
  onSubmit: (event: Event, signal: AbortSignal) => void,
  repeats = false,
): { roots: ParentNode[]; signal: AbortSignal } {
  releaseForms();
  const own = new AbortController();
  const { signal } = own;
  hold = own;
  isRepeat = repeats;
  const listen = (target: EventTarget): void => {
    for (const type of ['submit', FORM_SUBMIT_EVENT])
      target.addEventListener(type, (event) => onSubmit(event, signal), { capture: true, signal });
  };
  const roots: ParentNode[] = [document];
  listen(window);
  // Neither event leaves its shadow root.
  const stop = onShadowRoot((root) => {
    listen(root);
    roots.push(root);
  });
  signal.addEventListener('abort', stop);
  return { roots, signal };
}

export function holdForms({ holdsWrites }: { holdsWrites: boolean }): PostForm[] {
  const { roots, signal } = beginHold(holdBack);
  setTimeout(() => signal.aborted || releaseForms(), LIFETIME_MS);
  addEventListener(OWN_WINDOW_EVENT, holdWindowBack, { signal });
  if (holdsWrites) addEventListener(SOCKET_SEND_EVENT, holdFrameBack, { signal });
  return roots.flatMap(postFormsIn);
}

export function takeHeldForm(): string | undefined {
  const target = heldTarget;
  heldTarget = undefined;
  return target;
}

export function awaitOwnerInput(_: undefined, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const heard = new AbortController();
    const onInput = ({ isTrusted }: Event): void => {
      if (!isTrusted) return;
      releaseForms();
      heard.abort();
      resolve();
    };
    const options = { capture: true, passive: true, signal: AbortSignal.any([signal, heard.signal]) };
    for (const type of ['pointerdown', 'keydown']) addEventListener(type, onInput, options);
    signal.addEventListener('abort', () => resolve());
  });
}
