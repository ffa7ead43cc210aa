// Keeps a tab under "Guard", from an agent's first action there until the owner's own input. The debugger stays for as
// long, and fails each write at once, since Chrome would let a paused one go. Without it, a fence blocks them all.
import type { Effect } from '../../../actions/action.ts';
import { endsGuard, isGuarded } from '../../../authz/guard.ts';
import { originOf } from '../../../authz/origins.ts';
import { isWrite } from '../../../authz/remembering.ts';
import type { GuardLeave } from '../../shared/page-calls/form-hold.ts';
import type { LookUp } from '../../shared/view.ts';
import { sleep } from '../lib/wait.ts';
import type { CdpEvent } from '../platform/cdp.ts';
import type { ChromeTab } from '../platform/chrome-tab.ts';
import type { Interceptor } from '../platform/network.ts';
import type { Guard } from '../state/guards.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import type { TabAccess } from './context.ts';
import { attachDebugger, ensureResponsive } from './debugger.ts';
import type { Frame } from './frame.ts';
import type { FrameAccess } from './frame-access.ts';
import { allFrames, isUnreadable, topFrame } from './frames.ts';
import type { Action } from './guard-cards.ts';
import type { Leave } from './guard-causes.ts';
import { GuardWrites } from './guard-writes.ts';

/** Nothing else can be a write, and pausing each image and script would slow every load. */
const TYPES = ['Document', 'XHR', 'Fetch', 'Ping', 'CSPViolationReport', 'Other'] as const;
/** A page that hangs holds Chrome's answers back. */
const HUNG_MS = 3000;
/** Chrome says a moment later whether it was the owner who ended the debugger. */
const REATTACH_AFTER_MS = 50;

export class TabGuard implements Guard {
  readonly writes: GuardWrites;
  readonly #chromeTab: ChromeTab;
  readonly #stops: (() => void)[];
  /** What goes with the debugger's session. */
  #armed: { ready: Promise<void>; stops: (() => void)[] } | undefined;
  #isFenced = false;
  /** The fence has been up since the latest action began. It tells of nothing that it blocks. */
  wasFenced = false;
  #listening: AbortController | undefined;
  /** Only then can the owner give it input. */
  #isInFront = false;
  #flushing: Promise<unknown> | undefined;

  constructor(
    private readonly state: State,
    private readonly chromeId: number,
    public origin: string,
  ) {
    const { browser, tabs, policy, guards, inputGiven } = state;
    this.#chromeTab = browser.tab(chromeId);
    const { signals, events, detached } = this.#chromeTab.debugger;
    this.writes = new GuardWrites(state, this, tabs.secrets.of(chromeId), () => signals.flush());
    this.#stops = [
      signals.ownerInput.on(() => this.end()),
      signals.earlierTimer.on((timed) => this.writes.causes.onEarlierTimer(timed)),
      signals.channelsChanged.on(() => guards.changed.emit()),
      events.on((event) => this.#onEvent(event)),
      detached.on(() => void this.#onDetached()),
      inputGiven.on(({ tab }) => tabs.get(tab)?.chromeId === chromeId && this.writes.onInput()),
      tabs.released.on((tab) => tab.chromeId === chromeId && void this.#leaveFenced()),
      policy.changed.on(() => endsGuard(policy.siteAt(this.origin)) && this.end()),
      guards.lookUps.changed.on(() => this.writes.cards.dropMarked()),
    ];
    void guards.set(chromeId, this);
  }

  get channels(): LookUp[] {
    const open = this.#chromeTab.debugger.signals.channels.flatMap(
      (channel) => this.writes.lookUpOf({ ...channel, type: 'Page', body: { text: '', isWhole: true } }) ?? [],
    );
    return open.filter(
      ({ id }, index) => !this.state.guards.lookUps.has(id) && open.findIndex((each) => each.id === id) === index,
    );
  }

  /** The owner's input may go unheard, so their coming to the tab stands in for it. */
  get isFenced(): boolean {
    return this.#isFenced;
  }

  /** Resolves once no write can leave unjudged, by the debugger or failing that by the fence. */
  async arm(): Promise<void> {
    if (!this.#armed) {
      const stops: (() => void)[] = [];
      this.#armed = { stops, ready: this.#attach(stops) };
    }
    const patience = new AbortController();
    const isArmed = await Promise.race([
      this.#armed.ready.then(
        () => true,
        () => false,
      ),
      sleep(HUNG_MS, patience.signal).catch(() => undefined),
    ]);
    patience.abort();
    if (!isArmed) await this.#fence();
  }

  async notePlace(info = this.#chromeTab.info()): Promise<void> {
    this.#isInFront = (await info.catch(() => undefined))?.active === true;
  }

  /** Takes over from a worker that was stopped. */
  async restore(): Promise<void> {
    await this.#fence();
    await (this.state.tabs.byChromeId(this.chromeId) ? this.arm() : this.#chromeTab.debugger.dropLeftSession());
    await this.listenForOwner();
  }

  /** Call before an action's input. */
  async begin(access: TabAccess, action: Action, leave: Leave): Promise<void> {
    this.#listening?.abort();
    // A page answers nothing under a dialog.
    if (access.chromeTab.debugger.dialog) return this.writes.causes.expectDialog(action, leave);
    // Another extension's frame may have ended the session, or left it deaf.
    if (this.#isFenced) await ensureResponsive(access).then(() => this.arm());
    this.wasFenced = this.#isFenced;
    const marked = this.state.guards.lookUps.all
      .filter(({ origin }) => origin === this.origin)
      .map(({ label }) => label);
    const once = this.writes.cards.spendInPage(action.callKey);
    const given: GuardLeave = { all: leave !== 'free', marked, once, isRepeat: this.writes.expect(action, leave) };
    const frames = await allFrames(await topFrame(access));
    await Promise.all(
      frames.map((frame) =>
        frame
          .call('guardPage', given)
          .catch((thrown) => (frame.parent && isUnreadable(thrown) ? undefined : Promise.reject(thrown))),
      ),
    );
  }

  /** Takes in what the pages have held back by themselves. */
  async look(): Promise<void> {
    const held = (await this.#frames()).map((frame) => frame.call('takeHeldWrites').catch(() => []));
    for (const write of (await Promise.all(held)).flat()) this.writes.judge(write);
    await this.writes.settled;
  }

  /** For the time between actions. Each page lets go of what it holds as the owner's input arrives. */
  async listenForOwner(): Promise<void> {
    this.#listening?.abort();
    const listening = new AbortController();
    this.#listening = listening;
    const onInput = (): void => void (this.#isFenced && !listening.signal.aborted && this.end());
    for (const frame of await this.#frames(listening.signal))
      frame.call('awaitOwnerInput').then(onInput, () => undefined);
  }

  /** Guards a tab that this one's page has opened. */
  async extendTo({ chromeId }: HeldTab): Promise<void> {
    const guard = new TabGuard(this.state, chromeId, this.origin);
    guard.writes.causes.inherit(this.writes.causes);
    await guard.arm();
  }

  /** Call before closing the tab, since a page runs on for a moment after Chrome has taken the debugger from it. */
  async unload(): Promise<void> {
    const { signals, events, dialog } = this.#chromeTab.debugger;
    if (!this.#armed || dialog) return;
    const { promise: unloaded, resolve } = Promise.withResolvers<unknown>();
    const stop = events.on(
      ({ method, params }) => method === 'Page.frameNavigated' && !params.frame.parentId && resolve(true),
    );
    signals.blankPage().catch(resolve);
    await Promise.race([unloaded, sleep(HUNG_MS)]);
    stop();
  }

  end(): void {
    const { guards, tabs, browser } = this.state;
    if (guards.of(this.chromeId) !== this) return;
    void guards.set(this.chromeId, undefined);
    const { signals } = this.#chromeTab.debugger;
    for (const stop of this.#stops) stop();
    this.#listening?.abort();
    this.writes.cards.dropAll();
    this.#disarm();
    if (this.#isFenced) void this.#chromeTab.setFence(false);
    void signals.leave();
    void this.#frames()
      .then(async (frames) => {
        await Promise.allSettled(frames.map((frame) => !guards.of(this.chromeId) && frame.call('releaseForms')));
        // The owner gets their file choosers and their password manager back.
        const { active } = await this.#chromeTab.info();
        if (active && tabs.byChromeId(this.chromeId)?.activity !== 'running') browser.releaseDebugger(this.chromeId);
      })
      .catch(() => undefined);
  }

  async #attach(stops: (() => void)[]): Promise<void> {
    const session = this.#chromeTab.debugger;
    const isCurrent = (): boolean => this.#armed?.stops === stops;
    stops.push(session.hold());
    try {
      const info = this.#chromeTab.info();
      const [{ url = '' }] = await Promise.all([info, attachDebugger(this.#access()), this.notePlace(info)]);
      if (!isCurrent()) return;
      const allows: GuardWrites['allows'] = (request) => !isCurrent() || this.writes.allows(request);
      const delays: Interceptor['delays'] = ({ method }) => (isWrite(method) ? this.#hearOwnerFirst() : undefined);
      const intercepting = TYPES.map((type) =>
        session.network.intercept({ type, allows, delays, bypassServiceWorker: true, raisesError: true }),
      );
      for (const each of intercepting) stops.push(() => each.then((end) => end()).catch(() => undefined));
      await Promise.all([...intercepting, session.signals.follow(url.startsWith('http'))]);
      if (!isCurrent() || !this.#isFenced) return;
      this.#isFenced = false;
      await this.#chromeTab.setFence(false);
    } catch (thrown) {
      if (isCurrent()) this.#disarm();
      throw thrown;
    }
  }

  /** A request can overtake the news of the owner's key that made it. */
  #hearOwnerFirst(): Promise<unknown> | undefined {
    const isOwnersTurn = this.#isInFront && this.state.tabs.byChromeId(this.chromeId)?.activity !== 'running';
    if (!isOwnersTurn || this.#isFenced) return undefined;
    this.#flushing = this.#chromeTab.debugger.signals.flush();
    return this.#flushing;
  }

  #disarm(): void {
    for (const stop of this.#armed?.stops ?? []) stop();
    this.#armed = undefined;
  }

  async #fence(): Promise<void> {
    if (this.state.guards.of(this.chromeId) !== this) return;
    this.#isFenced = this.wasFenced = true;
    await this.#chromeTab.setFence(true);
  }

  /** Another extension's frame, or the banner's "Cancel", has ended the session. */
  async #onDetached(): Promise<void> {
    const wasArmed = this.#armed !== undefined && !this.#isFenced;
    this.#disarm();
    await this.#fence();
    await sleep(REATTACH_AFTER_MS);
    const tab = this.state.tabs.byChromeId(this.chromeId);
    if (wasArmed && tab && this.state.guards.of(this.chromeId) === this) await this.arm();
  }

  /** The tab is no longer an agent's, so the debugger leaves. What the agent set off must still not go. */
  async #leaveFenced(): Promise<void> {
    await Promise.all([this.#fence(), this.#flushing?.then(() => sleep(0))]);
    if (this.state.tabs.byChromeId(this.chromeId)) return;
    // While the interceptors stand, no request is left paused.
    await this.#chromeTab.debugger.release();
    await this.listenForOwner();
  }

  #onEvent({ method, params }: CdpEvent): void {
    if (method !== 'Page.frameNavigated' || params.frame.parentId) return;
    this.writes.causes.onNewDocument();
    if (endsGuard(this.state.policy.siteAt(originOf(params.frame.url)))) this.end();
  }

  #access(signal = AbortSignal.timeout(HUNG_MS)): FrameAccess {
    return { chromeTab: this.#chromeTab, signal, site: this.state.policy.siteAt };
  }

  #frames(signal?: AbortSignal): Promise<Frame[]> {
    return topFrame(this.#access(signal))
      .then(allFrames)
      .catch(() => []);
  }
}

export function guardOf({ guards }: State, chromeId: number): TabGuard | undefined {
  const guard = guards.of(chromeId);
  return guard instanceof TabGuard ? guard : undefined;
}

/** The tab's guard, armed. It gets one if it is about to act on a guarded `origin`. */
export async function armedGuard(
  state: State,
  { chromeId, forms }: HeldTab,
  origin: string,
): Promise<TabGuard | undefined> {
  const isWanted = isGuarded(state.policy.siteAt(origin));
  const guard = guardOf(state, chromeId) ?? (isWanted ? new TabGuard(state, chromeId, origin) : undefined);
  if (!guard) return undefined;
  const isMoved = isWanted && guard.origin !== origin;
  if (isMoved) guard.origin = origin;
  await Promise.all([guard.arm(), isMoved && state.guards.set(chromeId, guard)]);
  await forms.hold?.end();
  return guard;
}

/** Call in an operation's turn. A change names its own action, once it has consent. */
export async function guardOperation(
  state: State,
  access: TabAccess,
  { effect, destination, loads, deed = '' }: { effect: Effect; destination?: string; loads?: boolean; deed?: string },
): Promise<void> {
  const { agent, tab } = access;
  const guard = effect === 'observe' ? undefined : await armedGuard(state, tab, destination ?? tab.origin);
  if (loads) guard?.writes.causes.expectLoad();
  else if (effect !== 'change') {
    const action = { callKey: `${agent} ${deed}`, agent, tab: tab.id, origin: tab.origin, summary: deed, values: [] };
    await guard?.begin(access, action, effect === 'send' ? 'sealed' : 'free');
  }
}
