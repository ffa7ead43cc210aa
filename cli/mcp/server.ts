import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CallToolResult,
  CLIENT_INFO_META_KEY,
  type JSONRPCMessage,
  type McpRequestContext,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { VERSION } from '../../actions/version.ts';
import type { Handlers } from '../../actions/wire/method.ts';
import type { ToAgent } from '../../actions/wire/tables.ts';
import type { BridgeClient } from '../../bridge/client/client.ts';
import type { ArtifactFolder } from '../calls/artifact-folder.ts';
import { renderAnswer } from '../calls/render.ts';
import { runTool } from '../calls/run-tool.ts';
import { toolList } from '../calls/tool-list.ts';
import { Delivery } from './delivery.ts';
import { COPILOT_INSTRUCTIONS, INSTRUCTIONS } from './instructions.ts';
import { Link } from './link.ts';
import { reportProgress } from './progress.ts';
import { serveShares } from './shares.ts';
import { StdioTransport } from './stdio.ts';
import { toolResult } from './tool-result.ts';

/** How long calls under way may take once the client has closed its end. Clients kill after two seconds. */
const PARTING_MS = 1500;
/** The bridge refuses these to a copilot, so it is not offered them. */
const BEYOND_ONE_TAB = ['open', 'close', 'shares'];
/** A client may start a server just to ask these. */
const OPENINGS = ['initialize', 'server/discover'];

interface McpOptions {
  agent?: string;
  folder?: ArtifactFolder;
  /** Ties a copilot's agent to its one tab. */
  binding?: string;
}

/** A new name that tells the owner which client is asking, such as `claude-code-3f9a1c`. */
function freshName(client = ''): string {
  const words = client.toLowerCase().match(/[a-z0-9]+/g) ?? ['agent'];
  return `${words.join('-').slice(0, 32)}-${randomBytes(3).toString('hex')}`;
}

/** One client's connection. It outlasts a server that the SDK makes for a `server/discover` probe and then discards. */
class Session {
  readonly #link: Link;
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #delivery = new Delivery(() => this.#client ?? '');
  #client?: string;
  #hasBegun = false;
  #shares?: Handlers<ToAgent>;

  constructor(private readonly options: McpOptions) {
    const { binding } = options;
    let { agent } = options;
    const handlers: Handlers<ToAgent> = { sharesChanged: (...args) => this.#shares?.sharesChanged(...args) };
    this.#link = new Link(() => {
      agent ??= freshName(this.#client);
      return { agent, binding, handlers };
    });
    // A page may have been shared while the link was down.
    this.#link.onRejoined = ({ closed }) => void handlers.sharesChanged({}, { signal: closed, progress() {} });
  }

  makeServer(era: McpRequestContext['era']): Server {
    const { binding } = this.options;
    const server = new Server(
      { name: 'postern', title: 'Postern', version: VERSION },
      { capabilities: { tools: {} }, instructions: binding ? COPILOT_INSTRUCTIONS : INSTRUCTIONS },
    );
    const remote = async (): Promise<BridgeClient['remote']> => (await this.#link.bridge()).remote;
    if (!binding) this.#shares = serveShares(server, era, { remote, render: (reply) => renderAnswer({ reply }) });
    server.setRequestHandler('tools/list', async () => {
      if (!binding) return { tools: toolList() };
      // The bridge tells the owner of a copilot that has no tools, so it must hear of this server first.
      await this.#link.bridge().catch(() => {});
      return { tools: toolList().filter(({ name }) => !BEYOND_ONE_TAB.includes(name)) };
    });
    // A handler set for `tools/call` would let the SDK refuse malformed arguments in its own words.
    server.fallbackRequestHandler = async ({ method, params }, { mcpReq }) => {
      if (method !== 'tools/call') throw new ProtocolError(ProtocolErrorCode.MethodNotFound, 'Method not found');
      return this.#call(typeof params?.name === 'string' ? params.name : '', params?.arguments, mcpReq);
    };
    return server;
  }

  /** Older revisions name the client in `initialize`, and newer ones in each request. */
  notice(message: JSONRPCMessage): void {
    if (!('method' in message)) return;
    const { method, params } = message;
    const { name } = (params?._meta?.[CLIENT_INFO_META_KEY] ?? params?.clientInfo ?? {}) as { name?: unknown };
    if (typeof name === 'string') this.#client ??= name;
    if (this.#hasBegun || OPENINGS.includes(method)) return;
    this.#hasBegun = true;
    // Starting the bridge now gives the browser time to reconnect before the first call. A failure shows in that call.
    this.#link.bridge().catch(() => {});
  }

  async end(): Promise<void> {
    await Promise.race([Promise.all(this.#underWay), sleep(PARTING_MS)]);
    await this.#link.end();
  }

  async #call(
    tool: string,
    args: unknown,
    { _meta, signal, notify }: ServerContext['mcpReq'],
  ): Promise<CallToolResult> {
    const { cursor, max_bytes } = Object(args);
    const rest = this.#delivery.resume(cursor);
    if (rest) return toolResult(this.#delivery.fit(rest));
    const token = _meta?.progressToken;
    const reporter = token === undefined ? undefined : reportProgress(tool, token, notify);
    const deps = {
      bridge: () => this.#link.bridge(),
      folder: this.options.folder,
      signal,
      progress: reporter?.progress,
    };
    const answer = runTool(tool, args, deps);
    this.#underWay.add(answer);
    try {
      return toolResult(this.#delivery.fit(await answer, Boolean(max_bytes)));
    } finally {
      this.#underWay.delete(answer);
      reporter?.stop();
    }
  }
}

/** Serves the tools on stdin and stdout, in whichever revision of MCP the client opens with, until the client goes. */
export async function serveMcp(options: McpOptions): Promise<void> {
  const session = new Session(options);
  const transport = new StdioTransport(process.stdin, process.stdout);
  transport.observe = (message) => session.notice(message);
  serveStdio(
    ({ era }) => {
      transport.era = era;
      return session.makeServer(era);
    },
    { transport },
  );
  await Promise.race([once(process.stdin, 'end'), once(process.stdin, 'close')]).catch(() => {});
  await sleep(0);
  await session.end();
  await new Promise((flushed) => setImmediate(() => process.stdout.write('', flushed)));
}
