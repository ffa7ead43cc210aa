// The tab groups that mark what agents may use. A group is Postern's because Postern made it, never by its title.
import * as z from 'zod';
import { messageOf } from '../../../actions/errors.ts';
import { Mutex } from '../lib/mutex.ts';
import { sleep } from '../lib/wait.ts';
import type { Stored, Stores } from './stores.ts';
import { NO_GROUP, TabPlaces } from './tab-places.ts';

export { NO_GROUP };
export const GROUP_TITLE = 'Postern';

const NO_SPLIT = -1;
const STILL_DRAGGING = /cannot be edited right now/i;
const DRAG_POLL_MS = 200;

export function isSplit({ splitViewId = NO_SPLIT }: chrome.tabs.Tab): boolean {
  return splitViewId !== NO_SPLIT;
}

/** Chrome refuses every edit of the tab strip while the owner drags a tab, so this repeats one until the drop. */
export async function afterDrag<Result>(edit: () => Promise<Result>): Promise<Result> {
  for (; ; await sleep(DRAG_POLL_MS)) {
    try {
      return await edit();
    } catch (thrown) {
      if (!STILL_DRAGGING.test(messageOf(thrown))) throw thrown;
    }
  }
}

/** The tab, and the other half of its split view, which Chrome moves with it. */
async function withOtherHalf(tab: chrome.tabs.Tab): Promise<chrome.tabs.Tab[]> {
  if (!isSplit(tab)) return [tab];
  return (await chrome.tabs.query({ windowId: tab.windowId })).filter((other) => other.splitViewId === tab.splitViewId);
}

export class TabGroups {
  readonly places: TabPlaces;
  readonly #stored: Stored<number[]>;
  readonly #editing = new Mutex();
  #ids: number[] = [];

  constructor(stores: Stores) {
    this.#stored = stores.session('tab-groups', z.array(z.number()));
    this.places = new TabPlaces(stores);
  }

  async load(): Promise<void> {
    [this.#ids = []] = await Promise.all([this.#stored.load(), this.places.load()]);
  }

  isOurs(groupId: number): boolean {
    return this.#ids.includes(groupId);
  }

  /**
   * Returns the group that the tab is in afterwards. Where the browser will not group it in its own window, it stays as
   * it is, and only the popup's list shows that it is held.
   */
  join(chromeId: number, windowId?: number): Promise<number> {
    const attempt = (): Promise<number> => afterDrag(() => this.#join(chromeId, windowId));
    // One at a time, so that tabs opened together share one group.
    return this.#editing.run(() =>
      attempt()
        // The group goes away when its last tab closes, which can happen between finding it and joining it.
        .catch(attempt)
        .catch(async (thrown: unknown) => {
          if (windowId !== undefined) throw thrown;
          return (await chrome.tabs.get(chromeId)).groupId;
        }),
    );
  }

  /**
   * Puts the tab back as it was before it joined, unless the owner has pinned it or put it into another group. Half of a
   * split view cannot leave alone, so it stays for as long as the other half `belongs`.
   */
  async leave(chromeId: number, groupId: number, belongs: (chromeId: number) => boolean): Promise<void> {
    const attempt = async (): Promise<void> => {
      const tab = await chrome.tabs.get(chromeId);
      const leaving = await withOtherHalf(tab);
      if (leaving.some(({ id = -1 }) => belongs(id))) return;
      const isInside = tab.groupId === groupId && this.isOurs(groupId);
      if (isInside) await chrome.tabs.ungroup(chromeId);
      if (isInside || (tab.groupId === NO_GROUP && !tab.pinned)) await this.places.restore(tab);
      this.places.forget(leaving.map(({ id }) => id));
    };
    await this.#editing.run(() => afterDrag(attempt)).catch(() => this.places.forget([chromeId]));
  }

  /** Ends a group and leaves its tabs open. Chrome then drops its saved copy too, which no API can delete. */
  dissolve(groupId: number): Promise<void> {
    return this.#editing.run(async () => {
      const [first, ...others] = (await chrome.tabs.query({ groupId })).flatMap(({ id }) => id ?? []);
      if (first !== undefined) await chrome.tabs.ungroup([first, ...others]);
    });
  }

  async #join(chromeId: number, intoWindow?: number): Promise<number> {
    const tab = await chrome.tabs.get(chromeId);
    const windowId = intoWindow ?? tab.windowId;
    const [window, existing] = await Promise.all([chrome.windows.get(windowId), chrome.tabGroups.query({})]);
    if (window.type !== 'normal') return NO_GROUP;
    if (!this.isOurs(tab.groupId)) for (const half of await withOtherHalf(tab)) await this.places.note(half);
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
