// The real daemon inside the test's process, where the test can move its clock.
import { once } from 'node:events';
import { formatCode } from '../../bridge/channel/pairing-code.ts';
import { type BridgeClient, connect } from '../../bridge/client/client.ts';
import { Daemon } from '../../bridge/daemon/daemon.ts';
import { listen } from '../../bridge/daemon/listen.ts';
import { acceptUpgrades } from '../../bridge/daemon/upgrade.ts';
import { readKeys, writeNewKeys } from '../../bridge/state-files.ts';
import { statePaths } from '../../bridge/state-folder.ts';
import { openDatabase } from '../../receipts/database.ts';
import { defer, temporaryFolder } from '../support/cleanup.ts';
import { StandIn } from './stand-in.ts';

export interface LocalAgent extends BridgeClient {
  /** The result's first line, as an agent would see it. */
  ask(...call: Parameters<BridgeClient['call']>): Promise<Record<string, unknown>>;
}

export async function clientOf(folder: string, agent = 'ada'): Promise<LocalAgent> {
  const client = await connect({ agent, start: false, folder });
  defer(client.close);
  const ask: LocalAgent['ask'] = async (...call) => {
    const answer = await client.call(...call);
    const head = 'reply' in answer ? answer.reply.head : { ...answer.failure, ...answer.failure.details };
    return answer.late ? { ...head, late: answer.late } : head;
  };
  return { ...client, ask };
}

export async function startDaemon(folder = temporaryFolder('daemon')) {
  const paths = statePaths(folder);
  const keys = readKeys(paths) ?? writeNewKeys(paths, { exclusive: true });
  const { server, port } = await listen(paths);
  const database = openDatabase(paths.database);
  const daemon = new Daemon({ paths, port, keys, database, bulk: undefined, onStopped: () => server.close() });
  acceptUpgrades(server, (wire, trust) => daemon.authenticator.accept(wire, trust));
  defer(() => daemon.stop());
  const url = `http://127.0.0.1:${port}`;

  function code(): { url: string; code: string } {
    const { psk } = daemon.core.proofs.redeem(daemon.core.proofs.issue(Date.now()).proof, Date.now()) as {
      psk: Uint8Array;
    };
    return { url, code: formatCode({ bridgeKey: daemon.authenticator.keys.bridge.public, psk }) };
  }
  return {
    ...{ daemon, paths, port, url, code },
    accepted: () => once(server, 'connection'),
    pair: () => new StandIn(code()).connect(),
    agent: (name?: string) => clientOf(folder, name),
  };
}

/** A daemon, one paired stand-in, and the agent `ada` with one tab open. */
export async function startWithTab() {
  const local = await startDaemon();
  const [browser, ada] = await Promise.all([local.pair(), local.agent()]);
  const tab = await browser.addTab('ada');
  return { ...local, browser, ada, tab, ref: `e${tab.slice(1)}1` };
}
