// Tells the owner's edit of a waiting draft from any other change: it follows their own input at once.
import { messageOf } from '../../../actions/errors.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { resolveHandle } from '../dom/handles.ts';
import { sleep } from '../dom/timing.ts';
import { composerOf, openComposers } from '../profile/composers.ts';
import { readMessage } from '../profile/message.ts';
import { stateOfForm } from './form-reading.ts';

/** A script can cause a trusted `input`, `change` or `paste` with `execCommand`, and none of these. */
const OWN_INPUT = ['beforeinput', 'keydown', 'pointerdown', 'pointerup', 'drop'];
/** These come from a window of Chrome's own, long after the click that opened it. */
const PICKER = 'select, input:is([type=file], [type=color], [type^=date], [type=time], [type=month], [type=week])';
/** When the draft is read after an input. An editor may store it a moment later. */
const PAUSES_MS = [0, 100, 400];

function isOwners(event: Event): boolean {
  const [target] = event.composedPath() as Element[];
  return event.isTrusted && (event.type !== 'input' || Boolean(target?.matches?.(PICKER)));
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
    if (!isOwners(event)) return;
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
