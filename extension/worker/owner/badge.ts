// Keeps the badge and the notification in step with what waits for the owner.
import type { State } from '../state/state.ts';
import { cardsOf } from './view.ts';

const NOTIFICATION = 'waiting';
/** However many requests come, the owner is interrupted no more often than this. */
const NOTIFY_EVERY_MS = 10_000;

interface Badge {
  text: string;
  color: string;
  title: string;
}

/** `unsent` are the sends that did not go, and that the owner has not seen. */
function newsOf(waiting: number, unsent: number): string {
  const news = [
    waiting > 0 && (waiting === 1 ? '1 request is waiting for you' : `${waiting} requests are waiting for you`),
    unsent > 0 && `${unsent} ${unsent === 1 ? 'send' : 'sends'} did not go`,
  ];
  return news.filter(Boolean).join(', and ');
}

function badgeFor(waiting: number, unsent: number, on: boolean): Badge {
  const title = `Postern: ${newsOf(waiting, unsent)}`;
  if (waiting + unsent > 0) return { text: String(waiting + unsent), color: unsent > 0 ? '#b0261c' : '#b45309', title };
  return on
    ? { text: 'ON', color: '#15803d', title: 'Postern is on' }
    : { text: 'OFF', color: '#57606a', title: 'Postern is off' };
}

async function openApprovals(): Promise<void> {
  const url = chrome.runtime.getURL('approvals.html');
  const [open] = await chrome.tabs.query({ url });
  const tab =
    open?.id === undefined ? await chrome.tabs.create({ url }) : await chrome.tabs.update(open.id, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

export function showBadge(state: State): void {
  let shown = '';
  let announced = new Set<string>();
  let notifiedAt = 0;

  /** The notification has no word of a page's or an agent's in it: it shows on a locked screen too. */
  function announce(ids: string[], news: string): void {
    const fresh = ids.some((id) => !announced.has(id));
    if (ids.length === 0 && announced.size > 0) void chrome.notifications.clear(NOTIFICATION);
    announced = new Set(ids);
    if (!fresh || Date.now() - notifiedAt < NOTIFY_EVERY_MS) return;
    notifiedAt = Date.now();
    const message = `${news}.`;
    const look = { type: 'basic', iconUrl: 'icons/128.png', title: 'Postern' } as const;
    void chrome.notifications.create(NOTIFICATION, { ...look, message });
  }

  function redraw(): void {
    const ids = cardsOf(state).map(({ id }) => id);
    const unsent = state.outbox.open.filter(({ isUnseen }) => isUnseen).map(({ id }) => `unsent ${id}`);
    announce([...ids, ...unsent], newsOf(ids.length, unsent.length));
    const on = state.bridge.status.state === 'connected' && state.policy.isEnabled;
    const { text, color, title } = badgeFor(ids.length, unsent.length, on);
    if (shown === `${title} ${on}`) return;
    shown = `${title} ${on}`;
    const prefix = on ? 'icons/' : 'icons/off-';
    void chrome.action.setBadgeText({ text });
    void chrome.action.setBadgeBackgroundColor({ color });
    void chrome.action.setBadgeTextColor({ color: '#ffffff' });
    void chrome.action.setTitle({ title });
    void chrome.action.setIcon({ path: { 16: `${prefix}16.png`, 32: `${prefix}32.png` } });
  }

  state.viewChanged.on(() => void state.ready.then(redraw));
  chrome.notifications.onClicked.addListener((id) => {
    if (id === NOTIFICATION) void openApprovals();
  });
  void state.ready.then(redraw);
}
