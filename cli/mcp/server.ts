import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { ErrorCode, ListToolsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import { VERSION } from '../../actions/version.ts';
import type { BridgeClient } from '../../bridge/client/client.ts';
import type { ArtifactFolder } from '../calls/artifact-folder.ts';
import { renderAnswer } from '../calls/render.ts';
import { runTool } from '../calls/run-tool.ts';
import { toolList } from '../calls/tool-list.ts';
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

/** Serves the tools on stdin and stdout until the client goes. */
export async function serveMcp({ agent, folder, binding }: McpOptions): Promise<void> {
  const server = new Server(
    { name: 'postern', title: 'Postern', version: VERSION },
    { capabilities: { tools: {} }, instructions: binding ? COPILOT_INSTRUCTIONS : INSTRUCTIONS },
  );
  const link = new Link(() => {
    agent ??= freshName(server.getClientVersion()?.name);
    return { agent, binding, handlers };
  });
  // A page may have been shared while the link was down.
  link.onRejoined = ({ closed }) => void handlers?.sharesChanged({}, { signal: closed, progress() {} });
  const remote = async (): Promise<BridgeClient['remote']> => (await link.bridge()).remote;
  const handlers = binding ? undefined : serveShares(server, { remote, render: (reply) => renderAnswer({ reply }) });
  const underWay = new Set<Promise<unknown>>();

  server.setRequestHandler(ListToolsRequestSchema, async () => {
    if (!binding) return { tools: toolList() };
    // The bridge tells the owner of a copilot that has no tools, so it must hear of this server first.
    await link.bridge().catch(() => {});
    return { tools: toolList().filter(({ name }) => !BEYOND_ONE_TAB.includes(name)) };
  });
  // A handler set for `tools/call` would let the SDK refuse malformed arguments in its own words.
  server.fallbackRequestHandler = async ({ method, params }, { signal, sendNotification }) => {
    if (method !== 'tools/call') throw new McpError(ErrorCode.MethodNotFound, 'Method not found');
    const tool = typeof params?.name === 'string' ? params.name : '';
    const token = params?._meta?.progressToken;
    const reporter = token === undefined ? undefined : reportProgress(tool, token, sendNotification);
    const deps = { bridge: () => link.bridge(), folder, signal, progress: reporter?.progress };
    const answer = runTool(tool, params?.arguments, deps);
    underWay.add(answer);
    try {
      return toolResult(await answer);
    } finally {
      underWay.delete(answer);
      reporter?.stop();
    }
  };
  // Starting the bridge now gives the browser time to reconnect before the first call. A failure shows in that call.
  server.oninitialized = () => void link.bridge().catch(() => {});

  await server.connect(new StdioTransport(process.stdin, process.stdout));
  await Promise.race([once(process.stdin, 'end'), once(process.stdin, 'close')]).catch(() => {});
  await sleep(0);
  await Promise.race([Promise.all(underWay), sleep(PARTING_MS)]);
  await link.end();
  await new Promise((flushed) => setImmediate(() => process.stdout.write('', flushed)));
}
