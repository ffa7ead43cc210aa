// Shows in the group's title, and in the popup, how the work stands.
import type { Standing } from '../../shared/view.ts';
import { GROUP_TITLE } from '../platform/tab-groups.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import { followUnsent, standingOf } from './standing.ts';

// Redrawing the tab strip costs more than most actions do, so it follows them at a distance.
const REDRAW_AFTER_MS = 150;
/** How long a redraw waits for a gap between calls, since it slows the one that it falls in by a tenth. */
const GAP_WAIT_MS = 750;
/** Calls in quick succession show as one run, rather than as a flickering title. */
const LINGER_MS = 1000;
const COLOURS = {
  running: 'blue',
  waiting: 'yellow',
  unconfirmed: 'orange',
  'not sent': 'red',
  done: 'green',
  failed: 'red',
} as const;
/** One tab that stands so speaks for its group, whatever the others did later. */
const PRESSING: Standing[] = ['running', 'waiting', 'unconfirmed', 'not sent'];

/** Whether a group is named as only Postern names its own. */
export function isWorkTitle(title: string | undefined): boolean {
  return Object.keys(COLOURS).some((standing) => title === `${GROUP_TITLE} · ${standing}`);
}

export function showActivity(state: State): void {
  const { browser, tabs, requests, outbox, viewChanged } = state;
  const latest = new Map<number, { activity: HeldTab['activity']; at: number }>();
  /** Since when each group has been due for a redraw. */
  const stale = new Map<number, number>();
  const shown = new Map<number, Standing | undefined>();

  function setTitle(groupId: number, standing: Standing | undefined): void {
    if (!browser.groups.isOurs(groupId) || shown.get(groupId) === standing) return;
    shown.set(groupId, standing);
    const title = standing ? `${GROUP_TITLE} · ${standing}` : GROUP_TITLE;
    chrome.tabGroups.update(groupId, { title, color: COLOURS[standing ?? 'done'] }).catch(() => shown.delete(groupId));
  }

  function redraw(): void {
    for (const [groupId, since] of stale) {
      const standings = tabs.all().flatMap((tab) => (tab.groupId === groupId ? standingOf(state, tab) : []));
      const pressing = PRESSING.find((standing) => standings.includes(standing));
      if (pressing === 'running' && performance.now() - since < GAP_WAIT_MS) continue;
      const { activity, at = 0 } = latest.get(groupId) ?? {};
      const lingers = !pressing && activity === 'done' && performance.now() - at < LINGER_MS;
      setTitle(groupId, pressing ?? (lingers ? 'running' : activity));
      if (!lingers) stale.delete(groupId);
    }
    if (stale.size > 0) setTimeout(redraw, REDRAW_AFTER_MS);
    viewChanged.emit();
  }

  function markStale(groupId: number): void {
    if (stale.size === 0) setTimeout(redraw, REDRAW_AFTER_MS);
    if (!stale.has(groupId)) stale.set(groupId, performance.now());
  }

  function markAllStale(): void {
    for (const { groupId } of tabs.all()) markStale(groupId);
  }

  followUnsent(state);
  for (const { changed } of [requests, outbox]) changed.on(markAllStale);
  tabs.released.on(markAllStale);
  tabs.activityChanged.on(({ groupId, activity }) => {
    if (activity !== 'running') latest.set(groupId, { activity, at: performance.now() });
    markStale(groupId);
  });
}
