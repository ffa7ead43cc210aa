import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { log } from '@clack/prompts';
import { connect } from '../../bridge/client/client.ts';
import type { Browser } from '../browser/browser.ts';
import { launchBrowser } from '../browser/launch.ts';
import { PagesOwner } from '../browser/owner.ts';
import { CommandError } from '../command-error.ts';
import { BUILT_EXTENSION } from '../installation.ts';
import { closedOf } from '../with-bridge.ts';
import { type Assistant, startAssistant } from './assistant.ts';
import { type PracticeMailbox, startPracticeMailbox } from './mailbox/server.ts';
import { allowSite, pairAndSwitchOn } from './permissions.ts';

export interface Stage {
  browser: Browser;
  /** Whether a person can see the browser. */
  headed: boolean;
  owner: PagesOwner;
  mailbox: PracticeMailbox;
  assistant: Assistant;
}

/** The window may open behind the terminal, and needs no warning about the flags that keep it on loopback. */
const WINDOW_ARGS = ['--disable-backgrounding-occluded-windows', '--test-type'];

type Cleanup = () => unknown;

async function openBrowser(headed: boolean): Promise<Pick<Stage, 'browser' | 'headed'>> {
  try {
    return {
      browser: await launchBrowser({ extensions: [BUILT_EXTENSION], headed, args: WINDOW_ARGS }),
      headed,
    };
  } catch (error) {
    if (!headed || error instanceof CommandError) throw error;
    log.warn('The browser could not open a window, so it runs without one.');
    return openBrowser(false);
  }
}

async function setStage(wantsWindow: boolean, defer: (cleanup: Cleanup) => void): Promise<Stage> {
  const folder = mkdtempSync(join(tmpdir(), 'postern-demo-'));
  defer(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  const bridge = await connect({ folder, start: true });
  defer(() => bridge.remote.request('stop', {}).then(() => closedOf(bridge)));
  const mailbox = await startPracticeMailbox();
  defer(mailbox.close);
  const { browser, headed } = await openBrowser(wantsWindow);
  defer(browser.close);
  const assistant = await startAssistant(folder);
  defer(assistant.close);
  log.step('Started a throwaway browser, bridge and practice mailbox. Nothing of yours is touched.');

  const owner = new PagesOwner(browser);
  await pairAndSwitchOn(owner, bridge);
  await allowSite(browser, owner, mailbox.url);
  log.step('Paired the browser, turned on "Allow sending" and allowed the mailbox, as its owner would.');
  return { browser, headed, owner, mailbox, assistant };
}

/** Runs `play` with a throwaway browser, bridge and mailbox, which are removed however it ends. */
export async function onStage(wantsWindow: boolean, play: (stage: Stage) => Promise<void>): Promise<void> {
  const cleanups: Cleanup[] = [];
  let interrupt = (): void => {};
  const interrupted = new Promise<never>((_, reject) => {
    interrupt = () => reject(new CommandError('The demo was interrupted.', 'It left nothing behind.'));
  });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  for (const signal of signals) process.on(signal, interrupt);
  const setting = setStage(wantsWindow, (cleanup) => cleanups.unshift(cleanup));
  try {
    await Promise.race([interrupted, setting.then((stage) => Promise.race([interrupted, play(stage)]))]);
  } finally {
    // Whatever is still starting must be there before it can be removed.
    await setting.catch(() => {});
    for (const cleanup of cleanups)
      await Promise.resolve()
        .then(cleanup)
        .catch(() => {});
    for (const signal of signals) process.off(signal, interrupt);
  }
}
