import { isDeepStrictEqual } from 'node:util';
import type { StopReason } from '@agentclientprotocol/sdk';
import { messageOf, PosternError } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import { type CopilotUpdate, copilotName } from '../../actions/wire/copilot.ts';
import type { ConversationStore } from '../../receipts/sharing-conversations.ts';
import type { AgentCommand } from './agent-command.ts';
import type { AgentProcess } from './agent-process.ts';
import { Batch } from './batch.ts';
import { Binding } from './binding.ts';
import { Permissions } from './permissions.ts';
import { bounded, Transcript } from './transcript.ts';

/** Codex gives its MCP servers one second, and then answers without their tools. Some agents start none until prompted. */
const TOOLS_START_MS = 3000;
const SHOW_MS = 40;
const SAVE_MS = 1000;

const WITHOUT_TOOLS =
  "The agent has not started Postern's MCP server, so it did not see this tab. Some agents start none in a folder that they do not trust.";

const ENDINGS: Partial<Record<StopReason, string>> = {
  max_tokens: 'The agent reached its limit on length.',
  max_turn_requests: 'The agent reached its limit on steps.',
  refusal: 'The agent declined to go on.',
  cancelled: 'The agent gave up.',
};

interface Surroundings {
  id: string;
  stateFolder: string;
  store: ConversationStore;
  /** Sends to the one browser that the conversation is in, if it is connected. */
  publish(update: CopilotUpdate): void;
}

interface Run {
  /** Its reason is a `PosternError` whose message tells the owner why. */
  control: AbortController;
  ended: Promise<void>;
}

/** One tab's conversation: its transcript, its agent's process, and at most one run at a time. */
export class Conversation {
  readonly permissions: Permissions;
  readonly #transcript: Transcript;
  readonly #unshown = new Batch(SHOW_MS, (positions) => this.#show(positions));
  readonly #unsaved = new Batch(SAVE_MS, (positions) => this.#save(positions));
  #agent?: { process: AgentProcess; binding: Binding };
  #session?: string;
  #run?: Run;
  usedAt = 0;

  constructor(private readonly around: Surroundings) {
    this.#transcript = new Transcript(around.store.entries(around.id), (position) => {
      this.#unshown.add(position);
      this.#unsaved.add(position);
    });
    this.permissions = new Permissions(this.#transcript);
    const stored = around.store.find(around.id);
    this.#session = stored?.session ?? undefined;
    if (stored?.running) this.#finish('notice', 'Stopped, because the bridge went away.');
  }

  get isRunning(): boolean {
    return this.#run !== undefined;
  }

  /** The binding of its agent, while that lives. */
  get binding(): Binding | undefined {
    return this.#agent?.process.isAlive ? this.#agent.binding : undefined;
  }

  open(program: string | undefined): void {
    const { id, publish } = this.around;
    publish({ conversation: id, running: this.isRunning, entries: this.#transcript.placed(), opening: { program } });
  }

  prompt(command: AgentCommand, tab: string, text: string): void {
    if (this.#run) throw new PosternError('invalid_request', 'The agent is still working. Stop it first.');
    const control = new AbortController();
    this.usedAt = Date.now();
    this.#transcript.add({ kind: 'owner', text });
    const ended = this.#converse(command, tab, text, control.signal)
      .then(
        (reason) => ['notice', ENDINGS[reason]] as const,
        (error) => ['error', messageOf(error)] as const,
      )
      .then(([kind, words]) => {
        const stopped = control.signal.aborted && messageOf(control.signal.reason);
        control.abort(new PosternError('denied', 'The run has ended.'));
        this.#run = undefined;
        this.#finish(stopped ? 'notice' : kind, stopped || words);
      });
    this.#run = { control, ended };
    this.#flush();
  }

  /** The agent loses the tab at once, whether or not it obeys. Resolves when the run is over. */
  async stop(why: string): Promise<void> {
    this.#run?.control.abort(new PosternError('denied', why, { next: "Wait for the owner's next message." }));
    await this.#run?.ended;
  }

  /** Stops the run and ends the agent's process. A later message starts another. */
  async rest(why: string): Promise<void> {
    await Promise.all([this.stop(why), this.#agent?.process.end()]);
  }

  async #converse(command: AgentCommand, tab: string, text: string, signal: AbortSignal): Promise<StopReason> {
    const isCurrent = this.binding && isDeepStrictEqual(this.#agent?.process.command, command);
    const { process, binding } = this.#agent && isCurrent ? this.#agent : await this.#start(command, signal);
    signal.throwIfAborted();
    let patience: NodeJS.Timeout | undefined;
    // One that does not wind down is ended, or its old work would go on under the next run's authority.
    const cancel = (): void => {
      process.cancel();
      patience = setTimeout(() => process.end(), LIMITS.copilotStopMs);
    };
    signal.addEventListener('abort', cancel);
    binding.turn = { tab, signal };
    try {
      const reason = await process.prompt(text);
      // The SDK may give the answer before it has handled the updates that came just ahead of it.
      await new Promise(setImmediate);
      if (!binding.isTakenUp) this.#transcript.add({ kind: 'error', text: WITHOUT_TOOLS });
      return reason;
    } finally {
      binding.turn = undefined;
      signal.removeEventListener('abort', cancel);
      clearTimeout(patience);
    }
  }

  async #start(command: AgentCommand, signal: AbortSignal): Promise<{ process: AgentProcess; binding: Binding }> {
    void this.#agent?.process.end();
    // Loaded on first use, since most bridges never run a copilot.
    const { AgentProcess } = await import('./agent-process.ts');
    signal.throwIfAborted();
    const binding = new Binding(copilotName(this.around.id));
    const process = new AgentProcess({
      command,
      stateFolder: this.around.stateFolder,
      binding,
      onUpdate: (update) => binding.turn && this.#transcript.apply(update),
      onPermission: async (request, withdrawn) =>
        binding.turn
          ? this.permissions.ask(request, AbortSignal.any([withdrawn, binding.turn.signal]))
          : { outcome: 'cancelled' },
    });
    const agent = { process, binding };
    this.#agent = agent;
    const abandon = (): void => void process.end();
    signal.addEventListener('abort', abandon);
    const session = await process.start(this.#session).finally(() => signal.removeEventListener('abort', abandon));
    if (this.#session && session !== this.#session) {
      this.#transcript.add({ kind: 'notice', text: 'The agent started afresh, and does not remember what is above.' });
    }
    this.#session = session;
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), TOOLS_START_MS);
    await binding.whenTakenUp(AbortSignal.any([signal, patience.signal]));
    clearTimeout(timer);
    return agent;
  }

  #finish(kind: 'notice' | 'error', words: string | undefined): void {
    this.#transcript.closeRun();
    if (words) this.#transcript.add({ kind, text: bounded(words, LIMITS.phraseChars) });
    this.#flush();
  }

  #flush(): void {
    this.#unsaved.flush();
    this.#unshown.flush();
  }

  #show(positions: ReadonlySet<number>): void {
    const { id, publish } = this.around;
    publish({ conversation: id, running: this.isRunning, entries: this.#transcript.placed(positions) });
  }

  #save(positions: ReadonlySet<number>): void {
    const { id, store } = this.around;
    try {
      store.save(id, this.#transcript.placed(positions), { running: this.isRunning, session: this.#session });
    } catch (error) {
      // A full disk must not take the bridge down in the middle of a send.
      console.error(`A copilot transcript could not be stored: ${messageOf(error)}`);
    }
  }
}
