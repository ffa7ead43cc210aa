import { PosternError } from '../../../actions/errors.ts';
import { originOf } from '../../../authz/origins.ts';
import type { TabContext } from '../context.ts';
import { Frame, type Place, type Visit } from './frame.ts';
import { DocumentGone, isConnected } from './port.ts';
import { homeOfRef, lineageOf } from './serials.ts';

export type { Frame } from './frame.ts';

type Listed = chrome.webNavigation.GetAllFrameResultDetails;

const INHERITS_ORIGIN = /^(about|blob|data):/;

/** Throws `site_not_allowed` when the tab shows a site that is not allowed. */
export async function topFrame(visit: Visit): Promise<Frame> {
  const found = await chrome.webNavigation.getFrame({ tabId: visit.tab.chromeId, frameId: 0 }).catch(() => null);
  if (!found) {
    throw new PosternError('not_reachable', 'The tab has no page: Chrome discarded it, or it crashed.', {
      next: 'Load it again with `navigate` and `go: "reload"`.',
    });
  }
  return new Frame(visit, { frameId: 0, documentId: found.documentId, origin: originOf(found.url) });
}

/** The top frame of a tab that no agent is asking about. Without `site`, Chrome's own permissions are the only limit. */
export function visitTab(
  chromeId: number,
  options: Pick<Visit, 'signal'> & Partial<Pick<Visit, 'site'>>,
): Promise<Frame> {
  return topFrame({ tab: { chromeId }, site: () => true, ...options });
}

async function listFrames({ tab }: Visit): Promise<Listed[]> {
  const listed = await chrome.webNavigation.getAllFrames({ tabId: tab.chromeId }).catch(() => null);
  return (listed ?? []).filter(({ documentLifecycle }) => documentLifecycle === 'active');
}

/** An `about:blank` or `srcdoc` document belongs to whoever made it, and only the document itself can say who did. */
async function originOfChild(parent: Frame, { frameId, documentId, url }: Listed): Promise<string> {
  if (url && !INHERITS_ORIGIN.test(url)) return originOf(url);
  const own = await new Frame(parent.visit, { frameId, documentId, origin: parent.origin, parent }).call('ownOrigin');
  return own === 'null' ? parent.origin : own;
}

async function enter(parent: Frame, listed: Listed): Promise<Frame | { origin: string } | []> {
  const { frameId, documentId, errorOccurred } = listed;
  try {
    const origin = await originOfChild(parent, listed);
    if (!parent.visit.site(origin)) return { origin };
    return errorOccurred ? [] : new Frame(parent.visit, { frameId, documentId, origin, parent });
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
  const listed = (await listFrames(parent.visit)).filter((each) => each.parentDocumentId === parent.documentId);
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
export async function frameById(visit: Visit, frameId: number, documentId: string): Promise<Frame> {
  const top = await topFrame(visit);
  const frames = frameId === 0 ? [top] : await allFrames(top);
  const frame = frames.find((each) => each.frameId === frameId && each.documentId === documentId);
  if (!frame) throw new DocumentGone();
  return frame;
}

async function isShowing({ tab }: Visit, { frameId, documentId }: Place): Promise<boolean> {
  if (isConnected(documentId)) return true;
  const found = await chrome.webNavigation.getFrame({ tabId: tab.chromeId, frameId }).catch(() => null);
  return found?.documentId === documentId && found.documentLifecycle === 'active';
}

/** The frame in which a ref was given. Throws `stale_ref`; the page still has to check the element itself. */
export async function frameOfRef(context: TabContext, ref: string): Promise<Frame> {
  const home = homeOfRef(context, ref);
  if (home && (await isShowing(context, home.place))) {
    const frame = new Frame(context, home.place);
    if ((await lineageOf(frame)) === home.lineage) return frame;
  }
  throw new PosternError('stale_ref', `${ref} is not from the page as it is now.`);
}
