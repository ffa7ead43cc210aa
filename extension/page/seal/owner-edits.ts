// Tells the owner's edit of a waiting draft from any other change: it follows their own input at once.
import { messageOf } from '../../../actions/errors.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { resolveHandle } from '../dom/handles.ts';
import { CONTROL_ROLES, isTextField, roleOf } from '../dom/roles.ts';
import { sleep } from '../dom/timing.ts';
import { closest } from '../dom/tree.ts';
import { composerOf, openComposers } from '../profile/composers.ts';
import { readMessage } from '../profile/message.ts';
import { stateOfForm } from './form-reading.ts';

/** A script can cause a trusted `input`, `change` or `paste` with `execCommand`, and none of these. */
const OWN_INPUT = ['beforeinput', 'keydown', 'pointerdown', 'pointerup', 'drop'];
/** These come from a window of Chrome's own, long after the click that opened it. */
const PICKER = 'select, input:is([type=file], [type=color], [type^=date], [type=time], [type=month], [type=week])';
/** When the draft is read after an input. An editor may store it a moment later. */
const PAUSES_MS = [0, 100, 400];

/** These only move the caret or the focus. */
const IDLE_KEYS = /^(Arrow\w+|Home|End|Page\w+|Tab|Escape|Shift|Control|Alt|Meta)$/;

function takesText(element: Element): boolean {
  return isTextField(element) || (element instanceof HTMLElement && element.isContentEditable);
}

/** A click in a text, or on nothing, edits nothing. So a change that follows it is the page's own. */
function isOnControl(target: Element): boolean {
  if (takesText(target)) return false;
  const isControl = (at: Element): boolean => CONTROL_ROLES.has(roleOf(at)) || at.matches('label, [onclick]');
  return getComputedStyle(target).cursor === 'pointer' || closest(target, isControl) !== undefined;
}

function mayEdit(event: Event): boolean {
  const [target] = event.composedPath() as Element[];
  if (!event.isTrusted) return false;
  if (event.type === 'input') return Boolean(target?.matches?.(PICKER));
  if (event.type === 'keydown')
    return !IDLE_KEYS.test((event as KeyboardEvent).key) || (target instanceof Element && isOnControl(target));
  return !event.type.startsWith('pointer') || (target instanceof Element && isOnControl(target));
}

/** A draft that cannot be read, as while a file uploads, differs by the reason. */
function contentOf({ handle, key, profile }: ParamsOf<'awaitEdit'>): string {
  try {
    if (profile) return JSON.stringify(readMessage(composerOf({ profile, handle }), '').payload);
    const control = resolveHandle(handle);
    return control ? JSON.stringify(stateOfForm(control, key).fields) : '';
  } catch (thrown) {
    return messageOf(thrown);
  }
}

/** Call only while no agent can give the tab input, since theirs is trusted too. */
export function awaitEdit(draft: ParamsOf<'awaitEdit'>, signal: AbortSignal): Promise<void> {
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  const ended = new AbortController();
  const listening = AbortSignal.any([signal, ended.signal]);
  /** As it was before the latest run of input. */
  let before = contentOf(draft);
  let latest: Event | undefined;

  async function onInput(event: Event): Promise<void> {
    if (!mayEdit(event)) return;
    // By the time of its `input`, a picker has already set its field.
    if (!latest && event.type !== 'input') before = contentOf(draft);
    latest = event;
    for (const ms of PAUSES_MS) {
      await sleep(ms);
      if (listening.aborted) return;
      if (contentOf(draft) !== before) return resolve();
      if (latest !== event) return;
    }
    latest = undefined;
  }
  const editors = draft.profile ? openComposers(draft.profile).map(({ surface }) => surface.ownerDocument) : [];
  for (const { defaultView: view } of new Set([document, ...editors])) {
    for (const type of [...OWN_INPUT, 'input'])
      view?.addEventListener(type, onInput, { capture: true, signal: listening });
  }
  signal.addEventListener('abort', () => reject(signal.reason));
  return promise.finally(() => ended.abort());
}
