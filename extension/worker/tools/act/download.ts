// The `download` tool: one click, with whatever file comes of it caught on the way.

import { base64 } from '@scure/base';
import type { Args } from '../../../../actions/catalog.ts';
import { PosternError } from '../../../../actions/errors.ts';
import type { TakenFile } from '../../../../actions/files.ts';
import { LIMITS } from '../../../../actions/limits.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import type { Offer } from '../../../shared/page-calls/download.ts';
import type { TabContext } from '../../core/context.ts';
import type { Frame } from '../../core/frame.ts';
import { allFrames, frameOrTop, topFrame } from '../../core/frames.ts';
import { until } from '../../lib/wait.ts';
import type { State } from '../../state/state.ts';
import { timeLeft } from '../navigate/wait-for-navigation.ts';
import { offerNewWindows } from '../navigate/window-open.ts';
import { acceptInput, type InputReply } from './action-result.ts';
import { allow } from './describe-change.ts';
import { checkSize, FileCatch, fileOf } from './file-catch.ts';
import { withPreparedTab } from './prepare-tab.ts';

const AGAIN = 'Call `download` again as before: it waits on, and does not click a second time.';

async function madeFile(frame: Frame, { name, type = '', size = 0 }: Offer): Promise<TakenFile> {
  checkSize(size);
  const bytes = new Uint8Array(size);
  for (let offset = 0; offset < size; ) {
    const chunk = base64.decode(await frame.call('offerChunk', offset));
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return fileOf(frame.origin, name, type, bytes);
}

/** One call's work with a catch. */
class Download {
  readonly #done = new AbortController();

  constructor(
    private readonly context: TabContext,
    private readonly frame: Frame,
    private readonly caught: FileCatch,
  ) {}

  /** The page's script may make the file in any of its frames. */
  async listen({ isFresh }: { isFresh: boolean }): Promise<void> {
    const { context } = this;
    const frames = await allFrames(await topFrame(context));
    const arm = async (frame: Frame): Promise<void> => {
      await Promise.all([offerNewWindows(frame), isFresh && frame.call('dropOffers'), frame.call('catchFiles')]);
      this.#takeOffers(frame).catch(() => undefined);
    };
    const isOwn = ({ documentId }: Frame): boolean => documentId === this.frame.documentId;
    await Promise.all(frames.map((each) => (isOwn(each) ? arm(each) : arm(each).catch(() => undefined))));
  }

  stop(): void {
    this.#done.abort();
    this.caught.release();
  }

  async #takeOffers(frame: Frame): Promise<void> {
    const { caught, context } = this;
    for (;;) {
      const offer = await frame.call('nextOffer', undefined, this.#done.signal);
      if (offer.url === undefined) await caught.take(() => madeFile(frame, offer));
      else if (caught.expect(offer.url, offer.name)) await context.input.call(frame, 'loadAside', offer.url);
      caught.changed.emit();
    }
  }

  /** Waits `quietMs` for something to start, and then for as long as it is under way. */
  async settle(quietMs: number): Promise<void> {
    const { caught, context } = this;
    const wait = (holds: () => boolean, ms?: number): Promise<boolean> =>
      until(() => caught.outcome || caught.isOver || holds(), [caught.changed], timeLeft(context, ms), context.signal);
    await wait(() => caught.isBusy, quietMs);
    await wait(() => !caught.isBusy);
  }
}

/** From a page's offer to the worker's hearing of it. */
const OFFER_MS = 1000;

async function click(
  context: TabContext,
  frame: Frame,
  ref: string,
  download: Download,
  caught: FileCatch,
): Promise<InputReply> {
  const [allowed] = await allow(
    context,
    [[frame, { ref, interaction: 'click' as const }]],
    (it) => `download the file from ${it}`,
  );
  await caught.begin(context);
  await download.listen({ isFresh: true });
  if (await frame.call('offerSource', { ref, kind: 'shown' })) {
    await download.settle(OFFER_MS);
    return { head: { tab: context.tab.id } };
  }
  const reply = await withPreparedTab(context, frame, async () => {
    const point = await frame.call('prepareGesture', allowed);
    acceptInput(await context.input.gesture(frame, { ...point, withNewTabKey: false }));
  });
  if (reply.head.dialog) return reply;
  await download.settle(0);
  // A link whose click shows a viewer still leads to the file, as "Save link as" finds.
  const isUnanswered = (): boolean => !caught.outcome && !caught.isBusy;
  const triesLink = isUnanswered() && !reply.head.navigated;
  if (triesLink && (await frame.call('offerSource', { ref, kind: 'linked' }).catch(() => false)))
    await download.settle(OFFER_MS);
  if (isUnanswered() && !caught.miss) await download.settle(LIMITS.downloadMs);
  return reply;
}

async function takeTab(context: TabContext, frame: Frame, download: Download, caught: FileCatch): Promise<InputReply> {
  const summary = 'download the file that this tab shows';
  const control = (await context.profileOf(frame)) && ('browsing' as const);
  await context.authorize(async () => ({
    origin: frame.origin,
    control,
    summary,
    values: [],
    binding: frame.documentId,
  }));
  await caught.begin(context);
  await download.listen({ isFresh: true });
  if (!(await frame.call('offerSource', { kind: 'shown' }))) {
    throw new PosternError('invalid_request', 'ref: the tab shows a web page, and not a file.', {
      next: 'Give the `ref` of the link, button or embed that gives the file.',
    });
  }
  await download.settle(OFFER_MS);
  return { head: { tab: context.tab.id } };
}

function replyOf({ head, page }: InputReply, caught: FileCatch): ReplyTo<'download'> {
  const { outcome, others, miss, isBusy } = caught;
  caught.isOwed = !outcome && (isBusy || head.dialog !== undefined);
  if (outcome && 'error' in outcome) throw outcome.error;
  if (outcome) {
    const note = others > 0 ? `The click gave ${others} more, which Postern did not keep.` : head.note;
    return { head: { ...head, note }, page, file: outcome.file };
  }
  if (head.dialog) return { head: { ...head, note: `Answer the dialog first. ${AGAIN}` }, page };
  if (isBusy)
    throw new PosternError('not_reachable', 'The file has not come yet.', { reason: 'no_file', next: AGAIN, page });
  const { navigated, opened, download } = head;
  const [message, next] = download
    ? [
        `Chrome saved the file in a way that Postern could not catch.`,
        'Ask the owner for it with `artifacts` and `request`.',
      ]
    : [`It gave no file. ${miss ?? 'The click was made.'}`, 'Look at the page for the control that gives the file.'];
  throw new PosternError('not_reachable', message, {
    reason: 'no_file',
    next,
    page,
    details: { navigated, opened, download },
  });
}

/** The catch of this same call, if it was left waiting or has caught something since. */
async function leftOver(context: TabContext, ref: string | undefined): Promise<FileCatch | undefined> {
  const earlier = context.tab.fileCatch;
  if (!(earlier instanceof FileCatch) || earlier.ref !== ref || earlier.isOver) return undefined;
  if (earlier.isOwed || earlier.outcome) return earlier;
  const frames = await allFrames(await topFrame(context));
  const counts = await Promise.all(frames.map((frame) => frame.call('countOffers').catch(() => 0)));
  return counts.some(Boolean) ? earlier : undefined;
}

export async function download(
  state: State,
  context: TabContext,
  { ref }: Args<'download'>,
): Promise<ReplyTo<'download'>> {
  const { tab, agent } = context;
  const permit = (): unknown => state.policy.permit({ effect: 'none', agent, origin: '', readsFile: true });
  permit();
  const earlier = await leftOver(context, ref);
  const frame = await frameOrTop(context, earlier ? undefined : ref);
  const caught = earlier ?? new FileCatch(state, agent, ref);
  if (!earlier) tab.fileCatch?.end();
  tab.fileCatch = caught;
  caught.isInUse = true;
  const work = new Download(context, frame, caught);
  try {
    let reply: InputReply = { head: { tab: tab.id } };
    if (earlier) await work.listen({ isFresh: false }).then(() => work.settle(LIMITS.downloadMs));
    else reply = await (ref ? click(context, frame, ref, work, caught) : takeTab(context, frame, work, caught));
    permit();
    return replyOf(reply, caught);
  } finally {
    work.stop();
  }
}
