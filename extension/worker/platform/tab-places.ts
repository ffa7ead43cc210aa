// Where the owner had a tab. Grouping unpins it and takes it out of its group, which ends if that was its last tab.
import * as z from 'zod';
import type { Stored, Stores } from './stores.ts';

export const NO_GROUP = -1;

const placeSchema = z.object({
  chromeId: z.number(),
  windowId: z.number(),
  /** The tabs that came before it, among the pinned ones or in its group. */
  follows: z.array(z.number()),
  /** Absent for a tab that was pinned. */
  group: z.object({ id: z.number(), title: z.string().optional(), color: z.string() }).optional(),
});
type Place = z.infer<typeof placeSchema>;

export class TabPlaces {
  readonly #stored: Stored<Place[]>;
  #places: Place[] = [];

  constructor(stores: Stores) {
    this.#stored = stores.session('tab-places', z.array(placeSchema));
  }

  async load(): Promise<void> {
    this.#places = (await this.#stored.load()) ?? [];
  }

  async note({ id: chromeId, windowId, index, pinned, groupId }: chrome.tabs.Tab): Promise<void> {
    if (chromeId === undefined || (!pinned && groupId === NO_GROUP)) return;
    const group = pinned ? undefined : await chrome.tabGroups.get(groupId);
    const others = this.#places.filter((place) => place.chromeId !== chromeId);
    const away = others.filter((place) => place.group?.id === group?.id && !place.follows.includes(chromeId));
    const here = (await chrome.tabs.query({ windowId, pinned, groupId })).filter((peer) => peer.index < index);
    const follows = [...away.map((place) => place.chromeId), ...here.map(({ id }) => id)];
    this.#save([...others, placeSchema.parse({ chromeId, windowId, follows, group })]);
  }

  /** A tab that the owner has since taken to another window gets only its pin back. */
  async restore({ id, windowId }: chrome.tabs.Tab): Promise<void> {
    const place = this.#places.find(({ chromeId }) => chromeId === id);
    if (!place) return;
    const { chromeId, follows, group } = place;
    if (!group) await chrome.tabs.update(chromeId, { pinned: true });
    if (windowId !== place.windowId) return;
    const groupId = group ? await this.#rejoin(group, chromeId, windowId) : NO_GROUP;
    const peers = await chrome.tabs.query({ windowId, pinned: !group, groupId });
    const spot = peers[peers.filter(({ id = -1 }) => follows.includes(id)).length];
    if (spot) await chrome.tabs.move(chromeId, { index: spot.index });
  }

  /** Chrome may give a tab a new ID when it discards it. */
  replace(removed: number, chromeId: number): void {
    this.#save(this.#places.map((place) => (place.chromeId === removed ? { ...place, chromeId } : place)));
  }

  forget(chromeIds: (number | undefined)[]): void {
    const kept = this.#places.filter(({ chromeId }) => !chromeIds.includes(chromeId));
    if (kept.length < this.#places.length) this.#save(kept);
  }

  /** A group that has ended is made again, and its other shared tabs then return to the new one. */
  async #rejoin(group: NonNullable<Place['group']>, chromeId: number, windowId: number): Promise<number> {
    const isThere = (await chrome.tabGroups.query({})).some(({ id }) => id === group.id);
    if (isThere) return chrome.tabs.group({ tabIds: chromeId, groupId: group.id });
    const id = await chrome.tabs.group({ tabIds: chromeId, createProperties: { windowId } });
    await chrome.tabGroups.update(id, { title: group.title, color: group.color as chrome.tabGroups.Color });
    this.#save(
      this.#places.map((place) => (place.group?.id === group.id ? { ...place, group: { ...group, id } } : place)),
    );
    return id;
  }

  #save(places: Place[]): void {
    this.#places = places;
    void this.#stored.save(places);
  }
}
