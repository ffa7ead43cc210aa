import { ACTION_VERSIONS } from '../../actions/catalog.ts';
import { PosternError } from '../../actions/errors.ts';
import { VERSION } from '../../actions/version.ts';
import type { coreFromAgent, Status } from '../../actions/wire/agent.ts';
import type { Handlers } from '../../actions/wire/method.ts';
import { FROM_AGENT, TO_AGENT } from '../../actions/wire/tables.ts';
import type { Calls } from '../calls/calls.ts';
import type { Channel } from '../channel/channel.ts';
import type { Binding } from '../copilot/binding.ts';
import type { AnyPlugin } from '../plugin.ts';
import { createPeer } from '../rpc/peer.ts';
import type { Agent } from '../services.ts';
import type { Sharing } from '../sharing.ts';
import type { Core } from './core.ts';
import type { OwnerCommands } from './owner.ts';

interface Deps {
  core: Core;
  port: number;
  plugins: AnyPlugin[];
  owner: OwnerCommands;
  calls: Calls;
  sharing: Sharing;
  stop(): Promise<void>;
}

function statusOf({ core, port }: Deps): Status {
  const browsers = core.pairings.all().map(({ id, name }) => {
    const browser = core.browsers.get(id);
    if (!browser) return { name, connected: false };
    return { name, connected: true, version: browser.version, switches: browser.state.policy.switches };
  });
  return { pid: process.pid, port, version: VERSION, agents: core.agentNames(), browsers };
}

function announceAgents(core: Core): void {
  for (const { remote } of core.browsers.all()) remote.notify('agents', { agents: core.agentNames() });
}

function enrol(core: Core, agent: Agent): void {
  core.agents.add(agent);
  if (agent.name) announceAgents(core);
  agent.closed.addEventListener('abort', () => {
    core.agents.delete(agent);
    if (agent.name) announceAgents(core);
  });
}

export function serveAgent(daemon: Deps, channel: Channel, authenticate: () => void): void {
  const { core, plugins, owner } = daemon;
  let greeted = false;
  let binding: Binding | undefined;

  const remote = createPeer(channel, {
    ours: FROM_AGENT,
    theirs: TO_AGENT,
    other: 'agent',
    explain: core.explain,
    handlers: () => Object.assign({}, ...plugins.map((plugin) => plugin.fromAgent(agent)), handlers),
    admit(method, params) {
      if (greeted === (method === 'hello'))
        throw new PosternError('invalid_request', 'An agent starts with one hello.');
      if (binding && method !== 'call') throw new PosternError('denied', 'A copilot can only call tools.');
      return params;
    },
  });
  const agent: Agent = { remote, closed: channel.closed };

  const handlers: Handlers<typeof coreFromAgent> = {
    hello(hello) {
      authenticate();
      binding = hello.binding === undefined ? undefined : daemon.sharing.bind(hello.binding);
      Object.assign(agent, { name: binding?.agent ?? hello.agent, binding: hello.binding });
      greeted = true;
      enrol(core, agent);
      return { version: VERSION, actions: ACTION_VERSIONS };
    },
    call: (request, exchange) => daemon.calls.answer(agent, binding, request, exchange),
    status: () => statusOf(daemon),
    tryDebugger: async ({ browser }) => (await core.browsers.choose(browser)).remote.request('tryDebugger', {}),
    proof({ port }) {
      const { proof, until } = core.proofs.issue(Date.now(), port);
      return { proof, page: `http://127.0.0.1:${port ?? daemon.port}/`, expires_at: new Date(until).toISOString() };
    },
    journal: (query) => core.journal.latest(query),
    addArtifact: (file) => core.artifacts.add(file),
    listArtifacts: () => core.artifacts.all(),
    removeArtifact: ({ sha256 }) => core.artifacts.remove(sha256),
    pause: () => owner.pause(),
    unpair: ({ browser }) => owner.unpair(browser),
    rotate: () => owner.rotate(),
    stop: () => daemon.stop(),
  };
}
