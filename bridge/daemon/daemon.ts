import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { ActionName } from '../../actions/catalog.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { Database } from '../../receipts/database.ts';
import { Calls } from '../calls/calls.ts';
import type { AeadMaker } from '../channel/aead.ts';
import type { AnyPlugin, Tools } from '../plugin.ts';
import { createSends } from '../sends/coordinator.ts';
import type { Services } from '../services.ts';
import { createSharing, type Sharing } from '../sharing.ts';
import { createSiteCheck } from '../site-check.ts';
import type { Keys } from '../state-files.ts';
import type { StatePaths } from '../state-folder.ts';
import { serveAgent } from './agent-session.ts';
import { Authenticator } from './authenticate.ts';
import { serveBrowser } from './browser-session.ts';
import { Core } from './core.ts';
import { OwnerCommands } from './owner.ts';

interface Deps {
  paths: StatePaths;
  port: number;
  keys: Keys;
  database: Database;
  bulk: AeadMaker | undefined;
  /** Called once everything is stored and the database is closed. */
  onStopped(): void;
}

/** The bridge's parts, wired together. */
export class Daemon {
  readonly port: number;
  readonly core: Core;
  readonly authenticator: Authenticator;
  readonly calls: Calls;
  readonly sharing: Sharing;
  readonly plugins: AnyPlugin[];
  readonly owner: OwnerCommands;
  readonly #onStopped: () => void;

  constructor({ paths, port, keys, database, bulk, onStopped }: Deps) {
    const core = new Core(database, paths);
    const services: Services = {
      database,
      journal: core.record,
      browsers: () => core.browsers.all(),
      awaitBrowser: (id) => core.browsers.awaitOne(id),
      chooseBrowser: (name) => core.browsers.choose(name),
      agents: () => [...core.agents],
    };
    this.port = port;
    this.core = core;
    this.#onStopped = onStopped;
    this.sharing = createSharing(services);
    this.plugins = [createSends(services), this.sharing, createSiteCheck(services)];
    const tools: Partial<Tools<ActionName>> = Object.assign({}, ...this.plugins.map((plugin) => plugin.tools));
    this.calls = new Calls(core, tools, `http://127.0.0.1:${port}`);
    this.authenticator = new Authenticator(core, keys, bulk, {
      agent: (channel, authenticate) => serveAgent(this, channel, authenticate),
      browser: (channel, authenticate) => serveBrowser(this, channel, authenticate),
    });
    this.owner = new OwnerCommands(core, this.plugins, this.authenticator);
  }

  /** A send that is dispatched gets its receipt first. Browsers stay connected until then. */
  stop(): Promise<void> {
    this.core.stopping ??= this.#drain();
    return this.core.stopping;
  }

  async #drain(): Promise<void> {
    const drained = Promise.allSettled(this.plugins.map(async (plugin) => plugin.drain?.()));
    await this.calls.drain(Promise.race([drained, sleep(LIMITS.callMs)]));
    this.authenticator.disconnectBrowsers();
    // Whatever waited on a browser has just failed, and stores that.
    await nextTurn();
    this.core.database.close();
    this.#onStopped();
  }
}
