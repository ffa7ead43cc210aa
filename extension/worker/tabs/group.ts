import * as z from 'zod';
import { untilBrowserCloses } from '../storage.ts';

export const GROUP_TITLE = 'Postern';
export const NO_GROUP = -1;

// A group is Postern's because Postern made it, never because of its title.
const stored = untilBrowserCloses('tab-groups', z.array(z.number()));
const groups = new Set<number>();
let lastJoin: Promise<unknown> = Promise.resolve();

export async function loadGroups(): Promise<void> {
  for (const id of (await stored.load()) ?? []) groups.add(id);
}

export function isOurGroup(groupId: number): boolean {
  return groups.has(groupId);
}

async function join(chromeId: number, intoWindow?: number): Promise<number> {
  const windowId = intoWindow ?? (await chrome.tabs.get(chromeId)).windowId;
  const [window, existing] = await Promise.all([chrome.windows.get(windowId), chrome.tabGroups.query({})]);
  if (window.type !== 'normal') return NO_GROUP;
  const ours = existing.filter((group) => groups.has(group.id));
  const here = ours.find((group) => group.windowId === windowId);
  if (here) return chrome.tabs.group({ tabIds: chromeId, groupId: here.id });

  const groupId = await chrome.tabs.group({ tabIds: chromeId, createProperties: { windowId } });
  groups.clear();
  for (const id of [groupId, ...ours.map((group) => group.id)]) groups.add(id);
  await Promise.all([
    stored.save([...groups]),
    chrome.tabGroups.update(groupId, { title: GROUP_TITLE, color: 'green' }),
  ]);
  return groupId;
}

/** Joins happen one at a time, so that tabs opened together share one group. */
export function joinGroup(chromeId: number, windowId?: number): Promise<number> {
  // The group goes away when its last tab closes, which can happen between finding it and joining it.
  const joined = lastJoin.then(() => join(chromeId, windowId).catch(() => join(chromeId, windowId)));
  lastJoin = joined.catch(() => undefined);
  return joined;
}

/** Does nothing if the tab has closed, or the owner has put it into another group. */
export async function leaveGroup(chromeId: number, groupId: number): Promise<void> {
  const tab = await chrome.tabs.get(chromeId).catch(() => undefined);
  if (groupId !== NO_GROUP && tab?.groupId === groupId) await chrome.tabs.ungroup(chromeId).catch(() => undefined);
}
