import { setTimeout as sleep } from 'node:timers/promises';
import { ACTIONS, type ActionName, type Call, parseCall } from '../../actions/catalog.ts';
import { PosternError } from '../../actions/errors.ts';
import type { LoadedFile } from '../../actions/files.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { Reply } from '../../actions/reply.ts';
import type { Answer } from '../../actions/wire/agent.ts';
import type { Exchange } from '../../actions/wire/method.ts';
import { checkSpoken } from '../../actions/wire/versions.ts';
import type { Binding } from '../copilot/binding.ts';
import type { Core } from '../daemon/core.ts';
import type { ToolContext, Tools } from '../plugin.ts';
import type { Agent } from '../services.ts';
import { Route } from './router.ts';

/** As the bridge stops, calls get this long to finish, then are cancelled and get as long again to say how it went. */
const WIND_DOWN_MS = 2000;

interface CallRequest {
  action: string;
  version: number;
  args?: unknown;
  files?: LoadedFile[];
}

type Tool = (context: ToolContext, args: Call['args']) => Reply | Promise<Reply>;

/** Every tool call, from the agent's request to its answer. */
export class Calls {
  readonly #inFlight = new Map<Promise<unknown>, AbortController>();
  #refusing = false;

  constructor(
    private readonly core: Core,
    private readonly tools: Partial<Tools<ActionName>>,
    private readonly ownOrigin: string,
  ) {}

  async answer(
    connection: Agent,
    binding: Binding | undefined,
    request: CallRequest,
    exchange: Exchange,
  ): Promise<Answer> {
    const agent = connection.name;
    if (!agent) throw new PosternError('invalid_request', 'agent: a connection that calls tools must have a name.');
    if (this.#refusing) {
      throw new PosternError('bridge_unavailable', 'The bridge is stopping, and did nothing.', { next: 'Call again.' });
    }
    const cancellation = new AbortController();
    exchange.signal.addEventListener('abort', () => cancellation.abort(exchange.signal.reason));
    const deadline = performance.now() + LIMITS.callMs;
    const context = { agent, connection, deadline, signal: cancellation.signal, progress: exchange.progress };
    const running = this.#run(context, binding, request).then(
      (reply) => ({ reply }),
      (thrown) => ({ failure: this.core.explain(thrown) }),
    );
    this.#inFlight.set(running, cancellation);
    const answer = await running;
    this.#inFlight.delete(running);
    if (cancellation.signal.aborted) return answer;
    const late = this.core.attempt(() => this.core.grants.takeLate(agent));
    return late?.length ? { ...answer, late } : answer;
  }

  async #run(context: ToolContext, binding: Binding | undefined, request: CallRequest): Promise<Reply> {
    const { action, version, args, files = [] } = request;
    if (Object.hasOwn(ACTIONS, action)) checkSpoken(action, ACTIONS[action as ActionName].version, 'client', version);
    const run = async (call: Call, signal: AbortSignal): Promise<Reply> => {
      const tool = this.tools[call.action] as Tool | undefined;
      if (tool) return tool({ ...context, signal }, call.args);
      return new Route(this.core, { ...context, signal }, call, this.ownOrigin).follow(files);
    };
    const call = parseCall(action, args);
    return binding ? binding.call(call, context.signal, run) : run(call, context.signal);
  }

  /** Takes no more calls. Those in flight are answered after `sendsStored`, so that a waiting `send` has its receipt. */
  async drain(sendsStored: Promise<unknown>): Promise<void> {
    this.#refusing = true;
    const finished = Promise.all(this.#inFlight.keys());
    await Promise.all([sendsStored, Promise.race([finished, sleep(WIND_DOWN_MS)])]);
    const reason = new PosternError('timeout', 'The bridge is stopping.');
    for (const cancellation of this.#inFlight.values()) cancellation.abort(reason);
    await Promise.race([finished, sleep(WIND_DOWN_MS)]);
  }
}
