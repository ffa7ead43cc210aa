import { messageOf } from '../../../actions/errors.ts';
import { type CopilotUpdate, copilotName } from '../../../actions/wire/copilot.ts';
import { connected } from '../connected.ts';
import { currentPolicy, policyChanged } from '../consent/policy.ts';
import type { Connection } from '../link/link.ts';
import { isOwnPage } from '../owner/protocol.ts';
import { ready } from '../ready.ts';
import { handTab, heldByChromeId, releaseTab, shareTab, tabReleased } from '../tabs/held.ts';
import {
  allConversations,
  conversationFor,
  conversationIn,
  forgetConversation,
  keepConversation,
  loadConversations,
} from './conversations.ts';
import { bridgeForOwner, whyAway } from './link.ts';
import { PANEL_PORT, type PanelNews, tabOfPanel } from './protocol.ts';

/** Each open panel, with the tab that its address names. */
const panels = new Map<chrome.runtime.Port, number>();
/** Set once the bridge has ended every run from before this connection. No panel works without it. */
let resumed: Connection | undefined;

export const copilotReady: Promise<unknown> = Promise.all([ready, loadConversations()]);

function tell(chromeId: number, news: PanelNews): void {
  for (const [port, tab] of panels) if (tab === chromeId) port.postMessage(news);
}

export function showUpdate(update: CopilotUpdate): void {
  for (const [port, tab] of panels) if (conversationIn(tab) === update.conversation) port.postMessage({ update });
}

export async function refresh(chromeId: number): Promise<void> {
  if (!resumed) return tell(chromeId, { away: whyAway() });
  await resumed.remote
    .request('copilotOpen', { conversation: conversationFor(chromeId) })
    .catch((error) => tell(chromeId, { away: resumed ? messageOf(error) : whyAway() }));
}

function refreshAll(): void {
  for (const chromeId of new Set(panels.values())) void refresh(chromeId);
}

async function resume(connection: Connection): Promise<void> {
  await copilotReady;
  await connection.remote.request('copilotResume', { conversations: allConversations() });
  if (connection.closed.aborted) return;
  resumed = connection;
  connection.closed.addEventListener('abort', () => {
    if (resumed === connection) resumed = undefined;
    refreshAll();
  });
  refreshAll();
}

/** Writing to the copilot is what gives it the tab. Opening the panel gives it nothing. */
export async function prompt(chromeId: number, text: string): Promise<void> {
  const bridge = bridgeForOwner();
  if (bridge !== resumed?.remote) throw new Error(whyAway());
  const conversation = conversationFor(chromeId);
  const { id: tab } = await handTab((await shareTab(chromeId)).id, copilotName(conversation));
  await bridge.request('copilotPrompt', { conversation, tab, text });
}

export function answer(chromeId: number, position: number, option: number): Promise<void> {
  return bridgeForOwner().request('copilotAnswer', { conversation: conversationFor(chromeId), position, option });
}

export function stop(chromeId: number): void {
  const conversation = conversationIn(chromeId);
  if (conversation) resumed?.remote.notify('copilotStop', { conversation });
}

/** A bridge that is away learns of this from the next `copilotResume`. */
export function close(chromeId: number): void {
  const conversation = forgetConversation(chromeId);
  if (!conversation) return;
  resumed?.remote.notify('copilotClose', { conversation });
  const held = heldByChromeId(chromeId);
  if (held?.owner === copilotName(conversation)) releaseTab(held.id);
}

function onPanel(port: chrome.runtime.Port): void {
  if (port.name !== PANEL_PORT) return;
  const chromeId = isOwnPage(port.sender) ? tabOfPanel(port.sender?.url ?? '') : Number.NaN;
  if (!Number.isInteger(chromeId)) {
    port.disconnect();
    return;
  }
  panels.set(port, chromeId);
  port.onDisconnect.addListener(() => panels.delete(port));
  void copilotReady.then(() => refresh(chromeId));
}

export function startCopilot(): void {
  chrome.runtime.onConnect.addListener(onPanel);
  chrome.tabs.onRemoved.addListener((chromeId) => void copilotReady.then(() => close(chromeId)));
  chrome.tabs.onReplaced.addListener(async (added, removed) => {
    await copilotReady;
    const conversation = forgetConversation(removed);
    if (conversation) keepConversation(added, conversation);
  });
  // A failure means that the link has gone, and the next connection resumes again.
  connected.on((connection) => void resume(connection).catch(() => {}));
  tabReleased.on(({ chromeId }) => stop(chromeId));
  policyChanged.on(() => {
    if (currentPolicy().switches.enabled) return;
    for (const conversation of allConversations()) resumed?.remote.notify('copilotStop', { conversation });
  });
}
