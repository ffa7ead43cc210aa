// The Slack stand-in loses a hook that it cannot do without, and its owner mends that with one message.
import { beforeAll, expect, test } from 'vitest';
import '../support/index.ts';
import { removeProfile } from '../support/owner.ts';
import { startSenderWithStandIns } from '../support/sender.ts';
import { Teacher } from '../support/teacher.ts';

const ACCOUNT = ['your own name', '[aria-label="User: Alice"]'];
const CONVERSATION = ["this conversation's name", '.p-view_header__channel_title'];

let sender, slack;
beforeAll(async () => {
  ({ sender, slack } = await startSenderWithStandIns());
});

async function sendByHand(without) {
  slack.reset({ without });
  const teacher = new Teacher(sender.setup, await sender.setup.browser.open(slack.url));
  await teacher.start();
  await teacher.type('[role=main] [role=textbox]', 'Hello, me');
  await teacher.click('[role=main] button[aria-label="Send now"]');
  return teacher;
}

test.each([
  ['[data-qa=texty_send_button]', []],
  ['.ql-editor', []],
  ['[data-qa=message_input]', CONVERSATION],
  ['[data-channel-id]', CONVERSATION],
  ['[data-qa=message_container]', []],
  ['[data-qa=message-text]', []],
  ['[data-qa=user-button]', ACCOUNT],
])('without %s', async (without, [asked, pointedAt]) => {
  const teacher = await sendByHand(without);
  if (asked) await teacher.told(asked).then(() => teacher.click(pointedAt));
  await teacher.accept();
  await teacher.page.close();

  await sender.openAlone(slack.url);
  await sender.agent.must('draft', { body: 'Lunch?' });
  const { outcome } = await sender.send();
  await sender.settleAll();
  await removeProfile(sender.setup, 'Slack, as you mended it');
  const [first, second, ...more] = await slack.sent();
  expect([outcome, second, more]).toMatchObject(['sent', { channel: first.channel, text: 'Lunch?' }, []]);
});

test.each([
  ['[data-message-sender]', 'does not say who sent it'],
  ['.no-such-hook', 'nothing to mend'],
])('without %s, the owner is told "%s"', async (without, words) => {
  const teacher = await sendByHand(without);
  await teacher.told(words);
  await teacher.page.close();
});
