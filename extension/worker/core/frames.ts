// Finds a tab's frames: the top one, those inside, and the one that a ref or a seal is in.
import { PosternError } from '../../../actions/errors.ts';
import { originOf } from '../../../authz/origins.ts';
import { sleep } from '../lib/wait.ts';
import type { FrameInfo, ListedFrame } from '../platform/chrome-tab.ts';
import { DocumentGone } from '../platform/page-port.ts';
import { Frame } from './frame.ts';
import type { FrameAccess } from './frame-access.ts';

/** Between a document's end and Chrome's naming the next one. */
const HANDOVER_MS = 20;
const INHERITS_ORIGIN = /^(about|blob|data):/;

/** Throws `site_not_allowed` when the tab shows a site that is not allowed. */
export async function topFrame(access: FrameAccess): Promise<Frame> {
  const found = await access.chromeTab.frame();
  if (!found) {
    throw new PosternError('not_reachable', 'The tab has no page: Chrome discarded it, or it crashed.', {
      next: 'Load it again with `navigate` and `go: "reload"`.',
    });
  }
  return new Frame(access, { frameId: 0, documentId: found.documentId, origin: originOf(found.url) });
}

/** An `about:blank` or `srcdoc` document belongs to whoever made it, and only the document itself can say who did. */
async function originOfChild(parent: Frame, { frameId, documentId, url }: ListedFrame): Promise<string> {
  if (url && !INHERITS_ORIGIN.test(url)) return originOf(url);
  const own = await new Frame(parent.access, { frameId, documentId, origin: parent.origin, parent }).call('ownOrigin');
  return own === 'null' ? parent.origin : own;
}

async function enter(parent: Frame, listed: ListedFrame): Promise<Frame | { origin: string } | []> {
  const { frameId, documentId, errorOccurred } = listed;
  try {
    const origin = await originOfChild(parent, listed);
    if (!parent.access.site(origin)) return { origin };
    return errorOccurred ? [] : new Frame(parent.access, { frameId, documentId, origin, parent });
  } catch (thrown) {
    if (!isUnreadable(thrown)) throw thrown;
    return [];
  }
}

/** Whether a call failed only because its frame is gone, slow or closed to scripts, so that work on others can go on. */
export function isUnreadable(thrown: unknown): boolean {
  if (thrown instanceof DOMException) return thrown.name === 'TimeoutError';
  return thrown instanceof DocumentGone || (thrown instanceof PosternError && thrown.code === 'not_reachable');
}

/** The frames directly inside this one, hidden ones included. One that may not be entered gives only its origin. */
export async function enterChildren(parent: Frame): Promise<(Frame | { origin: string })[]> {
  const listed = (await parent.access.chromeTab.frames()).filter((each) => each.parentDocumentId === parent.documentId);
  return (await Promise.all(listed.map((each) => enter(parent, each)))).flat();
}

async function childFrames(parent: Frame): Promise<Frame[]> {
  return (await enterChildren(parent)).filter((each) => each instanceof Frame);
}

/** This frame and all inside it that may be entered, outermost first. */
export async function allFrames(frame: Frame): Promise<Frame[]> {
  const inner = await Promise.all((await childFrames(frame)).map(allFrames));
  return [frame, ...inner.flat()];
}

/** Throws `stale_ref` unless that document is still showing, inside frames that may all be entered. */
export async function frameById(access: FrameAccess, frameId: number, documentId: string): Promise<Frame> {
  const top = await topFrame(access);
  const frames = frameId === 0 ? [top] : await allFrames(top);
  const frame = frames.find((each) => each.frameId === frameId && each.documentId === documentId);
  if (!frame) throw new DocumentGone();
  return frame;
}

async function isShowing({ chromeTab }: FrameAccess, { frameId, documentId }: FrameInfo): Promise<boolean> {
  if (chromeTab.isConnected(documentId)) return true;
  const found = await chromeTab.frame(frameId);
  return found?.documentId === documentId && found.documentLifecycle === 'active';
}

/** Differs once a document around this frame has changed its route or come back from the cache. */
export async function lineageOf({ parent }: Frame): Promise<string> {
  return parent ? (await Promise.all([lineageOf(parent), parent.call('incarnation')])).join('/') : '';
}

/** The frame in which a ref was given. Throws `stale_ref`; the page still has to check the element itself. */
export async function frameOfRef(access: FrameAccess, ref: string): Promise<Frame> {
  const home = access.tab?.refs.find(ref, access.epoch);
  if (home && (await isShowing(access, home.frame))) {
    const frame = new Frame(access, home.frame);
    if ((await lineageOf(frame)) === home.lineage) return frame;
  }
  throw new PosternError('stale_ref', `${ref} is not from the page as it is now.`);
}

/** The frame of a ref, or without one the top frame. */
export function frameOrTop(access: FrameAccess, ref: string | undefined): Promise<Frame> {
  return ref ? frameOfRef(access, ref) : topFrame(access);
}

/** The document now in a frame's place, or the tab's new one. The same frame again while there is neither. */
export async function successorOf(gone: Frame): Promise<Frame> {
  await sleep(HANDOVER_MS, gone.access.signal);
  const top = await topFrame(gone.access);
  if (!gone.parent || top.documentId !== gone.top.documentId) return top;
  return (await allFrames(top)).find(({ frameId }) => frameId === gone.frameId) ?? gone;
}

/** Runs `work` in the frame, and again in the tab's next document of the same origin whenever the page is left. */
export async function following<Result>(frame: Frame, work: (frame: Frame) => Promise<Result>): Promise<Result> {
  try {
    return await work(frame);
  } catch (thrown) {
    const next = thrown instanceof DocumentGone && (await successorOf(frame.top));
    if (!next || next.origin !== frame.origin) throw thrown;
    return following(next, work);
  }
}
