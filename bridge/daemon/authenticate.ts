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
import type { Core } from './core.ts';

/** What serves each role. `authenticate` runs at `hello`, the first proof that the handshake was no replay, and throws to refuse. */
interface Sessions {
  agent(channel: Channel, authenticate: () => void): void;
  browser(channel: Channel, authenticate: () => Pairing): void;
}

/** Decides from its key who may connect, and as what. */
export class Authenticator {
  readonly #channels = new Set<Channel>();
  readonly #browserChannels = new Map<number, Channel>();

  constructor(
    private readonly core: Core,
    public keys: Keys,
    private readonly bulk: AeadMaker | undefined,
    private readonly sessions: Sessions,
  ) {}

  accept(wire: Wire, trust: () => void): void {
    answerCalls(wire, {
      own: this.keys.bridge,
      limits: LIMITS,
      bulk: this.bulk,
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
    this.keys = writeNewKeys(this.core.paths, { exclusive: false });
    const old = [...this.#channels];
    setImmediate(() => {
      for (const channel of old) channel.close();
    });
  }

  #admit({ role, key, codeId }: Caller): { psk?: Uint8Array } | undefined {
    const isAgentKey = equalBytes(key, this.keys.agent.public);
    if (role === 'agent' || isAgentKey) return role === 'agent' && isAgentKey ? {} : undefined;
    if (role === 'browser') return this.core.pairings.byKey(key) && {};
    const psk = this.core.proofs.findCode(codeId, Date.now());
    return psk && { psk };
  }

  #serve(caller: Caller, channel: Channel, trust: () => void): void {
    setMaxListeners(0, channel.closed);
    this.#channels.add(channel);
    channel.closed.addEventListener('abort', () => this.#channels.delete(channel));

    // Asked again, since a code can be used or a pairing ended between the handshake and `hello`.
    const authenticate = (): void => {
      if (!this.#admit(caller) || (this.core.stopping && caller.role === 'agent')) {
        channel.close();
        throw new PosternError('denied', 'This connection is no longer welcome.');
      }
      trust();
    };
    if (caller.role === 'agent') this.sessions.agent(channel, authenticate);
    else {
      this.sessions.browser(channel, () => {
        authenticate();
        return this.#register(caller, channel);
      });
    }
  }

  /** Pairs the browser if it is new. Its earlier connection, if any, closes. */
  #register({ role, key, codeId }: Caller, channel: Channel): Pairing {
    const { core } = this;
    const pairing = core.pairings.add(key, Date.now());
    if (role === 'pairing') {
      core.proofs.spendCode(codeId);
      core.record({ action: 'pair', outcome: 'ok' });
    }
    this.disconnect(pairing.id);
    this.#browserChannels.set(pairing.id, channel);
    core.browsers.expect(pairing.id);
    return pairing;
  }
}
