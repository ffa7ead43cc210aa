// The tab groups that mark what agents may use. A group is Postern's because Postern made it, never by its title.
import * as z from 'zod';
import { Mutex } from '../lib/mutex.ts';
import type { Stored, Stores } from './stores.ts';

export const GROUP_TITLE = 'Postern';
export const NO_GROUP = -1;

const NO_SPLIT = -1;

export function isSplit({ splitViewId = NO_SPLIT }: chrome.tabs.Tab): boolean {
  return splitViewId !== NO_SPLIT;
}

export class TabGroups {
  readonly #stored: Stored<number[]>;
  readonly #joining = new Mutex();
  #ids: number[] = [];

  constructor(stores: Stores) {
    this.#stored = stores.session('tab-groups', z.array(z.number()));
  }

  async load(): Promise<void> {
    this.#ids = (await this.#stored.load()) ?? [];
  }

  isOurs(groupId: number): boolean {
    return this.#ids.includes(groupId);
  }

  /** Joins happen one at a time, so that tabs opened together share one group. */
  join(chromeId: number, windowId?: number): Promise<number> {
    // The group goes away when its last tab closes, which can happen between finding it and joining it.
    return this.#joining.run(() => this.#join(chromeId, windowId).catch(() => this.#join(chromeId, windowId)));
  }

  /**
   * Does nothing if the tab has closed, or the owner has put it into another group. Half of a split view cannot leave
   * alone, so it stays for as long as the other half `belongs`.
   */
  async leave(chromeId: number, groupId: number, belongs: (chromeId: number) => boolean): Promise<void> {
    const members = groupId === NO_GROUP ? [] : await chrome.tabs.query({ groupId }).catch(() => []);
    const tab = members.find(({ id }) => id === chromeId);
    if (!tab) return;
    const leaving = isSplit(tab) ? members.filter(({ splitViewId }) => splitViewId === tab.splitViewId) : [tab];
    if (!leaving.some(({ id = -1 }) => belongs(id))) await chrome.tabs.ungroup(chromeId).catch(() => undefined);
  }

  async #join(chromeId: number, intoWindow?: number): Promise<number> {
    const windowId = intoWindow ?? (await chrome.tabs.get(chromeId)).windowId;
    const [window, existing] = await Promise.all([chrome.windows.get(windowId), chrome.tabGroups.query({})]);
    if (window.type !== 'normal') return NO_GROUP;
    const ours = existing.filter(({ id }) => this.isOurs(id));
    const here = ours.find((group) => group.windowId === windowId);
    if (here) return chrome.tabs.group({ tabIds: chromeId, groupId: here.id });

    const groupId = await chrome.tabs.group({ tabIds: chromeId, createProperties: { windowId } });
    this.#ids = [groupId, ...ours.map(({ id }) => id)];
    await Promise.all([
      this.#stored.save(this.#ids),
      chrome.tabGroups.update(groupId, { title: GROUP_TITLE, color: 'green' }),
    ]);
    return groupId;
  }
}
