import { viewChanged } from '../owner/changed.ts';
import type { Activity } from '../owner/view.ts';
import { GROUP_TITLE, NO_GROUP } from './group.ts';
import { heldTab, heldTabs, tabReleased } from './held.ts';

// Redrawing the tab strip costs more than most actions do, so it follows them at a distance.
const REDRAW_AFTER_MS = 150;
/** How long a redraw waits for a gap between calls, since it slows the one that it falls in by a tenth. */
const GAP_WAIT_MS = 750;
/** Calls in quick succession show as one run, rather than as a flickering title. */
const LINGER_MS = 1000;
const COLOURS = { running: 'blue', done: 'green', failed: 'red' } as const;

const activities = new Map<string, Activity>();
const staleGroups = new Map<number, { latest: Activity; at: number; since: number }>();
const shown = new Map<number, Activity>();

tabReleased.on(({ id }) => activities.delete(id));

export function activityOf(tab: string): Activity | undefined {
  return activities.get(tab);
}

function entitle(groupId: number, activity: Activity): void {
  if (groupId === NO_GROUP || shown.get(groupId) === activity) return;
  shown.set(groupId, activity);
  chrome.tabGroups
    .update(groupId, { title: `${GROUP_TITLE} · ${activity}`, color: COLOURS[activity] })
    .catch(() => shown.delete(groupId));
}

function redraw(): void {
  const held = heldTabs();
  for (const [groupId, { latest, at, since }] of staleGroups) {
    const busy = held.some((tab) => tab.groupId === groupId && activities.get(tab.id) === 'running');
    if (busy && performance.now() - since < GAP_WAIT_MS) continue;
    const lingers = latest === 'done' && performance.now() - at < LINGER_MS;
    entitle(groupId, busy || lingers ? 'running' : latest);
    if (!lingers) staleGroups.delete(groupId);
  }
  if (staleGroups.size > 0) setTimeout(redraw, REDRAW_AFTER_MS);
  viewChanged.emit();
}

/** Shows in the group's title, and in the popup, how the tab's latest action stands. */
export function showActivity(tab: string, activity: Activity): void {
  const held = heldTab(tab);
  if (!held) return;
  activities.set(tab, activity);
  if (staleGroups.size === 0) setTimeout(redraw, REDRAW_AFTER_MS);
  const at = performance.now();
  staleGroups.set(held.groupId, { latest: activity, at, since: staleGroups.get(held.groupId)?.since ?? at });
}
