// A JavaScript dialog blocks its page, so every wait on a page also ends when one opens.
import type * as z from 'zod';
import type { dialogSchema } from '../../../actions/action.ts';
import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { originOf } from '../../../authz/origins.ts';
import type { OpenDialog } from '../platform/debugger.ts';
import type { FrameAccess } from './frame-access.ts';

type Dialog = z.infer<typeof dialogSchema>;

/** The origin of the frame that raised it. */
export function originOfDialog({ tab }: FrameAccess, { url }: OpenDialog): string {
  return url.startsWith('about:') ? (tab?.origin ?? '') : originOf(url);
}

/** The dialog that blocks the tab, as an agent may see it: a site that is not allowed gets no word in. */
export function shownDialog(access: FrameAccess): Dialog | undefined {
  const { dialog } = access.chromeTab.debugger;
  if (!dialog) return undefined;
  const message = (access.site(originOfDialog(access, dialog)) ? access.tab?.secrets.mask(dialog.message) : '') ?? '';
  return { type: dialog.type, message: message.slice(0, LIMITS.phraseChars).toWellFormed() };
}

export function throwIfDialogOpen(access: FrameAccess): void {
  const dialog = shownDialog(access);
  if (dialog)
    throw new PosternError('dialog_open', `A dialog (${dialog.type}) blocks the page.`, { details: { dialog } });
}

export function isDialogError(thrown: unknown): thrown is PosternError {
  return thrown instanceof PosternError && thrown.code === 'dialog_open';
}

/** Settles as `work` does, unless the signal aborts or a dialog blocks the page first. */
export function unlessBlocked<Result>(
  access: FrameAccess,
  work: Promise<Result>,
  signal = access.signal,
): Promise<Result> {
  let stop: () => void;
  return new Promise<Result>((resolve, reject) => {
    const check = (): void => {
      try {
        signal.throwIfAborted();
        throwIfDialogOpen(access);
      } catch (blocked) {
        reject(blocked);
      }
    };
    const stopListening = access.chromeTab.debugger.events.on(check);
    signal.addEventListener('abort', check);
    stop = () => {
      stopListening();
      signal.removeEventListener('abort', check);
    };
    check();
    work.then(resolve, reject);
  }).finally(() => stop());
}
