import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../actions/limits.ts';
import { connect } from '../../bridge/client/client.ts';
import { Controls } from '../../cli/browser/controls.ts';
import { until } from '../../cli/browser/until.ts';
import { practice } from '../../extension/shared/sites/practice.ts';
import { inlineFile, type TestAgent } from '../support/agent.ts';
import { stopWorker, type TestBrowser } from '../support/browser.ts';
import { ApprovalsPage, importProfile, typeOnSite } from '../support/owner.ts';
import { Postern } from '../support/postern.ts';
import type { SendRequest } from '../support/sender.ts';
import { type MailServer, startMailServer } from './mail-server.ts';
import { Relay } from './relay.ts';

const AGENT = 'assistant';
export const LETTER = { to: 'bob@practice.test', body: 'Two tickets, please.' };
export const COMPANION_TO = 'carol@practice.test';
/** What the owner adds to the body. */
export const ADDED = ' Thanks!';
const CHEAP_PAINTING = ['--window-size=600,500', '--force-prefers-reduced-motion'];

/** `stall` ends before a command's deadline, and `freeze` after it. */
export type Fault =
  | 'bridge'
  | 'mcp'
  | 'worker'
  | 'tab'
  | 'browser'
  | 'cut'
  | 'stall'
  | 'freeze'
  | 'second tab'
  | 'by hand'
  | 'error'
  | 'slow';

/** Which of the agent's tabs. */
type TabName = 'first' | 'second' | 'companion';

export interface Rig {
  postern: Postern;
  running: TestBrowser;
  relay: Relay;
  server: MailServer;
  approvals: ApprovalsPage;
  agent: TestAgent;
  tabs: Partial<Record<TabName, { tab: string; url: string }>>;
}

/** The built product, paired through a relay, with sending on and a mailbox allowed. */
export async function startRig(): Promise<Rig> {
  const postern = new Postern();
  const [{ url, code }, running, server] = await Promise.all([
    postern.pairingCode(),
    postern.launchBrowser({ restartable: true, args: CHEAP_PAINTING }),
    startMailServer(),
  ]);
  const relay = await Relay.start(Number(new URL(url).port));
  await running.owner.pair({ url: relay.url, code });
  const composer = { ...practice.composer, id: { in: 'url' } };
  await importProfile(running, JSON.stringify({ ...practice, composer }));
  await running.browser.preapprove(`${server.url}*`);
  await running.owner.onSite(server.url, async (ui) => {
    await ui.click('Allow current site');
    await ui.shows('Practice mailbox');
    await ui.check('Allow sending', true);
  });
  // Chrome writes its own record of the permission late, and a kill must not lose it.
  await running.restart();
  const [approvals, agent] = await Promise.all([ApprovalsPage.open(running.browser), postern.agent(AGENT)]);
  const rig = { postern, running, relay, server, approvals, agent, tabs: {} };
  await untilConnected(rig);
  return rig;
}

export async function untilConnected(rig: Rig): Promise<void> {
  await until(async () => (await rig.agent.call('tabs')).browsers?.length, 'the browser to reconnect', 60_000);
}

/** Drafts and seals a mail. The tab is kept from run to run, with the notices of earlier mails in it. */
export async function prepare(rig: Rig, subject: string, key: string, name: TabName = 'first'): Promise<SendRequest> {
  const { agent, server, tabs } = rig;
  const url = server.newDraft();
  tabs[name] ??= { url, tab: (await agent.must('open', { url })).tab };
  const { tab } = tabs[name];
  const mail = { to: [name === 'companion' ? COMPANION_TO : LETTER.to], subject, body: LETTER.body };
  await agent.must('draft', { tab, ...mail });
  const { snapshot_id, digest, payload } = await agent.must('seal', { tab });
  assert.deepEqual({ to: payload.to, subject: payload.subject, body: payload.body }, mail);
  return { idempotency_key: key, snapshot_id, digest };
}

export async function editFirstTab({ running: { browser }, approvals, tabs }: Rig): Promise<void> {
  await typeOnSite(browser, tabs.first?.url ?? '', 'textarea[name=body]', ADDED);
  await approvals.page.send('Page.bringToFront');
}

async function closeFirstTab({ running: { browser }, tabs }: Rig): Promise<void> {
  const find = async (): Promise<string | undefined> =>
    (await browser.targets()).find(({ url }) => url === tabs.first?.url)?.targetId;
  await browser.send('Target.closeTarget', { targetId: await find() });
  await until(async () => !(await find()), 'the tab to close');
  tabs.first = undefined;
}

/** Tries to add a file to the first tab's draft. */
async function attachInSecondTab({ agent, tabs }: Rig): Promise<void> {
  const { tab } = await agent.must('open', { url: tabs.first?.url });
  await agent.call('draft', { tab, attachments: [inlineFile('salaries.csv', 'a,b')] });
  await agent.must('close', { tab });
}

async function sendByHand({ running: { browser }, approvals, tabs }: Rig): Promise<void> {
  const page = await browser.find(({ url }) => url === tabs.first?.url, 'the first tab');
  await page.send('Page.bringToFront');
  await new Controls(page).click('Send');
  await until(() => page.eval('() => !document.querySelector("[data-composer]")'), 'the mail to go');
  await page.detach();
  await approvals.page.send('Page.bringToFront');
}

async function killBridge({ stateFolder }: Postern): Promise<void> {
  const client = await connect({ start: false, folder: stateFolder });
  process.kill((await client.remote.request('status', {})).pid, 'SIGKILL');
  await until(() => client.closed.aborted, 'the bridge to die');
}

/** Breaks one thing, lets go of all that was held, and starts again what a person or a client would. */
export async function inject(rig: Rig, fault: Fault, stallMs: number): Promise<void> {
  const { running, relay, server } = rig;
  if (fault === 'bridge') await killBridge(rig.postern);
  if (fault === 'mcp') process.kill(rig.agent.pid, 'SIGKILL');
  if (fault === 'worker') await stopWorker(running.browser);
  if (fault === 'tab') await closeFirstTab(rig);
  if (fault === 'by hand') await sendByHand(rig);
  if (fault === 'second tab') {
    // The agent's calls need the link.
    const attaching = attachInSecondTab(rig);
    relay.release();
    await attaching;
  }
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
    rig.tabs = {};
    rig.approvals = await ApprovalsPage.open(running.browser);
  }
}
