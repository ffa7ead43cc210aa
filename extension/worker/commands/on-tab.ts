import type { Effect } from '../../../actions/action.ts';
import { failureOf, PosternError } from '../../../actions/errors.ts';
import type { LoadedFile } from '../../../actions/files.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { AccessRequest } from '../../../authz/decide.ts';
import { Authority, permit } from '../consent/authority.ts';
import { policyChanged, siteAt } from '../consent/policy.ts';
import type { TabContext } from '../context.ts';
import { type Connection, currentConnection } from '../link/link.ts';
import { rouse } from '../loading/rouse.ts';
import { showActivity } from '../tabs/activity.ts';
import { type HeldTab, tabReleased } from '../tabs/held.ts';
import { tabOpened } from '../tabs/offspring.ts';
import { inTurn } from './queue.ts';
import { claimTab, lookAt, tabNotFound, wentDark } from './tab-access.ts';

/** After an abort, how long the work has to say how far it got. It can start no more input. */
const LAST_WORD_MS = 1000;

export interface Caller {
  agent: string;
  withinMs: number;
  signal: AbortSignal;
}

export interface TabWork {
  tab: string;
  agent: string;
  effect: Effect;
  withinMs: number;
  /** The caller's cancellation. */
  signal?: AbortSignal;
  files?: readonly LoadedFile[];
  /** The origin that the tab is being sent to, which is judged in place of where it is. */
  destination?: string;
  throughHistory?: boolean;
  /** It replaces the tab's page. */
  loads?: boolean;
  /** Tells this call from others, so that repeating it picks up the owner's answer. */
  callKey?: () => string;
}

class Run {
  readonly context: TabContext;
  readonly #work: TabWork;
  readonly #held: HeldTab;
  readonly #connection: Connection;
  readonly #authority: Authority;
  readonly #abort = new AbortController();
  readonly #cleanUps: (() => void)[] = [];
  readonly #opened: Promise<string | undefined>[] = [];
  #inputStarted = false;

  constructor(work: TabWork, held: HeldTab, connection: Connection) {
    const { agent, files = [], callKey = () => crypto.randomUUID() } = work;
    this.#work = work;
    this.#held = held;
    this.#connection = connection;
    this.#authority = new Authority(callKey);
    this.context = {
      tab: { id: held.id, chromeId: held.chromeId },
      agent,
      epoch: connection.epoch,
      deadline: Date.now() + Math.min(work.withinMs, LIMITS.callMs),
      signal: this.#abort.signal,
      files,
      site: siteAt,
      authorize: (describe) => this.#authority.authorize(this.context, describe),
      beforeInput: () => this.#beforeInput(),
      openedTabs: async () => (await Promise.all(this.#opened)).filter((id) => id !== undefined),
    };
    this.#watchForRevocation();
  }

  #expire(): void {
    this.#abort.abort(new PosternError('timeout', 'The call ran out of time.'));
  }

  /** An activated send goes on watching for its acknowledgement: the outcome is wanted whatever was withdrawn. */
  #withdraw(reason: unknown): void {
    if (this.#work.effect !== 'send' || !this.#inputStarted) this.#abort.abort(reason);
  }

  #withdrawOn(signal: AbortSignal | undefined, reason: () => PosternError): void {
    const withdraw = (): void => this.#withdraw(reason());
    if (signal?.aborted) withdraw();
    signal?.addEventListener('abort', withdraw);
    this.#cleanUps.push(() => signal?.removeEventListener('abort', withdraw));
  }

  #watchForRevocation(): void {
    const timer = setTimeout(() => this.#expire(), this.context.deadline - Date.now());
    this.#withdrawOn(
      this.#connection.closed,
      () => new PosternError('browser_disconnected', 'The link to the bridge was lost.'),
    );
    this.#withdrawOn(this.#work.signal, () => new PosternError('timeout', 'The call was cancelled.'));
    this.#cleanUps.push(
      () => clearTimeout(timer),
      tabReleased.on(({ id }) => id === this.#held.id && this.#abort.abort(tabNotFound(id))),
      policyChanged.on(() => {
        try {
          this.#permit();
        } catch (refusal) {
          this.#withdraw(refusal);
        }
      }),
    );
  }

  get #request(): AccessRequest {
    const { effect, agent, destination, throughHistory } = this.#work;
    return { effect, agent, origin: destination ?? this.#held.origin, throughHistory };
  }

  #permit(): void {
    try {
      permit(this.#request);
    } catch (refusal) {
      const dark = !this.#work.destination && refusal instanceof PosternError && refusal.code === 'site_not_allowed';
      throw dark ? wentDark(this.#held.id, this.#held.origin) : refusal;
    }
  }

  #beforeInput(): void {
    // A timer can be late, so the clock is read too.
    if (Date.now() >= this.context.deadline) this.#expire();
    this.#abort.signal.throwIfAborted();
    if (this.#connection.closed.aborted)
      throw new PosternError('browser_disconnected', 'The link to the bridge was lost.');
    this.#authority.confirm(this.#request);
    this.#inputStarted = true;
  }

  /** Loading needs no living page; anything else does. */
  async #rouse(tab: chrome.tabs.Tab): Promise<void> {
    if (!this.#work.loads) await rouse(this.context, tab);
  }

  #givenUp(): Promise<never> {
    const { signal } = this.#abort;
    return new Promise((_resolve, reject) => {
      signal.addEventListener('abort', () => setTimeout(reject, LAST_WORD_MS, signal.reason), { once: true });
    });
  }

  /** Once input has gone out, no error may suggest that nothing happened. */
  #explain(thrown: unknown): PosternError {
    const failure = failureOf(thrown, this.#inputStarted ? 'outcome_unknown' : 'not_reachable');
    const cutShort = failure.error === 'timeout' || thrown === this.#abort.signal.reason;
    // Loading or scrolling again is harmless, so those keep their own error.
    if (!this.#inputStarted || !cutShort || this.#work.effect === 'move') return PosternError.from(failure);
    const { message, details, page } = failure;
    return new PosternError('outcome_unknown', `Input was dispatched, but its effect was not seen. ${message}`, {
      details,
      page,
    });
  }

  async perform<Result>(act: (context: TabContext) => Promise<Result>): Promise<Result> {
    const { id } = this.#held;
    const { signal } = this.#abort;
    try {
      return await inTurn(id, signal, async () => {
        const tab = await lookAt(this.#held);
        signal.throwIfAborted();
        this.#permit();
        showActivity(id, 'running');
        this.#cleanUps.push(tabOpened.on(({ opener, adopted }) => opener === id && this.#opened.push(adopted)));
        const result = await Promise.race([this.#rouse(tab).then(() => act(this.context)), this.#givenUp()]).catch(
          (thrown: unknown) => {
            showActivity(id, 'failed');
            throw thrown;
          },
        );
        showActivity(id, 'done');
        return result;
      });
    } catch (thrown) {
      throw this.#explain(thrown);
    } finally {
      for (const cleanUp of this.#cleanUps) cleanUp();
    }
  }
}

/** Runs work on an agent's tab in its turn, if the owner still allows it then. Throws only `PosternError`s. */
export async function onTab<Result>(work: TabWork, act: (context: TabContext) => Promise<Result>): Promise<Result> {
  const connection = currentConnection();
  if (!connection) throw new PosternError('browser_disconnected', 'This browser is not connected to the bridge.');
  return new Run(work, claimTab(work.tab, work.agent), connection).perform(act);
}
