// Runs one operation on a tab: in its turn, within its deadline, and only while the owner still allows it.

import type { Effect } from '../../../actions/action.ts';
import type { Call } from '../../../actions/catalog.ts';
import { failureOf, PosternError } from '../../../actions/errors.ts';
import type { LoadedFile } from '../../../actions/files.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { AccessRequest } from '../../../authz/decide.ts';
import { originNotAllowed, tabNotFound } from '../../../authz/tabs.ts';
import type { Connection } from '../state/bridge.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import { Consent, keyOf } from './consent.ts';
import type { Change, TabAccess, TabContext } from './context.ts';
import { Input } from './input.ts';
import { noteOtherSoftware, profileOf } from './site-profile.ts';
import { claimTab, refreshTab, unfreeze } from './tab-access.ts';
import { guardOperation } from './tab-guard.ts';

/** After an abort, how long the work has to say how far it got. It can start no more input. */
const GRACE_MS = 1000;

export interface Caller {
  agent: string;
  withinMs: number;
  /** The caller's cancellation. */
  signal?: AbortSignal;
  /** The journal's name for the call. */
  grant?: string;
  /** What it does, in the owner's words. */
  deed?: string;
}

export interface TabWork extends Caller {
  tab: string;
  effect: Effect;
  files?: readonly LoadedFile[];
  /** The origin that the tab is being sent to, which is judged in place of where it is. */
  destination?: string;
  throughHistory?: boolean;
  /** It replaces the tab's page, so it needs no living one. */
  loads?: boolean;
  call?: Call;
}

function linkLost(): PosternError {
  return new PosternError('browser_disconnected', 'The link to the bridge was lost.');
}

class Operation {
  readonly #abort = new AbortController();
  readonly #cleanUps: (() => void)[] = [];
  readonly #opened: Promise<HeldTab | undefined>[] = [];
  readonly #context: TabContext;

  constructor(
    private readonly state: State,
    private readonly work: TabWork,
    connection: Connection,
  ) {
    const { browser, policy, bridge, tabs } = state;
    const { agent, files = [] } = work;
    const tab = claimTab(state, work.tab, agent);
    const withinMs = Math.min(work.withinMs, LIMITS.callMs);
    const wallDeadline = Date.now() + withinMs;
    const access: TabAccess = {
      tab,
      chromeTab: browser.tab(tab.chromeId),
      agent,
      epoch: connection.epoch,
      deadline: performance.now() + withinMs,
      signal: this.#abort.signal,
      site: policy.siteAt,
      profileOf: (frame) => profileOf(state, frame),
    };
    const consent = new Consent(state, () => this.#request);
    const checkAuthority = (frameOrigin?: string): void => {
      // A timer can be late, so the clocks are read too. Only the wall clock counts the time that the computer slept.
      if (performance.now() >= access.deadline || Date.now() >= wallDeadline) this.#expire();
      access.signal.throwIfAborted();
      if (connection.closed.aborted) throw linkLost();
      consent.confirm(frameOrigin);
    };
    const input = new Input(access, checkAuthority, ({ origin = tab.origin, url }) =>
      state.inputGiven.emit({ tab: tab.id, effect: work.effect, origin, url }),
    );
    this.#context = {
      ...access,
      input,
      files,
      bridgeOrigins: bridge.origins,
      authorize: (describe, call = work.call) =>
        consent.authorize(access, keyOf(access, call), () => describe().then(this.#noteChange)),
      wouldAsk: (change) => consent.wouldAsk(access, change),
      onPolicyChange: (listener) => policy.changed.on(listener),
      noteOtherSoftware: (address) => noteOtherSoftware(state, address),
      openedTabs: async () =>
        (await Promise.all(this.#opened)).flatMap((each) =>
          each ? { id: each.id, chromeTab: browser.tab(each.chromeId) } : [],
        ),
    };

    const timer = setTimeout(() => this.#expire(), withinMs);
    this.#withdrawOn(connection.closed, linkLost);
    this.#withdrawOn(work.signal, () => new PosternError('timeout', 'The call was cancelled.'));
    this.#cleanUps.push(
      () => clearTimeout(timer),
      tabs.released.on((released) => released === tab && this.#abort.abort(tabNotFound(tab.id))),
      policy.changed.on(() => {
        try {
          this.#permit();
        } catch (refusal) {
          this.#withdraw(refusal);
        }
      }),
    );
  }

  async run<Result>(act: (context: TabContext) => Promise<Result>): Promise<Result> {
    const { tab, signal } = this.#context;
    try {
      if (tab.queue.waiting >= LIMITS.queuedPerTab) {
        const next = 'Let the earlier calls finish first.';
        throw new PosternError('too_large', 'Too many calls are waiting on this tab.', { next });
      }
      return await tab.queue.run(() => this.#inTurn(act), signal);
    } catch (thrown) {
      throw this.#explain(thrown);
    } finally {
      for (const cleanUp of this.#cleanUps) cleanUp();
    }
  }

  async #inTurn<Result>(act: (context: TabContext) => Promise<Result>): Promise<Result> {
    const { tabs } = this.state;
    const context = this.#context;
    const { tab, signal } = context;
    const info = await refreshTab(this.state, tab);
    signal.throwIfAborted();
    this.#permit();
    tab.doing = this.work.deed;
    tabs.setActivity(tab, 'running');
    this.#cleanUps.push(tabs.opened.on(({ opener, adopted }) => opener === tab && this.#opened.push(adopted)));
    const givenUp = new Promise<never>((_resolve, reject) => {
      signal.addEventListener('abort', () => setTimeout(reject, GRACE_MS, signal.reason), { once: true });
    });
    try {
      const living = this.work.loads ? Promise.resolve() : unfreeze(context, info);
      const guarded = living.then(() => guardOperation(this.state, context, this.work));
      const result = await Promise.race([guarded.then(() => act(context)), givenUp]);
      tabs.setActivity(tab, 'done');
      return result;
    } catch (thrown) {
      tabs.setActivity(tab, (thrown as PosternError).code === 'approval_pending' ? undefined : 'failed');
      throw thrown;
    }
  }

  readonly #noteChange = (change: Change): Change => {
    this.#context.tab.doing = change.summary;
    if (this.work.grant) this.state.deeds.note(this.work.grant, change.summary);
    return change;
  };

  get #request(): AccessRequest {
    const { effect, agent, destination, throughHistory } = this.work;
    return { effect, agent, origin: destination ?? this.#context.tab.origin, throughHistory };
  }

  #permit(): void {
    const { tab } = this.#context;
    try {
      this.state.policy.permit(this.#request);
    } catch (refusal) {
      const hasStrayed = !this.work.destination && (refusal as PosternError).code === 'site_not_allowed';
      throw hasStrayed ? originNotAllowed(tab.id, tab.origin) : refusal;
    }
  }

  #expire(): void {
    this.#abort.abort(new PosternError('timeout', 'The call ran out of time.'));
  }

  /** An activated send goes on watching for its acknowledgement: the outcome is wanted whatever was withdrawn. */
  #withdraw(reason: unknown): void {
    if (this.work.effect !== 'send' || !this.#context.input.hasStarted) this.#abort.abort(reason);
  }

  #withdrawOn(signal: AbortSignal | undefined, reason: () => PosternError): void {
    const withdraw = (): void => this.#withdraw(reason());
    if (signal?.aborted) withdraw();
    signal?.addEventListener('abort', withdraw);
    this.#cleanUps.push(() => signal?.removeEventListener('abort', withdraw));
  }

  /** Once input has gone out, no error may suggest that nothing happened. */
  #explain(thrown: unknown): PosternError {
    const { hasStarted } = this.#context.input;
    const failure = failureOf(thrown, hasStarted ? 'outcome_unknown' : 'not_reachable');
    const isCutShort = failure.error === 'timeout' || thrown === this.#abort.signal.reason;
    // Loading or scrolling again is harmless, so those keep their own error.
    if (!hasStarted || !isCutShort || this.work.effect === 'move') return PosternError.from(failure);
    const { message, details, page } = failure;
    const doubt = `Input was dispatched, but its effect was not seen. ${message}`;
    return new PosternError('outcome_unknown', doubt, { details, page });
  }
}

/** Throws only `PosternError`s. */
export async function runOnTab<Result>(
  state: State,
  work: TabWork,
  act: (context: TabContext) => Promise<Result>,
): Promise<Result> {
  const { connection } = state.bridge;
  if (!connection) throw new PosternError('browser_disconnected', 'This browser is not connected to the bridge.');
  return new Operation(state, work, connection).run(act);
}
