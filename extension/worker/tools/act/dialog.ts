// The `dialog` tool.
import type { Args } from '../../../../actions/catalog.ts';
import { messageOf, PosternError } from '../../../../actions/errors.ts';
import { classOfDialog } from '../../../../authz/controls.ts';
import type { Change, TabContext } from '../../core/context.ts';
import { originOfDialog, shownDialog } from '../../core/dialogs.ts';
import { topFrame } from '../../core/frames.ts';
import type { OpenDialog } from '../../platform/debugger.ts';
import { watching } from '../navigate/tab-watch.ts';
import { type InputReply, replyAfterInput, resultOfInput } from './action-result.ts';

function requireDialog({ chromeTab }: TabContext): OpenDialog {
  const { dialog } = chromeTab.debugger;
  if (dialog) return dialog;
  throw new PosternError('invalid_request', 'No dialog is open in this tab.', {
    next: 'For a dialog that is part of the page, use `activate` on its button.',
  });
}

/** Chrome has moved the debugger to the next document, while the old one still asks whether to leave. */
function explainRefusal(thrown: unknown): never {
  if (!messageOf(thrown).includes('Not attached to an active page')) throw thrown;
  throw new PosternError('not_reachable', 'Chrome takes no answer to this dialog, as the tab is between two pages.', {
    reason: 'refused',
    next: 'Call `handoff` for the owner to answer it, or `close` the tab, which drops what is unsaved there.',
  });
}

function changeOf(
  context: TabContext,
  dialog: OpenDialog,
  { accept, text }: Args<'dialog'>,
  topOrigin: string,
): Change {
  // Turning a dialog down needs no leave from a site that is not allowed: it is the only way to free the page.
  const own = originOfDialog(context, dialog);
  const origin = context.site(own) || accept ? own : topOrigin;
  const message = shownDialog(context)?.message ?? '';
  return {
    origin,
    control: context.site(origin)?.profile ? classOfDialog(dialog.type, accept) : undefined,
    summary: `${accept ? 'accept' : 'dismiss'} the page's ${dialog.type === 'beforeunload' ? 'leave-page' : dialog.type} dialog`,
    values: [
      ...(message ? [{ label: 'It says', value: message }] : []),
      ...(accept && text !== undefined ? [{ label: 'Answer', value: text }] : []),
    ],
    binding: dialog.id,
  };
}

export async function answerDialog(context: TabContext, args: Args<'dialog'>): Promise<InputReply> {
  const top = await topFrame(context);
  let allowed = requireDialog(context);
  if (args.text !== undefined && allowed.type !== 'prompt') {
    throw new PosternError('invalid_request', `text: only a prompt takes one, and this is a ${allowed.type} dialog.`);
  }
  await context.authorize(async () => {
    allowed = requireDialog(context);
    return changeOf(context, allowed, args, top.origin);
  });
  return watching(context, async (watch) => {
    if (requireDialog(context).id !== allowed.id)
      throw new PosternError('element_changed', 'Another dialog is open now.');
    const promptText = args.text ?? allowed.defaultPrompt;
    await context.input
      .command('Page.handleJavaScriptDialog', { accept: args.accept, promptText })
      .catch(explainRefusal);
    // The answer to a command can overtake the event that says the dialog has closed.
    if (context.chromeTab.debugger.dialog?.id === allowed.id) context.chromeTab.debugger.dialog = undefined;
    if (allowed.type === 'beforeunload' && args.accept && watch.stage === 'none') watch.stage = 'started';
    return replyAfterInput(context, watch, resultOfInput(context, watch, top));
  });
}
