import type { SessionUpdate, ToolCallStatus, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { LIMITS } from '../../actions/limits.ts';
import type { Entry, Placed } from '../../actions/wire/copilot.ts';

type Tool = Extract<Entry, { kind: 'tool' }>;

const STATUSES: Record<ToolCallStatus, Tool['status']> = {
  pending: 'running',
  in_progress: 'running',
  completed: 'done',
  failed: 'failed',
};

export function bounded(text: string, most: number = LIMITS.copilotEntryChars): string {
  const marker = '… [cut]';
  return (text.length > most ? text.slice(0, most - marker.length) + marker : text).toWellFormed();
}

/** What the panel shows of one conversation. Positions never change; the oldest entries are dropped. */
export class Transcript {
  readonly #entries: Map<number, Entry>;
  readonly #tools = new Map<string, number>();
  #next: number;

  constructor(
    stored: Placed[],
    private readonly onChange: (position: number) => void,
  ) {
    this.#entries = new Map(stored.map(({ position, entry }) => [position, entry]));
    this.#next = (stored.at(-1)?.position ?? -1) + 1;
  }

  /** The entries at these positions, or all of them, in order. */
  placed(positions?: ReadonlySet<number>): Placed[] {
    return [...this.#entries]
      .filter(([position]) => positions?.has(position) ?? true)
      .map(([position, entry]) => ({ position, entry }));
  }

  add(entry: Entry): number {
    const position = this.#next++;
    this.#entries.set(position, entry);
    this.#entries.delete(position - LIMITS.copilotEntries);
    this.onChange(position);
    return position;
  }

  replace(position: number, entry: Entry): void {
    if (!this.#entries.has(position)) return;
    this.#entries.set(position, entry);
    this.onChange(position);
  }

  /** Takes in what the agent reports during a run. */
  apply(update: SessionUpdate): void {
    if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      this.#track(update);
    } else if (update.sessionUpdate === 'agent_message_chunk' || update.sessionUpdate === 'agent_thought_chunk') {
      const { content } = update;
      const kind = update.sessionUpdate === 'agent_message_chunk' ? 'reply' : 'thought';
      this.#append(kind, content.type === 'text' ? content.text : `(${content.type} not shown)`);
    }
  }

  /** A tool call's title and input, from this report and any earlier one. */
  describe({ toolCallId, title, rawInput, content }: ToolCallUpdate): Pick<Tool, 'title' | 'input'> {
    const known = this.#tool(toolCallId);
    const details = rawInput ?? (known?.input === undefined && content?.length ? content : undefined);
    const input = details === undefined ? known?.input : bounded(JSON.stringify(details, null, 2));
    return { title: bounded(title || known?.title || 'Tool', LIMITS.phraseChars), ...(input ? { input } : {}) };
  }

  /** Nothing stays open once a run has ended. */
  closeRun(): void {
    this.#tools.clear();
    for (const [position, entry] of this.#entries) {
      if (entry.kind === 'tool' && entry.status === 'running') this.replace(position, { ...entry, status: 'stopped' });
      if (entry.kind === 'permission' && entry.chosen === undefined) this.replace(position, { ...entry, chosen: null });
    }
  }

  #tool(id: string): Tool | undefined {
    const entry = this.#entries.get(this.#tools.get(id) ?? -1);
    return entry?.kind === 'tool' ? entry : undefined;
  }

  #track(call: ToolCallUpdate): void {
    const status = call.status ? STATUSES[call.status] : (this.#tool(call.toolCallId)?.status ?? 'running');
    const entry: Tool = { kind: 'tool', ...this.describe({ ...call, content: undefined }), status };
    const position = this.#tools.get(call.toolCallId);
    if (position === undefined) this.#tools.set(call.toolCallId, this.add(entry));
    else this.replace(position, entry);
  }

  #append(kind: 'reply' | 'thought', chunk: string): void {
    const last = this.#entries.get(this.#next - 1);
    const most = LIMITS.copilotEntryChars;
    if (last?.kind === kind && last.text.length + chunk.length <= most) {
      this.replace(this.#next - 1, { kind, text: last.text + chunk });
      return;
    }
    for (let from = 0; from < chunk.length; from += most) this.add({ kind, text: chunk.slice(from, from + most) });
  }
}
