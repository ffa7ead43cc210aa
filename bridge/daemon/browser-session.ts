import { ACTION_VERSIONS } from '../../actions/catalog.ts';
import { PosternError } from '../../actions/errors.ts';
import { VERSION } from '../../actions/version.ts';
import type { BrowserState, coreFromBrowser } from '../../actions/wire/browser.ts';
import type { Handlers } from '../../actions/wire/method.ts';
import { FROM_BROWSER, TO_BROWSER } from '../../actions/wire/tables.ts';
import type { Pairing } from '../../receipts/pairings.ts';
import { NOBODY_YET } from '../artifacts.ts';
import type { Channel } from '../channel/channel.ts';
import type { AnyPlugin } from '../plugin.ts';
import { createPeer } from '../rpc/peer.ts';
import type { LinkedBrowser } from './browsers.ts';
import type { Core } from './core.ts';
import type { OwnerCommands } from './owner.ts';

const NO_STATE: BrowserState = {
  name: '',
  policy: { switches: { enabled: false, pageControl: false, sending: false }, sites: [], grants: [] },
  tabs: [],
};

type Deps = { core: Core; plugins: AnyPlugin[]; owner: OwnerCommands };
type Writable<Shape> = { -readonly [Key in keyof Shape]: Shape[Key] };

export function serveBrowser({ core, plugins, owner }: Deps, channel: Channel, authenticate: () => Pairing): void {
  let awaited: 'hello' | 'state' | undefined = 'hello';

  const remote = createPeer(channel, {
    ours: FROM_BROWSER,
    theirs: TO_BROWSER,
    other: 'browser',
    timed: TO_BROWSER,
    explain: core.explain,
    handlers: () => Object.assign({}, ...plugins.map((plugin) => plugin.fromBrowser(browser)), handlers),
    admit(method, params) {
      const idle = awaited === 'state' && (method === 'keepAlive' || method === 'unpair');
      if (awaited ? method === awaited || idle : method !== 'hello') return params;
      throw new PosternError('invalid_request', 'A browser starts with one hello, then its state.');
    },
  });
  const { closed } = channel;
  const browser: Writable<LinkedBrowser> = {
    id: 0,
    name: '',
    version: '',
    actions: {},
    state: NO_STATE,
    remote,
    closed,
  };

  function arrive(): void {
    awaited = undefined;
    core.browsers.add(browser);
    if (core.pairings.all().some(({ id, paused }) => id === browser.id && paused)) void owner.pauseNow(browser);
    remote.notify('agents', { agents: core.agentNames() });
    for (const plugin of plugins) core.attempt(() => plugin.browserConnected?.(browser));
  }

  const handlers: Handlers<typeof coreFromBrowser> = {
    hello({ version, actions, url }) {
      const { id, name, paused } = authenticate();
      Object.assign(browser, { id, name, version, actions, url });
      awaited = 'state';
      return { version: VERSION, actions: ACTION_VERSIONS, browser: id, pause: paused === 1 };
    },
    state(state) {
      const renamed = state.name !== browser.state.name;
      browser.state = state;
      if (renamed) browser.name = core.attempt(() => core.pairings.rename(browser.id, state.name)) ?? browser.name;
      if (awaited) arrive();
    },
    keepAlive() {},
    record: (entry) => core.record({ ...entry, browser: browser.name }),
    activity: (query) => core.journal.latest({ ...query, browser: browser.name }),
    activityScope: () => core.journal.scopeOf(browser.name),
    stage: (file) => core.artifacts.add(file, file.agent ?? NOBODY_YET),
    unpair: () => owner.endPairing(browser, 'unpair'),
  };
}
