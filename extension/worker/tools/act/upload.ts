// The `upload` tool: gives files to an input, a drop zone, or the chooser that a button opens.
import type { Args } from '../../../../actions/catalog.ts';
import { PosternError } from '../../../../actions/errors.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import type { UploadRequest } from '../../../shared/page-calls/input.ts';
import type { TabContext } from '../../core/context.ts';
import { readyDebugger } from '../../core/debugger.ts';
import { unlessBlocked } from '../../core/dialogs.ts';
import type { Frame } from '../../core/frame.ts';
import { requireInReach } from '../../core/frame-geometry.ts';
import { frameOfRef } from '../../core/frames.ts';
import type { TabWatch } from '../navigate/tab-watch.ts';
import { timeLeft } from '../navigate/wait-for-navigation.ts';
import { allow } from './describe-change.ts';
import { sendFiles } from './file-transfer.ts';
import { withPreparedTab } from './prepare-tab.ts';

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
  request: UploadRequest,
): Promise<void> {
  const { sessionId } = chooser;
  const { frameId, mode, backendNodeId } = chooser.params;
  if (backendNodeId === undefined) throw notGiven('its chooser reads from the disk alone', 'Call `handoff`.');
  if (mode === 'selectSingle' && request.facts.length > 1) throw notGiven('it takes one file', 'Give one at a time.');
  await readyDebugger(context);
  const { send } = context.chromeTab.debugger;
  const event = crypto.randomUUID();
  const world = await unlessBlocked(
    context,
    send('Page.createIsolatedWorld', { frameId, worldName: 'Postern' }, sessionId),
  );
  const { object } = await unlessBlocked(context, send('DOM.resolveNode', { backendNodeId, ...world }, sessionId));
  await frame.call('offerFiles', { request, event });
  const call = { objectId: object.objectId, functionDeclaration: COLLECT_FILES, arguments: [{ value: event }] };
  const { result } = await unlessBlocked(context, context.input.command('Runtime.callFunctionOn', call, sessionId));
  if (!result.value) throw notGiven('its chooser belongs to another frame');
}

async function deliver(context: TabContext, frame: Frame, watch: TabWatch, request: UploadRequest): Promise<void> {
  const { allowed } = request;
  await requireInReach(frame, allowed.ref);
  if (await context.input.call(frame, 'uploadDirectly', request)) return;
  if (allowed.risk.submits) {
    throw new PosternError('not_editable', 'That button submits a form, and takes no files.', {
      next: 'Give them to the file field.',
    });
  }
  const click = await context.input.gesture(frame, await frame.call('prepareGesture', allowed));
  if (click.got !== 'all') throw click.error;
  await watch.until(() => watch.chooser, timeLeft(context, CHOOSER_MS));
  const { chooser } = watch;
  watch.chooser = undefined;
  if (chooser) return answerChooser(context, frame, chooser, request);
  if (!(await context.input.call(frame, 'dropOn', request)))
    throw notGiven('it opened no file chooser and takes no drop');
}

export async function upload(context: TabContext, { ref }: Args<'upload'>): Promise<ReplyTo<'upload'>> {
  const frame = await frameOfRef(context, ref);
  const facts = context.files.map(({ name, size, sha256 }) => ({ name, size, sha256 }));
  const values = context.files.map(({ name, size, sha256, source }) => ({
    label: name,
    value: `${size} ${size === 1 ? 'byte' : 'bytes'}, SHA-256 ${sha256}${source ? `, downloaded from ${source.site} as ${source.name}` : ''}`,
  }));
  const phrase = (subject: string): string =>
    `give ${facts.length === 1 ? 'a file' : `${facts.length} files`} to ${subject}`;
  const [allowed] = await allow(context, [[frame, { ref, interaction: 'upload' as const }]], phrase, values);
  const transferId = await sendFiles(frame, context.files);
  const { head, page } = await withPreparedTab(context, frame, (watch) =>
    deliver(context, frame, watch, { allowed, transferId, facts }),
  );
  return { head: { ...head, files: facts }, page };
}
