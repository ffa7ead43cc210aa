import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { originOf } from '../../../authz/origins.ts';
import { siteAt } from '../consent/policy.ts';
import { withoutSecrets } from '../frames/secrets.ts';
import { heldByChromeId } from '../tabs/held.ts';
import { cdpEvents, debuggerLeft, onTabEvent } from './events.ts';
import type { CdpEvents } from './protocol.ts';

type Opening = CdpEvents['Page.javascriptDialogOpening'];
export type Dialog = Pick<Opening, 'type' | 'message'>;

export interface RaisedDialog extends Dialog {
  /** Of the frame that raised it. */
  origin: string;
  /** Tells it from a later dialog with the same words. */
  id: string;
  defaultPrompt?: string;
}

const raised = new Map<number, RaisedDialog>();

function raise(chromeId: number, { type, message, url, defaultPrompt }: Opening): void {
  const origin = url.startsWith('about:') ? (heldByChromeId(chromeId)?.origin ?? '') : originOf(url);
  const shown = withoutSecrets(chromeId, message).slice(0, LIMITS.phraseChars).toWellFormed();
  raised.set(chromeId, { type, message: shown, origin, defaultPrompt, id: crypto.randomUUID() });
}

export function watchDialogs(): void {
  cdpEvents.on(({ chromeId, method, params }) => {
    if (method === 'Page.javascriptDialogOpening') raise(chromeId, params);
    if (method === 'Page.javascriptDialogClosed') raised.delete(chromeId);
  });
  debuggerLeft.on((chromeId) => raised.delete(chromeId));
}

/** The answer to a command can overtake the event that says the dialog has closed. */
export function forgetDialog(chromeId: number, id: string): void {
  if (raised.get(chromeId)?.id === id) raised.delete(chromeId);
}

export function raisedDialog(chromeId: number): RaisedDialog | undefined {
  return raised.get(chromeId);
}

/** The dialog that blocks the tab, as an agent may see it: a site that is not allowed gets no word in. */
export function openDialog(chromeId: number): Dialog | undefined {
  const dialog = raised.get(chromeId);
  return dialog && { type: dialog.type, message: siteAt(dialog.origin) ? dialog.message : '' };
}

/** Calls back when a dialog opens, and gives the function that stops listening. */
export function onDialog(chromeId: number, listener: (dialog: Dialog) => void): () => void {
  return onTabEvent(chromeId, ({ method }) => {
    const dialog = method === 'Page.javascriptDialogOpening' && openDialog(chromeId);
    if (dialog) listener(dialog);
  });
}

export function dialogOpenError(dialog: Dialog): PosternError {
  return new PosternError('dialog_open', `A dialog (${dialog.type}) blocks the page.`, { details: { dialog } });
}

export function isDialogError(thrown: unknown): thrown is PosternError {
  return thrown instanceof PosternError && thrown.code === 'dialog_open';
}

/** Settles as `work` does, unless the signal aborts or a dialog blocks the page first. */
export function unlessBlocked<Result>(chromeId: number, signal: AbortSignal, work: Promise<Result>): Promise<Result> {
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  const abort = (): void => reject(signal.reason);
  const block = (dialog: Dialog): void => reject(dialogOpenError(dialog));
  const stopWatching = onDialog(chromeId, block);
  const open = openDialog(chromeId);
  signal.addEventListener('abort', abort);
  if (signal.aborted) abort();
  if (open) block(open);
  work.then(resolve, reject);
  return promise.finally(() => {
    stopWatching();
    signal.removeEventListener('abort', abort);
  });
}
