// The tab copilot: one conversation for each tab, relayed between its side panel and the bridge.
import * as z from 'zod';
import { messageOf } from '../../../actions/errors.ts';
import { type CopilotUpdate, copilotName } from '../../../actions/wire/copilot.ts';
import { abandon } from '../../../authz/send.ts';
import { isFromPage } from '../../../authz/ui.ts';
import { PANEL_PORT, type PanelNews, tabOfPanel, unsentKey } from '../../shared/ui-protocol.ts';
import type { Stored } from '../platform/stores.ts';
import type { Connection } from '../state/bridge.ts';
import type { State } from '../state/state.ts';
import { bridgeForOwner, whyAway } from './owner-bridge.ts';

function noticeFor(chromeId: number): string {
  return `copilot ${chromeId}`;
}

export class Copilot {
  readonly #stored: Stored<[number, string][]>;
  readonly #conversations = new Map<number, string>();
  /** Each open panel, with the tab that its address names. */
  readonly #panels = new Map<chrome.runtime.Port, number>();
  /** Set once the bridge has ended every run from before this connection. No panel works without it. */
  #resumed: Connection | undefined;
  /** The conversations whose run goes on, with the positions of their agent's open questions. */
  readonly #runs = new Map<string, { questions: Set<number>; isStopped?: boolean }>();
  readonly ready: Promise<unknown>;

  constructor(private readonly state: State) {
    const { browser, bridge, tabs, policy } = state;
    // Chrome reuses its tab IDs after a restart, so a conversation must not outlive the browser.
    this.#stored = browser.stores.session('conversations', z.array(z.tuple([z.number(), z.string()])));
    this.ready = Promise.all([this.#stored.load(), state.ready]).then(([stored = []]) => {
      for (const [chromeId, conversation] of stored) this.#conversations.set(chromeId, conversation);
    });
    chrome.runtime.onConnect.addListener((port) => port.name === PANEL_PORT && this.#onPanel(port));
    chrome.tabs.onRemoved.addListener(async (chromeId) => {
      await this.ready;
      if (this.#conversations.has(chromeId)) void chrome.storage.session.remove(unsentKey(chromeId));
      this.close(chromeId);
    });
    chrome.tabs.onReplaced.addListener(async (added, removed) => {
      await this.ready;
      this.#keep(added, this.#conversations.get(removed));
      this.#keep(removed, undefined);
    });
    // A failure means that the link has gone, and the next connection resumes again.
    bridge.connected.on((connection) => void this.#resume(connection).catch(() => {}));
    tabs.released.on(({ chromeId }) => this.stop(chromeId));
    policy.changed.on(() => {
      if (!policy.isEnabled) for (const chromeId of this.#conversations.keys()) this.stop(chromeId);
    });
  }

  show(update: CopilotUpdate): void {
    for (const [port, tab] of this.#panels)
      if (this.#conversations.get(tab) === update.conversation) port.postMessage({ update });
    const { conversation, running, entries } = update;
    const run = this.#runs.get(conversation) ?? (running ? { questions: new Set<number>() } : undefined);
    if (!run) return;
    for (const { position, entry } of entries) {
      if (entry.kind === 'permission' && entry.chosen === undefined) run.questions.add(position);
      else run.questions.delete(position);
    }
    if (running) this.#runs.set(conversation, run);
    else this.#runs.delete(conversation);
    // A call that was on its way at the Stop may have asked since.
    if (run.isStopped) this.#dropRequests(conversation);
    const [chromeId] = [...this.#conversations].find(([, each]) => each === conversation) ?? [];
    if (chromeId !== undefined) this.#tellIfClosed(chromeId, !running && !run.isStopped);
  }

  async refresh(chromeId: number): Promise<void> {
    if (!this.#resumed) return this.#tellAway(chromeId, whyAway(this.state));
    await this.#resumed.remote
      .request('copilotOpen', { conversation: this.#conversationFor(chromeId) })
      .catch((error) => this.#tellAway(chromeId, this.#resumed ? messageOf(error) : whyAway(this.state)));
  }

  /** Writing to the copilot is what gives it the tab. Opening the panel gives it nothing. */
  async prompt(chromeId: number, text: string): Promise<void> {
    const { tabs } = this.state;
    const bridge = bridgeForOwner(this.state);
    if (bridge !== this.#resumed?.remote) throw new Error(whyAway(this.state));
    const conversation = this.#conversationFor(chromeId);
    const { id: tab } = await tabs.hand(await tabs.share(chromeId), copilotName(conversation));
    await bridge.request('copilotPrompt', { conversation, tab, text });
  }

  answer(chromeId: number, position: number, option: number): Promise<void> {
    return bridgeForOwner(this.state).request('copilotAnswer', {
      conversation: this.#conversationFor(chromeId),
      position,
      option,
    });
  }

  stop(chromeId: number): void {
    const conversation = this.#conversations.get(chromeId);
    if (conversation) this.#resumed?.remote.notify('copilotStop', { conversation });
  }

  /** The owner's Stop, which also withdraws what the copilot has asked of them. */
  interrupt(chromeId: number): void {
    const conversation = this.#conversations.get(chromeId);
    if (!conversation) return;
    const run = this.#runs.get(conversation);
    if (run) run.isStopped = true;
    this.stop(chromeId);
    this.#dropRequests(conversation);
  }

  /** A bridge that is away learns of this from the next `copilotResume`. */
  close(chromeId: number): void {
    const conversation = this.#conversations.get(chromeId);
    if (!conversation) return;
    this.#keep(chromeId, undefined);
    this.#runs.delete(conversation);
    this.#dropRequests(conversation);
    this.state.notices.drop(noticeFor(chromeId));
    this.#resumed?.remote.notify('copilotClose', { conversation });
    const tab = this.state.tabs.byChromeId(chromeId);
    if (tab?.owner === copilotName(conversation)) this.state.tabs.release(tab);
  }

  #dropRequests(conversation: string): void {
    const { requests, siteRequests, ledger } = this.state;
    const agent = copilotName(conversation);
    requests.dropAll((card) => card.agent === agent);
    siteRequests.dropAgent(agent);
    void ledger.update((draft, now) => abandon(draft, (send) => send.agent === agent, 'withdrawn', now));
  }

  /** With its panel closed, nothing else would show that the copilot has a question, or has finished. */
  #tellIfClosed(chromeId: number, hasFinished = false): void {
    const { notices } = this.state;
    const id = noticeFor(chromeId);
    const isOpen = [...this.#panels.values()].includes(chromeId);
    const isQuestion = Boolean(this.#runs.get(this.#conversations.get(chromeId) ?? '')?.questions.size);
    if (isOpen || !(isQuestion || hasFinished)) notices.drop(id);
    else if (hasFinished || !notices.find(id))
      notices.raise({ kind: 'copilot', id, at: Date.now(), chromeId, isQuestion });
  }

  /** The tab's conversation, begun if it has none. */
  #conversationFor(chromeId: number): string {
    const conversation = this.#conversations.get(chromeId) ?? crypto.randomUUID();
    this.#keep(chromeId, conversation);
    return conversation;
  }

  #keep(chromeId: number, conversation: string | undefined): void {
    if (conversation) this.#conversations.set(chromeId, conversation);
    else this.#conversations.delete(chromeId);
    void this.#stored.save([...this.#conversations]);
  }

  #tellAway(chromeId: number, away: string): void {
    for (const [port, tab] of this.#panels) if (tab === chromeId) port.postMessage({ away } satisfies PanelNews);
  }

  async #resume(connection: Connection): Promise<void> {
    const refreshAll = (): void => {
      for (const chromeId of new Set(this.#panels.values())) void this.refresh(chromeId);
    };
    await this.ready;
    await connection.remote.request('copilotResume', { conversations: [...this.#conversations.values()] });
    if (connection.closed.aborted) return;
    this.#resumed = connection;
    connection.closed.addEventListener('abort', () => {
      if (this.#resumed === connection) this.#resumed = undefined;
      refreshAll();
    });
    refreshAll();
  }

  async #onPanel(port: chrome.runtime.Port): Promise<void> {
    const isPanel = isFromPage(port.sender, ['copilot'], chrome.runtime.id);
    const chromeId = isPanel ? tabOfPanel(port.sender?.url ?? '') : Number.NaN;
    if (!Number.isInteger(chromeId)) return port.disconnect();
    this.#panels.set(port, chromeId);
    port.onDisconnect.addListener(() => {
      this.#panels.delete(port);
      this.#tellIfClosed(chromeId);
    });
    await this.ready;
    this.#tellIfClosed(chromeId);
    await this.refresh(chromeId);
  }
}
