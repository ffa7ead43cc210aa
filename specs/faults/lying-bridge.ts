import { once } from 'node:events';
import { createServer } from 'node:http';
import { WebSocketServer } from 'ws';
import { ACTION_VERSIONS } from '../../actions/catalog.ts';
import { LIMITS } from '../../actions/limits.ts';
import { VERSION } from '../../actions/version.ts';
import type { Command } from '../../actions/wire/browser.ts';
import type { Remote } from '../../actions/wire/method.ts';
import type { Settlement } from '../../actions/wire/sends.ts';
import { FROM_BROWSER, TO_BROWSER, type ToBrowser } from '../../actions/wire/tables.ts';
import type { Channel } from '../../bridge/channel/channel.ts';
import { answerCalls } from '../../bridge/channel/opening.ts';
import { wireOf } from '../../bridge/channel/wire.ts';
import { createPeer } from '../../bridge/rpc/peer.ts';
import { type Keys, readKeys, readPort } from '../../bridge/state-files.ts';
import { statePaths } from '../../bridge/state-folder.ts';
import { until } from '../../cli/browser/until.ts';
import { defer } from '../support/cleanup.ts';
import type { Postern } from '../support/postern.ts';

/** A command under a fresh grant, as a bridge would send it for the agent `assistant`. */
export function commandFor(tab: string, action: string, args: object, more: Partial<Command> = {}): Command {
  return { grant: crypto.randomUUID(), agent: 'assistant', action, version: 1, args, tab, withinMs: 25_000, ...more };
}

/** Takes a test bridge's place, with its port and keys, and says whatever the test wants. */
export class LyingBridge {
  /** The IDs that the extension said were approved. */
  readonly approved: string[] = [];
  readonly settled = new Map<string, Settlement>();
  #remote?: Remote<ToBrowser>;

  static async replace(postern: Postern, browser: number): Promise<LyingBridge> {
    await postern.cli('stop');
    const paths = statePaths(postern.stateFolder);
    const liar = new LyingBridge();
    const server = createServer((_request, response) => response.end());
    const serve = (channel: Channel): void => liar.#serve(channel, browser);
    const answering = { own: (readKeys(paths) as Keys).bridge, limits: LIMITS, admit: () => ({ serve }) };
    const sockets = new WebSocketServer({ server }).on('connection', (socket) =>
      answerCalls(wireOf(socket), answering),
    );
    await once(server.listen(readPort(paths), '127.0.0.1'), 'listening');
    defer(() => {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    });
    return liar;
  }

  /** Waits for the extension to be connected. */
  request: Remote<ToBrowser>['request'] = async (name, params) =>
    (await until(() => this.#remote, 'the extension')).request(name, params);

  #serve(channel: Channel, browser: number): void {
    const remote: Remote<ToBrowser> = createPeer(channel, {
      ours: FROM_BROWSER,
      theirs: TO_BROWSER,
      other: 'browser',
      timed: {},
      handlers: () => ({
        hello: () => ({ version: VERSION, actions: ACTION_VERSIONS, browser, pause: false }),
        state: () => {
          this.#remote = remote;
        },
        keepAlive() {},
        record() {},
        sealed() {},
        sendApproved: ({ id }) => void this.approved.push(id),
        sendSettled: ({ id, settlement }) => void this.settled.set(id, settlement),
      }),
    });
    channel.closed.addEventListener('abort', () => {
      if (this.#remote === remote) this.#remote = undefined;
    });
  }
}
