import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../actions/limits.ts';
import { connect } from '../../bridge/client.ts';
import { until } from '../../cli/browser/until.ts';
import type { TestAgent } from '../support/agent.ts';
import { stopWorker, type TestBrowser } from '../support/browser.ts';
import { Postern } from '../support/postern.ts';
import { Desk } from './desk.ts';
import { type MailServer, startMailServer } from './mail-server.ts';
import { Relay } from './relay.ts';

const AGENT = 'assistant';

/** `stall` ends before a command's deadline, and `freeze` after it. */
export type Fault = 'bridge' | 'mcp' | 'worker' | 'tab' | 'browser' | 'cut' | 'stall' | 'freeze';

export interface SendRequest {
  idempotency_key: string;
  snapshot_id: string;
  digest: string;
}

export interface Rig {
  postern: Postern;
  running: TestBrowser;
  relay: Relay;
  server: MailServer;
  desk: Desk;
  agent: TestAgent;
}

/** The built product, paired through a relay, with sending on and a mailbox allowed. */
export async function startRig(): Promise<Rig> {
  const postern = new Postern();
  const [{ url, code }, running, server] = await Promise.all([
    postern.pairingCode(),
    postern.launchBrowser({ restartable: true }),
    startMailServer(),
  ]);
  const relay = await Relay.start(Number(new URL(url).port));
  await running.owner.pair({ url: relay.url, code });
  await running.owner.allow(server.url);
  await running.owner.set('Allow sending', true);
  // Chrome writes its own record of the permission late, and a kill must not lose it.
  await running.restart();
  const [desk, agent] = await Promise.all([Desk.open(running.browser), postern.agent(AGENT)]);
  const rig = { postern, running, relay, server, desk, agent };
  await untilConnected(rig);
  return rig;
}

export async function untilConnected(rig: Rig): Promise<void> {
  await until(async () => (await rig.agent.call('tabs')).browsers?.length, 'the browser to reconnect', 60_000);
}

/** Drafts and seals a mail in a new tab, whose address ends in the key. */
export async function prepare({ agent, server }: Rig, subject: string, key: string): Promise<SendRequest> {
  const { tab } = await agent.must('open', { url: `${server.url}?${key}` });
  await agent.must('draft', { tab, to: ['bob@practice.test'], subject, body: 'Two tickets, please.' });
  const { snapshot_id, digest } = await agent.must('seal', { tab });
  return { idempotency_key: key, snapshot_id, digest };
}

export async function closeTabs({ running: { browser }, server }: Rig, key = ''): Promise<void> {
  const open = async (): Promise<string[]> =>
    (await browser.targets())
      .filter(({ url }) => url.startsWith(server.url) && url.endsWith(key))
      .map(({ targetId }) => targetId);
  for (const targetId of await open()) await browser.send('Target.closeTarget', { targetId }).catch(() => {});
  await until(async () => (await open()).length === 0, 'the tabs to close');
}

export async function killBridge({ stateFolder }: Postern): Promise<void> {
  const client = await connect({ start: false, folder: stateFolder });
  process.kill((await client.remote.request('status', {})).pid, 'SIGKILL');
  await until(() => client.closed.aborted, 'the bridge to die');
}

/** Breaks one thing, lets go of all that was held, and starts again what a person or a client would. */
export async function inject(rig: Rig, fault: Fault, key: string, stallMs: number): Promise<void> {
  const { running, relay, server } = rig;
  if (fault === 'bridge') await killBridge(rig.postern);
  if (fault === 'mcp') process.kill(rig.agent.pid, 'SIGKILL');
  if (fault === 'worker') await stopWorker(running.browser);
  if (fault === 'tab') await closeTabs(rig, key);
  if (fault === 'cut') relay.cut();
  if (fault === 'browser') {
    process.kill(running.browser.pid, 'SIGKILL');
    await running.browser.exited;
  }
  if (fault === 'stall' || fault === 'freeze') {
    relay.hold('toBridge', 'toBrowser');
    server.release();
    await sleep(stallMs + (fault === 'freeze' ? LIMITS.commandMs : 0));
  }
  // What a dead end had not yet received is lost.
  if (fault === 'bridge' || fault === 'worker' || fault === 'browser') relay.cut();
  relay.release();
  server.release();

  if (fault === 'mcp') rig.agent = await rig.postern.agent(AGENT);
  if (fault === 'browser') {
    await running.restart();
    rig.desk = await Desk.open(running.browser);
  }
}
