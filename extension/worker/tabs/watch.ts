import { originOf } from '../../../authz/origins.ts';
import { viewChanged } from '../owner/changed.ts';
import { ready } from '../ready.ts';
import { watchForeground } from './foreground.ts';
import { isOurGroup, leaveGroup } from './group.ts';
import { heldByChromeId, isJoining, recordTakenBack, releaseTab, shareTab, updateTab } from './held.ts';
import { watchOffspring } from './offspring.ts';

/** How long a tab that appeared inside the group has to turn out to be an agent's. */
const ADOPTION_MS = 1000;

const bornInGroup = new Set<number>();

function isStranger(chromeId: number): boolean {
  return !heldByChromeId(chromeId) && !isJoining(chromeId);
}

/** Chrome puts a tab opened from a grouped one into the same group. That is not the owner's consent. */
function onCreated({ id, groupId }: chrome.tabs.Tab): void {
  if (id === undefined || !isOurGroup(groupId)) return;
  bornInGroup.add(id);
  setTimeout(async () => {
    if (isStranger(id)) await leaveGroup(id, groupId);
    bornInGroup.delete(id);
  }, ADOPTION_MS);
}

async function onRegrouped(chromeId: number, groupId: number): Promise<void> {
  const held = heldByChromeId(chromeId);
  if (held && held.groupId !== groupId) {
    releaseTab(held.id);
    // A closing tab leaves its group too, and that is no decision of the owner's.
    void chrome.tabs.get(chromeId).then(
      () => recordTakenBack(held),
      () => undefined,
    );
  }
  if (!isOurGroup(groupId) || !isStranger(chromeId) || bornInGroup.has(chromeId)) return;
  await shareTab(chromeId).catch(() => leaveGroup(chromeId, groupId));
}

function onGone(chromeId: number): void {
  const held = heldByChromeId(chromeId);
  if (held) releaseTab(held.id);
}

/** Chrome may give a tab a new ID when it discards it to save memory. */
function onReplaced(added: number, removed: number): void {
  const held = heldByChromeId(removed);
  if (held) updateTab(held.id, { chromeId: added });
}

/** Keeps what is held in step with the tab strip. */
export function watchTabs(): void {
  watchForeground();
  watchOffspring();
  chrome.tabs.onCreated.addListener((tab) => void ready.then(() => onCreated(tab)));
  chrome.tabs.onRemoved.addListener((chromeId) => void ready.then(() => onGone(chromeId)));
  chrome.tabs.onReplaced.addListener((added, removed) => void ready.then(() => onReplaced(added, removed)));
  chrome.tabs.onUpdated.addListener(async (chromeId, { groupId, url, title }) => {
    await ready;
    if (groupId !== undefined) await onRegrouped(chromeId, groupId);
    const held = heldByChromeId(chromeId);
    if (held && url !== undefined) updateTab(held.id, { origin: originOf(url) });
    if (held && title !== undefined) viewChanged.emit();
  });
}
