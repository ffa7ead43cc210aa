import { PosternError } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import { type CopilotUpdate, type copilotFromBrowser, copilotName } from '../../actions/wire/copilot.ts';
import type { Handlers } from '../../actions/wire/method.ts';
import type { ConversationStore } from '../../receipts/sharing-conversations.ts';
import type { Browser, Services } from '../services.ts';
import { stateFolder } from '../state-folder.ts';
import { programOf, readAgentCommand } from './agent-command.ts';
import type { Binding } from './binding.ts';
import { Conversation } from './conversation.ts';

const NO_AGENT = 'No agent is set up. Run `postern copilot use -- COMMAND` first.';

function ended(): PosternError {
  return new PosternError('denied', 'This copilot conversation has ended.', { next: 'Start a new one.' });
}

/** Every open conversation, and the requests that browsers make about them. */
export class Copilots {
  readonly #live = new Map<string, Conversation>();
  #isDraining = false;

  constructor(
    private readonly services: Services,
    private readonly store: ConversationStore,
  ) {}

  bind(token: string): Binding {
    const binding = [...this.#live.values()].find((each) => each.binding?.isShownBy(token))?.binding;
    if (!binding) throw ended();
    binding.takeUp();
    return binding;
  }

  handlersFor(browser: Browser): Handlers<typeof copilotFromBrowser> {
    const find = (id: string): Conversation | undefined => this.#find(browser.id, id);
    const started = new Set<string>();
    browser.closed.addEventListener('abort', () => {
      for (const id of started) void this.#live.get(id)?.stop('Stopped, because the link to the bridge was lost.');
    });
    return {
      copilotResume: ({ conversations }) => this.archiveAll(browser.id, conversations),
      copilotOpen: ({ conversation: id }) => {
        const command = readAgentCommand(stateFolder());
        const program = command && programOf(command);
        const known = find(id);
        if (known) known.open(program);
        else this.#publish(browser.id, { conversation: id, running: false, entries: [], opening: { program } });
      },
      copilotPrompt: ({ conversation: id, tab, text }) => {
        const command = readAgentCommand(stateFolder());
        if (!command) throw new PosternError('invalid_request', NO_AGENT);
        if (this.#isDraining || browser.closed.aborted) throw new PosternError('denied', 'The bridge is stopping.');
        const conversation = find(id) ?? this.#begin(browser, id);
        if (!conversation.binding) this.#makeRoom();
        conversation.prompt(command, tab, text);
        started.add(id);
      },
      copilotAnswer: ({ conversation, position, option }) => find(conversation)?.permissions.answer(position, option),
      copilotStop: ({ conversation }) => void find(conversation)?.stop('Stopped.'),
      copilotClose: ({ conversation }) => find(conversation) && this.#archive(conversation),
    };
  }

  /** Archives a browser's conversations but for `kept`, and resolves once none of them has a run. */
  async archiveAll(browser: number, kept: string[] = []): Promise<void> {
    const settle = (id: string): Promise<void> | undefined =>
      kept.includes(id) ? this.#live.get(id)?.stop('Stopped, because the browser reconnected.') : this.#archive(id);
    await Promise.all(this.store.openIn(browser).map(settle));
  }

  async drain(): Promise<void> {
    this.#isDraining = true;
    await Promise.all([...this.#live.values()].map((each) => each.rest('Stopped, because the bridge stopped.')));
  }

  /** Returns undefined before the first message. Throws for one that is archived or is another browser's. */
  #find(browser: number, id: string): Conversation | undefined {
    const stored = this.store.find(id);
    if (!stored) return undefined;
    if (stored.browser !== browser || stored.archived_at !== null) throw ended();
    return this.#live.get(id) ?? this.#load(browser, id);
  }

  #begin(browser: Browser, id: string): Conversation {
    this.store.begin(id, browser.id, Date.now());
    this.services.journal({ browser: browser.name, agent: copilotName(id), action: 'start_copilot', outcome: 'ok' });
    return this.#load(browser.id, id);
  }

  #load(browser: number, id: string): Conversation {
    const publish = (update: CopilotUpdate): void => this.#publish(browser, update);
    const conversation = new Conversation({ id, store: this.store, stateFolder: stateFolder(), publish });
    this.#live.set(id, conversation);
    return conversation;
  }

  #publish(browser: number, update: CopilotUpdate): void {
    const connected = this.services.browsers().find(({ id }) => id === browser);
    connected?.remote.notify('copilotUpdate', update);
  }

  async #archive(id: string): Promise<void> {
    const resting = this.#live.get(id)?.rest('Stopped, because the conversation was closed.');
    this.store.archive(id, Date.now());
    await resting;
    this.#live.delete(id);
  }

  #makeRoom(): void {
    const awake = [...this.#live.values()].filter((each) => each.binding || each.isRunning);
    if (awake.length < LIMITS.copilotAgents) return;
    const [idle] = awake.filter((each) => !each.isRunning).sort((a, b) => a.usedAt - b.usedAt);
    if (!idle) throw new PosternError('too_large', `${awake.length} copilots are working already. Stop one first.`);
    void idle.rest('Stopped.');
  }
}
