// Tabs that turn up in Postern's group. One that the owner dragged there is shared, and any other is put out again.
import { isSharedByDrag } from '../../../authz/tabs.ts';
import { sleep } from '../lib/wait.ts';
import { afterDrag, isSplit, NO_GROUP } from '../platform/tab-groups.ts';
import type { State } from '../state/state.ts';

/** How long a new tab counts as new, and so has to turn out to be an agent's. */
const ADOPTION_MS = 1000;
/** The events of one move of Chrome's have all come by then. */
const SETTLE_MS = 200;

/** A tab that is dragged along the strip joins each group that it passes. */
async function dropped(groupId: number): Promise<void> {
  await sleep(SETTLE_MS);
  await afterDrag(() => chrome.tabGroups.update(groupId, {})).catch(() => undefined);
}

export function watchArrivals({ browser: { groups }, tabs, ready }: State): void {
  /** Just opened, with no page loaded yet: nobody has had the time to drag these. */
  const newTabs = new Set<number>();
  /** Only the latest arrival of a tab is judged. */
  const arrivals = new Map<number, { groupId: number; isNew: boolean; cameWithGroup: boolean }>();

  async function onArrival(chromeId: number, groupId: number, isNew: boolean): Promise<void> {
    const earlier = arrivals.get(chromeId);
    const arrival = { groupId, isNew, cameWithGroup: false, ...(earlier?.groupId === groupId && earlier) };
    arrivals.set(chromeId, arrival);
    await ready;
    const isStray = (): boolean => groups.isOurs(groupId) && !tabs.belongs(chromeId);
    if (isStray()) await (arrival.isNew ? sleep(ADOPTION_MS) : dropped(groupId));
    const tab = await chrome.tabs.get(chromeId).catch(() => undefined);
    if (arrivals.get(chromeId) !== arrival) return;
    arrivals.delete(chromeId);
    if (tab?.groupId !== groupId || !isStray()) return;
    const isShared = isSharedByDrag({ ...arrival, isSplit: isSplit(tab) });
    if (!isShared || !(await tabs.share(chromeId).catch(() => false)))
      await groups.leave(chromeId, groupId, tabs.belongs);
  }

  chrome.tabs.onCreated.addListener(({ id, groupId }) => {
    if (id === undefined) return;
    newTabs.add(id);
    setTimeout(() => newTabs.delete(id), ADOPTION_MS);
    if (groupId !== NO_GROUP) void onArrival(id, groupId, true);
  });
  chrome.tabs.onUpdated.addListener((chromeId, { groupId, status, splitViewId }, tab) => {
    if (status === 'complete') newTabs.delete(chromeId);
    if (groupId !== undefined && groupId !== NO_GROUP) void onArrival(chromeId, groupId, newTabs.has(chromeId));
    // The half that only stayed for the other's sake can leave now.
    else if (splitViewId !== undefined && tab.groupId !== NO_GROUP) void onArrival(chromeId, tab.groupId, true);
  });
  // Chrome tells of a group that has moved, or was restored, as of a new one, just after it has told of its tabs.
  chrome.tabGroups?.onCreated.addListener(({ id }) => {
    for (const arrival of arrivals.values()) if (arrival.groupId === id) arrival.cameWithGroup = true;
  });
}
