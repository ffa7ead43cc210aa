import type { Args } from '../../../actions/catalog.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { ReplyTo } from '../../../actions/reply.ts';
import type { UploadOrder } from '../../page/acting/upload.ts';
import type { TabContext } from '../context.ts';
import { debuggerFor } from '../debugger/session.ts';
import { type Frame, frameOfRef } from '../frames/frames.ts';
import { timeLeft } from '../loading/arrival.ts';
import type { TabWatch } from '../loading/tab-watch.ts';
import { allow } from './consent.ts';
import { click, requireInReach } from './fire.ts';
import { sendFiles } from './parcel.ts';
import { withAftermath } from './readying.ts';

/** How long after a click a page may take to open its chooser. */
const CHOOSER_MS = 2000;

/** Runs on the chooser's input, in a world that the page cannot see into. `offerFiles` fills the transfer. */
const COLLECT_FILES = `function (event) {
  const dataTransfer = new DataTransfer();
  dispatchEvent(new DragEvent(event, { dataTransfer }));
  if (dataTransfer.files.length === 0) return false;
  this.files = dataTransfer.files;
  this.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  this.dispatchEvent(new Event('change', { bubbles: true }));
  return true;
}`;

function notGiven(
  why: string,
  next = 'Look at the page: it may now show the control that takes the files.',
): PosternError {
  return new PosternError('not_editable', `The element was clicked, but ${why}. No file was given.`, { next });
}

async function answerChooser(
  context: TabContext,
  frame: Frame,
  chooser: NonNullable<TabWatch['chooser']>,
  order: UploadOrder,
): Promise<void> {
  const {
    sessionId,
    params: { frameId, mode, backendNodeId },
  } = chooser;
  if (backendNodeId === undefined) throw notGiven('its chooser reads from the disk alone', 'Call `handoff`.');
  if (mode === 'selectSingle' && order.facts.length > 1) throw notGiven('it takes one file', 'Give one at a time.');
  const { send } = await debuggerFor(context);
  const event = crypto.randomUUID();
  const world = await send<object>('Page.createIsolatedWorld', { frameId, worldName: 'Postern' }, sessionId);
  const { object } = await send<{ object: { objectId: string } }>(
    'DOM.resolveNode',
    { backendNodeId, ...world },
    sessionId,
  );
  await frame.call('offerFiles', { order, event });
  context.beforeInput();
  const call = { objectId: object.objectId, functionDeclaration: COLLECT_FILES, arguments: [{ value: event }] };
  const { result } = await send<{ result: { value?: boolean } }>('Runtime.callFunctionOn', call, sessionId);
  if (!result.value) throw notGiven('its chooser belongs to another frame');
}

async function deliver(context: TabContext, frame: Frame, watch: TabWatch, order: UploadOrder): Promise<void> {
  const { allowed } = order;
  await requireInReach(frame, allowed.ref);
  context.beforeInput();
  if (await frame.call('uploadDirectly', order)) return;
  if (allowed.stakes.submits) {
    throw new PosternError('not_editable', 'That button submits a form, and takes no files.', {
      next: 'Give them to the file field.',
    });
  }
  await click(context, frame, await frame.call('aimGesture', allowed));
  await watch.until(() => watch.chooser, timeLeft(context, CHOOSER_MS));
  const { chooser } = watch;
  watch.chooser = undefined;
  if (chooser) return answerChooser(context, frame, chooser, order);
  context.beforeInput();
  if (!(await frame.call('dropOn', order))) throw notGiven('it opened no file chooser and takes no drop');
}

export async function upload(context: TabContext, { ref }: Args<'upload'>): Promise<ReplyTo<'upload'>> {
  const frame = await frameOfRef(context, ref);
  const facts = context.files.map(({ name, size, sha256 }) => ({ name, size, sha256 }));
  const values = facts.map(({ name, size, sha256 }) => ({ label: name, value: `${size} bytes, SHA-256 ${sha256}` }));
  const phrase = (subject: string): string =>
    `give ${facts.length === 1 ? 'a file' : `${facts.length} files`} to ${subject}`;
  const allowed = await allow(context, frame, { ref, interaction: 'upload' as const }, phrase, values);
  const parcel = await sendFiles(frame, context.files);
  const { head, page } = await withAftermath(context, frame, (watch) =>
    deliver(context, frame, watch, { allowed, parcel, facts }),
  );
  return { head: { ...head, files: facts }, page };
}
