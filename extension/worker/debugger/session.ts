import { messageOf, PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { TabContext } from '../context.ts';
import { allFrames, visitTab } from '../frames/frames.ts';
import { isConnected } from '../frames/port.ts';
import { ready } from '../ready.ts';
import { activityOf } from '../tabs/activity.ts';
import { heldByChromeId, heldTabs, tabReleased, takeBackTab } from '../tabs/held.ts';
import { attach } from './attach.ts';
import { raisedDialog, unlessBlocked, watchDialogs } from './dialogs.ts';
import { cdpEvents, debuggerLeft } from './events.ts';
import type { CdpEvent } from './protocol.ts';

export interface Debugger {
  /** Rejects when the action ends or a dialog blocks the page. The command itself may still run. */
  send<Result = unknown>(method: string, params?: object, sessionId?: string): Promise<Result>;
}

interface Session {
  attached: Promise<void>;
  /** The page has answered too, which a hung one never does. */
  prepared: Promise<unknown>;
  idle?: ReturnType<typeof setTimeout>;
}

/** Only to know when requests end: no body is kept. */
export const WATCH_NETWORK = { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: 1 };
/** A background tab paints no frames and loses input, unless it is told that it has focus and is being watched. */
const PREPARATION: [string, object?][] = [
  ['Page.enable'],
  ['Emulation.setFocusEmulationEnabled', { enabled: true }],
  ['Page.startScreencast', { format: 'jpeg', quality: 1, maxWidth: 16, maxHeight: 16 }],
  ['Network.enable', WATCH_NETWORK],
];

const USUAL_SIZE = { width: 1280, height: 720 };

const sessions = new Map<number, Session>();

/** Sends at once, and waits for the answer however long that takes. */
export async function command<Result = unknown>(
  tabId: number,
  method: string,
  params?: object,
  sessionId?: string,
): Promise<Result> {
  try {
    return (await chrome.debugger.sendCommand({ tabId, sessionId }, method, { ...params })) as Result;
  } catch (thrown) {
    throw new Error(`Chrome broke off ${method}: ${messageOf(thrown)}`);
  }
}

function forget(chromeId: number): void {
  clearTimeout(sessions.get(chromeId)?.idle);
  sessions.delete(chromeId);
  debuggerLeft.emit(chromeId);
}

/** Stops Postern's watch in each document, and gives other extensions their frames back. */
async function standDown(chromeId: number): Promise<void> {
  const frames = await allFrames(await visitTab(chromeId, { signal: AbortSignal.timeout(LIMITS.callMs) }));
  if (sessions.has(chromeId)) return;
  await Promise.all(frames.filter(({ documentId }) => isConnected(documentId)).map((frame) => frame.call('standDown')));
}

/** Leaves the tab as if Postern had never touched it. The next action attaches again. */
export async function letGo(chromeId: number): Promise<void> {
  if (sessions.has(chromeId)) {
    forget(chromeId);
    await chrome.debugger.detach({ tabId: chromeId }).catch(() => undefined);
  }
  void standDown(chromeId).catch(() => undefined);
}

function letGoWhenIdle(chromeId: number, session: Session): void {
  clearTimeout(session.idle);
  // Without the debugger, a dialog could no longer be answered.
  const onIdle = (): void => (raisedDialog(chromeId) ? letGoWhenIdle(chromeId, session) : void letGo(chromeId));
  session.idle = setTimeout(onIdle, LIMITS.debuggerIdleMs);
}

/** A tab that was discarded has no size until it is shown again, so nothing in it could be reached. */
async function giveSize(chromeId: number): Promise<void> {
  const tab = await chrome.tabs.get(chromeId);
  if (tab.width) return;
  const [front] = await chrome.tabs.query({ windowId: tab.windowId, active: true });
  const size = front?.width ? { width: front.width, height: front.height } : USUAL_SIZE;
  await command(chromeId, 'Emulation.setDeviceMetricsOverride', { ...size, deviceScaleFactor: 0, mobile: false });
}

function openSession(context: TabContext): Session {
  const { chromeId } = context.tab;
  const attached = attach(context);
  const prepared = attached.then(() =>
    Promise.all([...PREPARATION.map((step) => command(chromeId, ...step)), giveSize(chromeId)]),
  );
  const session: Session = { attached, prepared };
  sessions.set(chromeId, session);
  prepared.catch(() => (sessions.get(chromeId) === session ? letGo(chromeId) : undefined));
  return session;
}

function sessionOf(context: TabContext): Session {
  context.signal.throwIfAborted();
  const session = sessions.get(context.tab.chromeId) ?? openSession(context);
  letGoWhenIdle(context.tab.chromeId, session);
  return session;
}

/** Attaches without waiting on the page. That is enough for `command`s that the browser itself answers. */
export function attachTo(context: TabContext): Promise<void> {
  return sessionOf(context).attached;
}

/** The tab's debugger, ready for input and screenshots. Throws `not_reachable` with the cause if Chrome refuses. */
export async function debuggerFor(context: TabContext): Promise<Debugger> {
  const { tab, signal } = context;
  const prepare = (): Promise<unknown> => unlessBlocked(tab.chromeId, signal, sessionOf(context).prepared);
  // Another extension's frame can arrive just after attaching, which ends the session.
  await prepare().catch((thrown) => (thrown instanceof PosternError ? Promise.reject(thrown) : prepare()));
  return {
    send: (method, params, sessionId) =>
      unlessBlocked(tab.chromeId, signal, command(tab.chromeId, method, params, sessionId)),
  };
}

/** Only the banner's "Cancel" is the owner's word. A crash or another extension's frame also detaches. */
async function onDetach(chromeId: number, reason: string): Promise<void> {
  forget(chromeId);
  if (reason !== 'canceled_by_user') return;
  await ready;
  // There is one banner for the whole extension, and it stands for the idle tabs too.
  for (const { id } of heldTabs()) takeBackTab(id);
}

/** The owner has come to the tab, and gets it as it would be without Postern. */
function onActivated({ tabId }: { tabId: number }): void {
  const held = heldByChromeId(tabId);
  if (held && activityOf(held.id) !== 'running' && !raisedDialog(tabId)) void letGo(tabId);
}

export function startDebugger(): void {
  watchDialogs();
  chrome.debugger.onEvent.addListener(({ tabId: chromeId, sessionId }, method, params) => {
    cdpEvents.emit({ chromeId, sessionId, method, params } as CdpEvent);
    if (method === 'Inspector.targetCrashed' && chromeId !== undefined && !sessionId) void letGo(chromeId);
  });
  chrome.debugger.onDetach.addListener(({ tabId }, reason) => tabId !== undefined && void onDetach(tabId, reason));
  chrome.tabs.onActivated.addListener(onActivated);
  tabReleased.on(({ chromeId }) => void letGo(chromeId));
}
