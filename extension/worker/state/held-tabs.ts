// The tabs that agents may use: those that they opened, and those that the owner shared.
import * as z from 'zod';
import { PosternError } from '../../../actions/errors.ts';
import { tabId } from '../../../actions/ids.ts';
import { originOf } from '../../../authz/origins.ts';
import { BoundedMap } from '../lib/bounded-map.ts';
import { Emitter } from '../lib/emitter.ts';
import { Mutex } from '../lib/mutex.ts';
import type { Browser } from '../platform/browser.ts';
import type { Stored } from '../platform/stores.ts';
import { NO_GROUP } from '../platform/tab-groups.ts';
import type { Bridge } from './bridge.ts';
import { RefRegistry } from './ref-registry.ts';
import { type Secrets, TabSecrets } from './secrets.ts';

const heldTabSchema = z.object({
  id: z.string(),
  chromeId: z.number(),
  /** Null for a shared tab that no agent has used yet. */
  owner: z.string().nullable(),
  shared: z.boolean(),
  /** The tab group that it must stay in. It is -1 in a pop-up window, and in a browser that has no groups. */
  groupId: z.number(),
  /** Its group was dissolved for being idle. It joins again before its next use. */
  isParked: z.boolean().optional(),
  /** `draft` opened it, and it closes once its message is sent. */
  isForOneSend: z.boolean().optional(),
  origin: z.string(),
});
type StoredTab = z.infer<typeof heldTabSchema>;

/** What `core/form-hold.ts` keeps for a tab. */
interface TabForms {
  hold?: {
    look(): Promise<boolean>;
    settled(): Promise<void>;
    end(): Promise<void>;
    extendTo(tab: HeldTab): Promise<void>;
  };
  /** What the latest hold rested on. */
  basis?: 'hour' | 'control';
  /** Something was held back, and no reply has said so yet. */
  isUntold?: boolean;
  /** For each call that turned out to submit a form, the form's target. */
  readonly targets: BoundedMap<string, string>;
  /** The latest change was one that the owner allowed on its card. */
  isByOwner?: boolean;
}

/** All but the stored keys is in memory. It goes when the hold ends, but for the secrets, which are the tab's own. */
export interface HeldTab extends StoredTab {
  /** Of its latest operation. Absent if that ended in waiting for the owner. */
  activity?: 'running' | 'done' | 'failed';
  /** What that operation does, in the owner's words. */
  doing?: string;
  /** Its latest send did not go, and it has had no other work since. */
  hasUnsent?: boolean;
  /** The call that opened it waits for the owner, and its repeat goes on here. */
  awaitedDraft?: string;
  /** What the last `download` left in the way of Chrome's own downloads. */
  fileCatch?: { end(): void };
  /** When it was last used, on the `performance.now()` clock. */
  usedAt: number;
  /** Postern itself is moving it into or out of the group, and `groupId` is behind. */
  regrouping?: Promise<void>;
  readonly queue: Mutex;
  readonly secrets: Secrets;
  readonly refs: RefRegistry;
  readonly forms: TabForms;
  /** Where cut outputs go on. `tools/observe/cursors.ts` knows what they are. */
  readonly cursors: BoundedMap<string, object>;
}

const CURSORS_PER_TAB = 8;
const SUBMITS_PER_TAB = 32;

export class HeldTabs {
  readonly changed = new Emitter();
  /** The tab is no longer any agent's: it was closed, given back or taken back. */
  readonly released = new Emitter<HeldTab>();
  readonly activityChanged = new Emitter<HeldTab>();
  /** A held tab has opened another. `adopted` resolves to undefined if that is not the agent's. */
  readonly opened = new Emitter<{ opener: HeldTab; adopted: Promise<HeldTab | undefined> }>();
  readonly secrets: TabSecrets;
  readonly #tabs = new Map<string, HeldTab>();
  readonly #joining = new Set<number>();
  readonly #storedTabs: Stored<StoredTab[]>;
  readonly #storedNumbers: Stored<{ browser: number; serial: number }>;
  #numbers: { browser: number; serial: number } | undefined;

  constructor(
    private readonly browser: Browser,
    private readonly bridge: Bridge,
  ) {
    // Chrome reuses its tab IDs after a restart, so what is held must not outlive the browser.
    this.#storedTabs = browser.stores.session('held-tabs', z.array(heldTabSchema));
    this.#storedNumbers = browser.stores.lasting('tab-numbers', z.object({ browser: z.number(), serial: z.number() }));
    this.secrets = new TabSecrets(browser);
  }

  async load(): Promise<void> {
    const [stored = [], numbers] = await Promise.all([
      this.#storedTabs.load(),
      this.#storedNumbers.load(),
      this.secrets.load(),
    ]);
    this.#numbers = numbers;
    for (const tab of stored) this.#add(tab);
  }

  all(): HeldTab[] {
    return [...this.#tabs.values()];
  }

  get(id: string): HeldTab | undefined {
    return this.#tabs.get(id);
  }

  byChromeId(chromeId: number): HeldTab | undefined {
    return this.all().find((tab) => tab.chromeId === chromeId);
  }

  /** Whether this tab is held, or Postern itself is putting it into its group right now. */
  readonly belongs = (chromeId: number): boolean => this.#joining.has(chromeId) || Boolean(this.byChromeId(chromeId));

  /** Tab IDs hold the number that the bridge gave this browser, so a new number ends every hold. */
  async adoptBrowserNumber(browser: number): Promise<void> {
    if (this.#numbers?.browser === browser) return;
    for (const tab of this.all()) this.release(tab);
    this.#numbers = { browser, serial: this.#numbers?.serial ?? 0 };
    await this.#storedNumbers.save(this.#numbers);
  }

  /** Gives the tab a new ID and puts it into the group of `windowId`, or of its own window. */
  async hold(chromeId: number, holder: Pick<HeldTab, 'owner' | 'shared'>, windowId?: number): Promise<HeldTab> {
    this.#joining.add(chromeId);
    try {
      const [id, groupId] = await Promise.all([this.#nextId(), this.browser.groups.join(chromeId, windowId)]);
      const { url = '' } = await this.browser.tab(chromeId).info();
      const tab = this.byChromeId(chromeId) ?? this.#add({ id, chromeId, ...holder, groupId, origin: originOf(url) });
      this.#save();
      return tab;
    } finally {
      this.#joining.delete(chromeId);
    }
  }

  async share(chromeId: number): Promise<HeldTab> {
    const known = this.byChromeId(chromeId);
    if (known) return known;
    const tab = await this.hold(chromeId, { owner: null, shared: true });
    this.bridge.record({ action: 'share_tab', site: tab.origin, decision: 'allow: owner' });
    return tab;
  }

  /** The tab gets a new ID, so that nothing of the last agent's (refs, seals, queued calls) carries over. */
  async hand(tab: HeldTab, agent: string): Promise<HeldTab> {
    if (tab.owner === agent) return tab;
    this.bridge.record({ action: 'hand_tab', agent, site: tab.origin, decision: 'allow: owner' });
    this.#forget(tab);
    return this.hold(tab.chromeId, { owner: agent, shared: true });
  }

  /** Dissolves the group that these tabs make up. They stay held. */
  park(groupId: number): void {
    const members = this.all().filter((tab) => tab.groupId === groupId);
    const regrouping = this.browser.groups.dissolve(groupId).then(
      () => {
        for (const tab of members) Object.assign(tab, { groupId: NO_GROUP, isParked: true });
        this.#save();
      },
      () => undefined,
    );
    for (const tab of members) tab.regrouping = regrouping;
  }

  /** Resolves once the tab is in its group again. One that the owner has pinned or grouped meanwhile is taken back. */
  unpark(tab: HeldTab): Promise<void> {
    tab.usedAt = performance.now();
    const rejoin = async (): Promise<void> => {
      if (!tab.isParked || !this.#tabs.has(tab.id)) return;
      const { groups } = this.browser;
      const { pinned, groupId } = await this.browser.tab(tab.chromeId).info();
      if (pinned || !(groupId === NO_GROUP || groups.isOurs(groupId))) return this.takeBack(tab);
      Object.assign(tab, { groupId: await groups.join(tab.chromeId), isParked: false });
      if (!this.#tabs.has(tab.id)) return groups.leave(tab.chromeId, tab.groupId, this.belongs);
      this.#save();
      this.activityChanged.emit(tab);
    };
    tab.regrouping = Promise.resolve(tab.regrouping)
      .then(rejoin)
      .catch(() => this.release(tab));
    return tab.regrouping;
  }

  update(tab: HeldTab, change: Partial<Pick<HeldTab, 'owner' | 'origin' | 'chromeId' | 'isForOneSend'>>): void {
    if (Object.entries(change).every(([key, value]) => tab[key as keyof HeldTab] === value)) return;
    Object.assign(tab, change);
    this.#save();
  }

  setActivity(tab: HeldTab, activity: HeldTab['activity']): void {
    Object.assign(tab, { activity, usedAt: performance.now() });
    if (this.#tabs.has(tab.id)) this.activityChanged.emit(tab);
  }

  /** Ends the agent's hold at once. The tab itself stays open, where it was before it joined the group. */
  release(tab: HeldTab): void {
    if (!this.#tabs.has(tab.id)) return;
    this.#forget(tab);
    void this.browser.groups.leave(tab.chromeId, tab.groupId, this.belongs);
  }

  /** A release by the owner's decision, which the journal notes. */
  takeBack(tab: HeldTab): void {
    const { owner, origin: site } = tab;
    this.bridge.record({ action: 'take_back_tab', agent: owner ?? undefined, site, decision: 'deny: owner' });
    this.release(tab);
  }

  #add(stored: StoredTab): HeldTab {
    const refs = new RefRegistry(this.browser.stores, stored.id);
    const cursors = new BoundedMap<string, object>(CURSORS_PER_TAB);
    const forms = { targets: new BoundedMap<string, string>(SUBMITS_PER_TAB) };
    const secrets = this.secrets.of(stored.chromeId);
    const tab = { ...stored, usedAt: performance.now(), forms, queue: new Mutex(), secrets, refs, cursors };
    this.#tabs.set(tab.id, tab);
    return tab;
  }

  #forget(tab: HeldTab): void {
    this.#tabs.delete(tab.id);
    this.released.emit(tab);
    this.browser.releaseDebugger(tab.chromeId);
    tab.refs.forget();
    this.#save();
  }

  #save(): void {
    this.changed.emit();
    void this.#storedTabs.save(this.all().map((tab) => heldTabSchema.parse(tab)));
  }

  async #nextId(): Promise<string> {
    if (!this.#numbers) throw new PosternError('browser_disconnected', 'Pair this browser first.');
    const numbers = { ...this.#numbers, serial: this.#numbers.serial + 1 };
    this.#numbers = numbers;
    await this.#storedNumbers.save(numbers);
    return tabId(numbers.browser, numbers.serial);
  }
}
