import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import WebSocket from 'ws';
import { ACTION_VERSIONS } from '../../actions/catalog.ts';
import { type Failure, failureOf, PosternError } from '../../actions/errors.ts';
import type { LoadedFile } from '../../actions/files.ts';
import { LIMITS } from '../../actions/limits.ts';
import { VERSION } from '../../actions/version.ts';
import { type Answer, coreFromAgent } from '../../actions/wire/agent.ts';
import type { Exchange, Handlers, Remote } from '../../actions/wire/method.ts';
import { FROM_AGENT, type FromAgent, TO_AGENT, type ToAgent } from '../../actions/wire/tables.ts';
import { isNewer } from '../../actions/wire/versions.ts';
import type { Channel } from '../channel/channel.ts';
import { FRAME_BYTES } from '../channel/frames.ts';
import { CHANNEL_PATH, dial, OpeningError } from '../channel/opening.ts';
import { wireOf } from '../channel/wire.ts';
import { bulkAead } from '../native-aead.ts';
import { createPeer } from '../rpc/peer.ts';
import { hasCode, IN_SANDBOX, portTaken, readKeys, readPort } from '../state-files.ts';
import { type StatePaths, statePaths } from '../state-folder.ts';
import { launchBridge } from './launch.ts';

const RETRY_MS = 50;
/** Tries before deciding that whatever holds the port is no bridge on its way up or down. */
const TRIES = 4;

export interface ConnectOptions {
  agent?: string;
  binding?: string;
  /** Whether to start a bridge if none runs, and to replace an older one. */
  start: boolean;
  handlers?: Handlers<ToAgent>;
  /** The state folder, if not the usual one. */
  folder?: string;
}

export interface BridgeClient {
  remote: Remote<FromAgent>;
  /** The bridge's. */
  version: string;
  closed: AbortSignal;
  close(): void;
  /** Runs one tool. It never throws: a lost reply is the failure `outcome_unknown`. */
  call(action: string, args: unknown, options?: Partial<Exchange> & { files?: LoadedFile[] }): Promise<Answer>;
}

function explainOpening({ kind }: OpeningError, paths: StatePaths, port: number): PosternError {
  if (kind !== 'bridge_older' && kind !== 'bridge_newer') return portTaken(paths, port);
  const older = kind === 'bridge_older';
  return new PosternError(
    'bridge_unavailable',
    `The bridge on port ${port} is ${older ? 'older' : 'newer'} than this command.`,
    {
      next: older ? 'Stop it with the Postern that started it, or end its process.' : 'Update this copy of Postern.',
    },
  );
}

function silence(port: number): PosternError {
  return new PosternError('bridge_unavailable', `Port ${port} is held by another program, or by a bridge that hangs.`, {
    next: 'Call again. If it stays so, end the process that listens on that port.',
    details: { port },
  });
}

function forbidden(port: number, { message }: Error): PosternError {
  return new PosternError(
    'bridge_unavailable',
    `This process cannot connect to the bridge's port, ${port} (${message}).`,
    {
      next: `${IN_SANDBOX} Otherwise check the firewall's rules for 127.0.0.1.`,
    },
  );
}

/** Returns undefined if no program listens. */
async function dialBridge(paths: StatePaths): Promise<Channel | undefined> {
  const port = readPort(paths);
  const keys = readKeys(paths);
  if (!port || !keys) return undefined;
  const bulk = await bulkAead();
  const address = `ws://127.0.0.1:${port}${CHANNEL_PATH}`;
  const socket = new WebSocket(address, { perMessageDeflate: false, maxPayload: FRAME_BYTES });
  let unconnected: Error | undefined;
  socket.once('error', (error: NodeJS.ErrnoException) => {
    // A reset comes from a listener, such as a bridge on its way down.
    if (error.syscall === 'connect' && error.code !== 'ECONNRESET') unconnected = error;
  });
  const signal = AbortSignal.timeout(LIMITS.handshakeMs);
  try {
    const dialing = { own: keys.agent, bridgeKey: keys.bridge.public, bulk, limits: LIMITS, signal };
    const channel = await dial(wireOf(socket), { role: 'agent', ...dialing });
    // A stalled bridge would never answer the closing handshake, and the socket would keep this process alive.
    channel.closed.addEventListener('abort', () => setTimeout(() => socket.terminate(), 1000).unref());
    return channel;
  } catch (error) {
    socket.terminate();
    if (hasCode(unconnected, 'ECONNREFUSED')) return undefined;
    if (unconnected) throw forbidden(port, unconnected);
    if (signal.aborted) throw silence(port);
    throw error instanceof OpeningError ? explainOpening(error, paths, port) : error;
  }
}

/** Returns undefined if the bridge closed the connection instead, as one that is stopping does. */
async function greet(
  channel: Channel,
  { agent, binding, handlers }: ConnectOptions,
): Promise<BridgeClient | undefined> {
  const remote = createPeer(channel, {
    ours: TO_AGENT,
    theirs: FROM_AGENT,
    other: 'bridge',
    timed: coreFromAgent,
    handlers: () => handlers ?? {},
  });
  const call: BridgeClient['call'] = (action, args, { files, ...exchange } = {}) => {
    const version = Object.hasOwn(ACTION_VERSIONS, action) ? (ACTION_VERSIONS[action] as number) : 0;
    return remote
      .request('call', { action, version, args, files }, exchange)
      .catch((thrown) => ({ failure: failureOf(thrown, 'outcome_unknown') }));
  };
  try {
    const { version } = await remote.request('hello', { version: VERSION, actions: ACTION_VERSIONS, agent, binding });
    return { remote, version, closed: channel.closed, close: channel.close, call };
  } catch (error) {
    if (channel.closed.aborted) return undefined;
    channel.close();
    throw error;
  }
}

async function retire({ remote, closed }: BridgeClient): Promise<void> {
  // Another newer client may be stopping it too, and then this connection just closes.
  await remote.request('stop', {}).catch(() => {});
  if (!closed.aborted) await once(closed, 'abort');
}

/** Throws `bridge_unavailable`, with `details.running` false when `start` is off and no bridge runs. */
export async function connect(options: ConnectOptions): Promise<BridgeClient> {
  const paths = statePaths(options.folder);
  const started = performance.now();
  let launchFailure: Failure | undefined;
  for (let failures = 0, launches = 0; performance.now() - started < LIMITS.callMs; ) {
    let channel: Channel | undefined;
    try {
      channel = await dialBridge(paths);
    } catch (error) {
      if (++failures === TRIES || performance.now() - started >= LIMITS.handshakeMs) throw error;
      await sleep(RETRY_MS);
      continue;
    }
    if (channel) {
      const client = await greet(channel, options);
      if (!client) await sleep(RETRY_MS);
      else if (options.start && isNewer(VERSION, client.version)) await retire(client);
      else return client;
    } else if (!options.start) {
      const extras = { next: 'It starts when an assistant or `postern pair` needs it.', details: { running: false } };
      throw new PosternError('bridge_unavailable', 'The bridge is not running.', extras);
    } else if (launches++ === TRIES || (launchFailure && !launchFailure.details?.port)) {
      break;
    } else {
      launchFailure = await launchBridge(paths);
    }
  }
  throw launchFailure
    ? PosternError.from(launchFailure)
    : new PosternError('bridge_unavailable', 'The bridge did not answer.');
}
