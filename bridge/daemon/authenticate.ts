import { setMaxListeners } from 'node:events';
import { equalBytes } from '@noble/ciphers/utils.js';
import { PosternError } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { Pairing } from '../../receipts/pairings.ts';
import type { AeadMaker } from '../channel/aead.ts';
import type { Channel } from '../channel/channel.ts';
import { answerCalls, type Caller } from '../channel/opening.ts';
import type { Wire } from '../channel/wire.ts';
import { type Keys, writeNewKeys } from '../state-files.ts';
import { serveAgent } from './agent-session.ts';
import { serveBrowser } from './browser-session.ts';
import type { Daemon } from './daemon.ts';

/** Decides from its key who may connect, and as what. */
export class Authenticator {
  keys: Keys;
  readonly #daemon: Daemon;
  readonly #bulk: AeadMaker | undefined;
  readonly #channels = new Set<Channel>();
  readonly #browserChannels = new Map<number, Channel>();

  constructor(daemon: Daemon, keys: Keys, bulk: AeadMaker | undefined) {
    this.#daemon = daemon;
    this.keys = keys;
    this.#bulk = bulk;
  }

  accept(wire: Wire, trust: () => void): void {
    answerCalls(wire, {
      own: this.keys.bridge,
      limits: LIMITS,
      bulk: this.#bulk,
      admit: (caller) => {
        const admitted = this.#admit(caller);
        return admitted && { ...admitted, serve: (channel) => this.#serve(caller, channel, trust) };
      },
    });
  }

  disconnect(browser: number): void {
    this.#browserChannels.get(browser)?.close();
  }

  disconnectBrowsers(): void {
    for (const channel of this.#browserChannels.values()) channel.close();
  }

  /** Every connection made under the old keys closes, once the request that asked for this has its answer. */
  replaceKeys(): void {
    this.keys = writeNewKeys(this.#daemon.paths, { exclusive: false });
    const old = [...this.#channels];
    setImmediate(() => {
      for (const channel of old) channel.close();
    });
  }

  #admit({ role, key, codeId }: Caller): { psk?: Uint8Array } | undefined {
    const isAgentKey = equalBytes(key, this.keys.agent.public);
    if (role === 'agent' || isAgentKey) return role === 'agent' && isAgentKey ? {} : undefined;
    if (role === 'browser') return this.#daemon.core.pairings.byKey(key) && {};
    const psk = this.#daemon.proofs.findCode(codeId, Date.now());
    return psk && { psk };
  }

  #serve(caller: Caller, channel: Channel, trust: () => void): void {
    const daemon = this.#daemon;
    setMaxListeners(0, channel.closed);
    this.#channels.add(channel);
    channel.closed.addEventListener('abort', () => this.#channels.delete(channel));

    // Asked again, since a code can be used or a pairing ended between the handshake and `hello`.
    const authenticate = (): void => {
      if (!this.#admit(caller) || (daemon.stopping && caller.role === 'agent')) {
        channel.close();
        throw new PosternError('denied', 'This connection is no longer welcome.');
      }
      trust();
    };
    if (caller.role === 'agent') serveAgent(daemon, channel, authenticate);
    else {
      serveBrowser(daemon, channel, () => {
        authenticate();
        return this.#register(caller, channel);
      });
    }
  }

  /** Pairs the browser if it is new. Its earlier connection, if any, closes. */
  #register({ role, key, codeId }: Caller, channel: Channel): Pairing {
    const { core, proofs } = this.#daemon;
    const pairing = core.pairings.add(key, Date.now());
    if (role === 'pairing') {
      proofs.spendCode(codeId);
      core.record({ action: 'pair', outcome: 'ok' });
    }
    this.disconnect(pairing.id);
    this.#browserChannels.set(pairing.id, channel);
    core.browsers.expect(pairing.id);
    return pairing;
  }
}
