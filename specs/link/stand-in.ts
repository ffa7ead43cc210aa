// The browser's end of the real channel, with no browser: it lets a test decide each answer, and when.
import { once } from 'node:events';
import WebSocket from 'ws';
import { ACTION_VERSIONS } from '../../actions/catalog.ts';
import { tabId } from '../../actions/ids.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { Reply } from '../../actions/reply.ts';
import { VERSION } from '../../actions/version.ts';
import type { BrowserState, Command } from '../../actions/wire/browser.ts';
import type { Exchange, Handlers, Remote } from '../../actions/wire/method.ts';
import { FROM_BROWSER, type FromBrowser, TO_BROWSER, type ToBrowser } from '../../actions/wire/tables.ts';
import type { Channel } from '../../bridge/channel/channel.ts';
import { keyPair } from '../../bridge/channel/handshake.ts';
import { CHANNEL_PATH, type DialOptions, dial } from '../../bridge/channel/opening.ts';
import { type PairingCode, parseCode } from '../../bridge/channel/pairing-code.ts';
import { wireOf } from '../../bridge/channel/wire.ts';
import { bulkAead } from '../../bridge/native-aead.ts';
import { createPeer } from '../../bridge/rpc/peer.ts';
import { defer } from '../support/cleanup.ts';

const bulk = await bulkAead();

export const SITE = 'https://shop.example';

export async function dialAs(
  url: string,
  who: Pick<DialOptions, 'role' | 'own' | 'bridgeKey' | 'psk'> & Partial<DialOptions>,
): Promise<Channel> {
  const socket = new WebSocket(url.replace('http', 'ws') + CHANNEL_PATH);
  defer(() => socket.terminate());
  return dial(wireOf(socket), { limits: LIMITS, bulk, signal: new AbortController().signal, ...who });
}

export async function closing({ closed }: { closed: AbortSignal }): Promise<void> {
  if (!closed.aborted) await once(closed, 'abort');
}

export class StandIn {
  readonly own = keyPair();
  readonly state: BrowserState = {
    name: 'Chrome',
    policy: {
      switches: { enabled: true, pageControl: true, sending: true },
      sites: [{ origin: SITE, mode: 'act' }],
      grants: [],
    },
    tabs: [],
  };
  readonly commands: Command[] = [];
  readonly requestedSites: string[] = [];
  readonly code: PairingCode;
  actions = ACTION_VERSIONS;
  /** Replaces the answer to every command. */
  answer?: (command: Command, exchange: Exchange) => Promise<Reply>;
  handlers: Partial<Handlers<ToBrowser>> = {};
  id = 0;
  channel!: Channel;
  remote!: Remote<FromBrowser>;
  readonly #url: string;
  #serial = 0;

  constructor({ url, code }: { url: string; code: string }) {
    this.#url = url;
    this.code = parseCode(code) as PairingCode;
  }

  /** The handshake alone. It pairs if this browser has no number yet. */
  async dial(): Promise<void> {
    const how = this.id ? ({ role: 'browser' } as const) : ({ role: 'pairing', psk: this.code.psk } as const);
    this.channel = await dialAs(this.#url, { ...how, own: this.own, bridgeKey: this.code.bridgeKey });
    this.remote = createPeer(this.channel, {
      ours: TO_BROWSER,
      theirs: FROM_BROWSER,
      other: 'bridge',
      handlers: () => ({
        run: (command, exchange) => this.#run(command, exchange),
        requestSite: ({ origin }) => void this.requestedSites.push(origin),
        pause: () => this.#pause(),
        agents() {},
        openSends() {},
        ...this.handlers,
      }),
    });
  }

  async hello(): Promise<void> {
    const { browser, pause } = await this.remote.request('hello', { version: VERSION, actions: this.actions });
    this.id = browser;
    await (pause ? this.#pause() : this.tell());
  }

  async connect(): Promise<this> {
    await this.dial();
    await this.hello();
    return this;
  }

  tell(): Promise<void> {
    return this.remote.request('state', this.state);
  }

  /** An owner of `null` makes it a shared tab. */
  async addTab(owner: string | null, origin = SITE): Promise<string> {
    const tab = tabId(this.id, ++this.#serial);
    this.state.tabs.push({ tab, owner, origin });
    await this.tell();
    return tab;
  }

  dropTab(tab: string | undefined): Promise<void> {
    this.state.tabs = this.state.tabs.filter((held) => held.tab !== tab);
    return this.tell();
  }

  #pause(): Promise<void> {
    this.state.policy.switches.enabled = false;
    return this.tell();
  }

  async #run(command: Command, exchange: Exchange): Promise<Reply> {
    const { action, agent, tab } = command;
    this.commands.push(command);
    if (this.answer) return this.answer(command, exchange);
    if (action === 'open') return { head: { tab: await this.addTab(agent) } };
    if (action === 'close') return this.dropTab(tab).then(() => ({ head: { tab, closed: true } }));
    if (action !== 'tabs') return { head: { tab } };
    const tabs = this.state.tabs
      .filter(({ owner }) => owner === agent)
      .map(({ tab }) => ({ tab, browser: this.state.name }));
    return { head: { tabs, browsers: [this.state.name] } };
  }
}
