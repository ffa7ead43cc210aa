import { createHash } from 'node:crypto';
import { intro, log, outro } from '@clack/prompts';
import type { Args } from '../../actions/catalog.ts';
import type { Receipt } from '../../actions/tools/sending.ts';
import { extensionUrl } from '../browser/browser.ts';
import { Controls } from '../browser/controls.ts';
import { CommandError } from '../command-error.ts';
import { invocation } from '../installation.ts';
import { onStage, type Stage } from './stage.ts';

const RETRIES = 3;
/** How long a person may look at the mailbox before the demo ends by itself. */
const LOOK_MS = 60_000;

const NAMES = Buffer.from('Seat F7: me\nSeat F8: a guest\n');
const MESSAGE = {
  to: ['tickets@theatre.test'],
  subject: 'Two seats for Friday',
  body: 'Hello,\n\nPlease confirm our two seats for Friday. The names are attached.\n\nThank you!',
  attachments: [
    {
      name: 'names.txt',
      size: NAMES.length,
      sha256: createHash('sha256').update(NAMES).digest('hex'),
      base64: NAMES.toString('base64'),
    },
  ],
};

function logCall(tool: string, outcome: string): void {
  log.info(`${tool.padEnd(6)} ${outcome}`);
}

async function prepare({ assistant, mailbox }: Stage): Promise<Args<'send'>> {
  logCall('open', `"${(await assistant.call('open', { url: mailbox.url })).title}", in a background tab`);
  await assistant.call('draft', MESSAGE);
  logCall('draft', `"${MESSAGE.subject}" to ${MESSAGE.to.join()}, with an attachment`);
  const { snapshot_id, digest } = await assistant.call('seal', {});
  logCall('seal', `read back from the page; digest ${digest.slice(0, 16)}…`);
  return { idempotency_key: 'demo-1', snapshot_id, digest };
}

async function awaitOwner({ assistant, browser, headed, owner }: Stage, request: Args<'send'>): Promise<Receipt> {
  if (headed) {
    await new Controls(await browser.open(extensionUrl('approvals.html'))).offers('Approve and send');
    log.warn('Your turn: read the message in the browser window, and press "Approve and send" (or "Deny").');
  } else {
    log.warn('The browser is headless, so the demo presses "Approve and send" itself, in its own throwaway browser.');
    await owner.answer('Approve and send');
  }
  const closed = browser.exited.then(() => {
    throw new CommandError('The browser closed before the send was settled.', 'Run the demo again.');
  });
  for (;;) {
    const receipt = await Promise.race([closed, assistant.call('send', request)]);
    if (receipt.outcome !== 'pending') return receipt;
  }
}

/** Brings the agent's tab to the front, and leaves it there until Enter, a closed window or a minute's end. */
async function showMailbox({ browser, mailbox }: Stage): Promise<void> {
  const tab = (await browser.targets()).find(({ url }) => url === mailbox.url);
  if (!tab || !process.stdin.isTTY) return;
  await browser.send('Target.activateTarget', { targetId: tab.targetId });
  log.message('The mailbox is in the browser window. Press Enter to finish.');
  await new Promise((resolve) => {
    process.stdin.once('data', resolve);
    setTimeout(resolve, LOOK_MS).unref();
    void browser.exited.then(resolve);
  });
  process.stdin.pause();
}

async function play(stage: Stage): Promise<void> {
  const { assistant, mailbox } = stage;
  const request = await prepare(stage);
  const { outcome } = await assistant.call('send', { ...request, wait_ms: 0 });
  logCall('send', `${outcome}; the mail server has ${mailbox.deliveries.length} messages`);

  const receipt = await awaitOwner(stage, request);
  logCall('send', receipt.reason ? `${receipt.outcome} (${receipt.reason})` : receipt.outcome);
  const retries = await Promise.all(Array.from({ length: RETRIES }, () => assistant.call('send', request)));
  const isSameReceipt = retries.every((retry) => JSON.stringify(retry) === JSON.stringify(receipt));
  const delivered = mailbox.deliveries.length;
  // A person may deny it, edit the draft, close the tab or dismiss Chrome's banner.
  const wasStopped = stage.headed && receipt.outcome === 'not_sent';
  const isAsPromised = wasStopped ? delivered === 0 : receipt.outcome === 'sent' && delivered === 1;
  if (!isSameReceipt || !isAsPromised) {
    const outcomes = [receipt, ...retries].map(({ outcome }) => outcome).join(', ');
    throw new CommandError(`The sends gave ${outcomes}, and ${delivered} arrived.`, 'Run the demo again.');
  }
  logCall('send', `retried ${RETRIES} times: the same receipt each time`);
  log.success(`The mail server received ${delivered === 1 ? 'exactly 1 message' : 'nothing'}.`);
  if (stage.headed) await showMailbox(stage);
}

export async function runDemo(wantsWindow: boolean): Promise<void> {
  intro('Postern demo');
  await onStage(wantsWindow, play);
  outro(`To connect your own Chrome and assistant, run:\n\n     ${invocation()} setup`);
}
