import { setImmediate as nextTurn } from 'node:timers/promises';
import { PosternError } from '../../actions/errors.ts';
import type { OpenSend } from '../../actions/wire/sends.ts';
import type { ToolContext } from '../../bridge/plugin.ts';
import { createSends } from '../../bridge/sends/coordinator.ts';
import type { Browser, Services } from '../../bridge/services.ts';
import type { Database } from '../../receipts/database.ts';

export const SITE = 'https://mail.example';

/** The real coordinator on a real database, with a browser whose every answer the test chooses. */
export class CoordinatorBench {
  readonly switches = { enabled: true, pageControl: true, sending: true };
  /** The ID in each `dispatchSend`, in order. */
  readonly dispatched: string[] = [];
  readonly journal: object[] = [];
  /** The latest `openSends`. */
  open: OpenSend[] = [];
  plugin: ReturnType<typeof createSends>;
  readonly #services: Services;
  readonly #browser: Browser;
  #cutters: (() => void)[] = [];

  constructor(database: Database) {
    const policy = { switches: this.switches, sites: [{ origin: SITE, mode: 'ask' }], grants: [] };
    const remote = { request: (method: string, params: never) => this.#request(method, params) };
    this.#browser = {
      id: 1,
      name: 'Chrome',
      state: { policy },
      remote,
      closed: AbortSignal.abort(),
    } as unknown as Browser;
    this.#services = {
      database,
      journal: (entry) => void this.journal.push(entry),
      browsers: () => [this.#browser],
      awaitBrowser: async () => this.#browser,
      chooseBrowser: async () => this.#browser,
      agents: () => [],
    };
    this.plugin = createSends(this.#services);
  }

  /** What the extension would call. */
  get fromBrowser(): ReturnType<CoordinatorBench['plugin']['fromBrowser']> {
    return this.plugin.fromBrowser(this.#browser);
  }

  /** Gives the result's first line, or the error's code as `error`. */
  async call(tool: 'send' | 'receipts', args: object, context: Partial<ToolContext> = {}): Promise<object> {
    const usual = {
      agent: 'a',
      signal: new AbortController().signal,
      deadline: performance.now() + 25_000,
      progress() {},
    };
    try {
      return (await this.plugin.tools[tool]({ ...usual, ...context } as ToolContext, args as never)).head;
    } catch (error) {
      if (error instanceof PosternError) return { error: error.code };
      throw error;
    }
  }

  async cutLink(): Promise<void> {
    for (const cut of this.#cutters.splice(0)) cut();
    await nextTurn();
  }

  /** As after a kill: the old coordinator never hears of its dispatches again. */
  restart(): void {
    this.#cutters = [];
    this.plugin = createSends(this.#services);
    this.plugin.browserConnected?.(this.#browser);
  }

  async #request(method: string, params: { id: string; sends: OpenSend[] }): Promise<void> {
    if (method === 'openSends') {
      this.open = params.sends;
      return;
    }
    if (method !== 'dispatchSend') throw new Error(`No answer to ${method}.`);
    this.dispatched.push(params.id);
    await new Promise((_resolve, reject) => this.#cutters.push(reject));
  }
}
