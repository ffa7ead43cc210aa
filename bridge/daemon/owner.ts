import { setTimeout as sleep } from 'node:timers/promises';
import { PosternError } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { AnyPlugin } from '../plugin.ts';
import type { Browser } from '../services.ts';
import type { Authenticator } from './authenticate.ts';
import type { Core } from './core.ts';

/** What the owner can do from the command line. All of it narrows authority. */
export class OwnerCommands {
  constructor(
    private readonly core: Core,
    private readonly plugins: AnyPlugin[],
    private readonly authenticator: Authenticator,
  ) {}

  /** The stored pause stands until the browser confirms it. */
  async pauseNow({ id, remote }: Browser): Promise<void> {
    const { core } = this;
    await remote.request('pause', {}).then(
      () => core.attempt(() => core.pairings.setPaused(id, false)),
      () => {},
    );
  }

  async pause(): Promise<string[]> {
    const { core } = this;
    // First, so that a database that fails cannot keep a browser running.
    const confirmed = Promise.all(core.browsers.all().map((browser) => this.pauseNow(browser)));
    const pairings = core.pairings.all();
    for (const { id, name } of pairings) {
      core.pairings.setPaused(id, true);
      core.record({ browser: name, action: 'pause', outcome: 'ok' });
    }
    await Promise.race([confirmed, sleep(LIMITS.reconnectMs)]);
    return pairings.map(({ name }) => name);
  }

  endPairing({ id, name }: { id: number; name: string }, action: 'unpair' | 'rotate'): void {
    const { core, plugins, authenticator } = this;
    core.pairings.remove(id);
    authenticator.disconnect(id);
    core.record({ browser: name, action, outcome: 'ok' });
    for (const plugin of plugins) core.attempt(() => plugin.browserUnpaired?.(id));
  }

  unpair(name: string | undefined, action: 'unpair' | 'rotate' = 'unpair'): string[] {
    const pairings = this.core.pairings.all();
    const ending = pairings.filter((pairing) => name === undefined || pairing.name === name);
    if (name !== undefined && ending.length === 0) {
      const paired = pairings.map((pairing) => JSON.stringify(pairing.name)).join(', ') || 'none';
      throw new PosternError('invalid_request', `No paired browser is named ${JSON.stringify(name)}.`, {
        next: `Paired: ${paired}.`,
      });
    }
    if (name === undefined) this.core.proofs.revokeAll();
    for (const pairing of ending) this.endPairing(pairing, action);
    return ending.map((pairing) => pairing.name);
  }

  rotate(): string[] {
    const names = this.unpair(undefined, 'rotate');
    this.authenticator.replaceKeys();
    return names;
  }
}
