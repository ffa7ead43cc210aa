// Shows in the group's title, and in the popup, how the latest action stands.
import type { Activity } from '../../shared/view.ts';
import { GROUP_TITLE, NO_GROUP } from '../platform/tab-groups.ts';
import type { State } from '../state/state.ts';

// Redrawing the tab strip costs more than most actions do, so it follows them at a distance.
const REDRAW_AFTER_MS = 150;
/** How long a redraw waits for a gap between calls, since it slows the one that it falls in by a tenth. */
const GAP_WAIT_MS = 750;
/** Calls in quick succession show as one run, rather than as a flickering title. */
const LINGER_MS = 1000;
const COLOURS = { running: 'blue', done: 'green', failed: 'red' } as const;

export function showActivity({ tabs, viewChanged }: State): void {
  const stale = new Map<number, { latest: Activity; at: number; since: number }>();
  const shown = new Map<number, Activity>();

  function setTitle(groupId: number, activity: Activity): void {
    if (groupId === NO_GROUP || shown.get(groupId) === activity) return;
    shown.set(groupId, activity);
    const look = { title: `${GROUP_TITLE} · ${activity}`, color: COLOURS[activity] };
    chrome.tabGroups.update(groupId, look).catch(() => shown.delete(groupId));
  }

  function redraw(): void {
    for (const [groupId, { latest, at, since }] of stale) {
      const isBusy = tabs.all().some((tab) => tab.groupId === groupId && tab.activity === 'running');
      if (isBusy && performance.now() - since < GAP_WAIT_MS) continue;
      const lingers = latest === 'done' && performance.now() - at < LINGER_MS;
      setTitle(groupId, isBusy || lingers ? 'running' : latest);
      if (!lingers) stale.delete(groupId);
    }
    if (stale.size > 0) setTimeout(redraw, REDRAW_AFTER_MS);
    viewChanged.emit();
  }

  tabs.activityChanged.on(({ groupId, activity: latest = 'done' }) => {
    if (stale.size === 0) setTimeout(redraw, REDRAW_AFTER_MS);
    const at = performance.now();
    stale.set(groupId, { latest, at, since: stale.get(groupId)?.since ?? at });
  });
}
