import type { Args } from '../../../actions/catalog.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { Change, TabContext } from '../context.ts';
import { forgetDialog, openDialog, type RaisedDialog, raisedDialog } from '../debugger/dialogs.ts';
import { command } from '../debugger/session.ts';
import { topFrame } from '../frames/frames.ts';
import { watching } from '../loading/tab-watch.ts';
import { type InputReply, outcome, report } from './aftermath.ts';

function requireDialog({ tab }: TabContext): RaisedDialog {
  const dialog = raisedDialog(tab.chromeId);
  if (dialog) return dialog;
  throw new PosternError('invalid_request', 'No dialog is open in this tab.', {
    next: 'For a dialog that is part of the page, use `activate` on its button.',
  });
}

function changeOf(
  context: TabContext,
  dialog: RaisedDialog,
  { accept, text }: Args<'dialog'>,
  topOrigin: string,
): Change {
  // Turning a dialog down needs no leave from a site that is not allowed: it is the only way to free the page.
  const origin = context.site(dialog.origin) || accept ? dialog.origin : topOrigin;
  const agrees = accept && (dialog.type === 'confirm' || dialog.type === 'prompt');
  const message = openDialog(context.tab.chromeId)?.message ?? '';
  return {
    origin,
    // "Send without a subject?" sends.
    control: context.site(origin)?.profile
      ? agrees
        ? 'unknown'
        : accept && dialog.type === 'beforeunload'
          ? 'housekeeping'
          : 'browsing'
      : undefined,
    summary: `${accept ? 'accept' : 'dismiss'} the page's ${dialog.type === 'beforeunload' ? 'leave-page' : dialog.type} dialog`,
    values: [
      ...(message ? [{ label: 'It says', value: message }] : []),
      ...(accept && text !== undefined ? [{ label: 'Answer', value: text }] : []),
    ],
    binding: dialog.id,
  };
}

export async function answerDialog(context: TabContext, args: Args<'dialog'>): Promise<InputReply> {
  const { chromeId } = context.tab;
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
    context.beforeInput();
    const promptText = args.text ?? allowed.defaultPrompt;
    await command(chromeId, 'Page.handleJavaScriptDialog', { accept: args.accept, promptText });
    forgetDialog(chromeId, allowed.id);
    if (allowed.type === 'beforeunload' && args.accept && watch.stage === 'none') watch.stage = 'started';
    return report(context, watch, outcome(context, watch, top));
  });
}
