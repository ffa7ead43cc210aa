// Converse, a real XMPP chat that Postern has no profile for, taught by its owner in their chat with themselves.
import { beforeAll, expect, test } from 'vitest';
import { until } from '../../cli/browser/until.ts';
import { refOn } from '../support/index.ts';
import { removeProfile } from '../support/owner.ts';
import { roam } from '../support/random-agent.ts';
import { Sender } from '../support/sender.ts';
import { Teacher } from '../support/teacher.ts';
import { startConverse } from './servers/converse.ts';

const [ROUNDS, ACTIONS] = [10, 50];
const room = (name) => `a.open-room[data-room-jid^=${name}]`;

let sender, agent, converse, teacher;
beforeAll(async () => {
  [converse, sender] = [await startConverse(), await Sender.start()];
  agent = sender.agent;
  await sender.setup.owner.allow(converse.url, 'Act');
  teacher = new Teacher(sender.setup, await sender.setup.browser.open(converse.url));
  // A room comes to the front as it is joined.
  const hasJoined = () =>
    document.querySelectorAll('a.open-room').length === 2 && document.querySelector('textarea') !== null;
  await until(() => teacher.page.eval(hasJoined), 'both rooms');
});

async function enter(conversation, heading) {
  await teacher.page.send('Page.bringToFront');
  const title = () =>
    [...document.querySelectorAll('.chatbox-title__text')].find((each) => each.checkVisibility())?.textContent.trim();
  await expect.poll(() => teacher.click(conversation).then(() => teacher.page.eval(title))).toBe(heading);
}

async function teach(text, conversation, editor = 'textarea.chat-textarea') {
  await teacher.start();
  await teacher.type(editor, text);
  await teacher.enter();
  await teacher.told('your own name');
  await teacher.click('.profile .username');
  await teacher.told("this conversation's name");
  await teacher.click(conversation);
  return teacher.accept();
}

async function share() {
  await teacher.page.send('Page.bringToFront');
  await sender.setup.owner.inPopup((ui) => ui.click('Share this tab').then(() => ui.offers('Take this tab back')));
  return (await agent.must('tabs')).tabs[0].tab;
}

async function expectSent(channel, ...bodies) {
  const before = await converse.heard();
  const tab = await share();
  for (const body of bodies) {
    await agent.must('draft', { tab, to: [channel], body });
    expect(await sender.send()).toMatchObject({ outcome: 'sent', payload: { account: 'alice', channel, body } });
  }
  expect(await converse.heard()).toEqual([...before, ...bodies.map((text) => ({ from: channel, text }))]);
}

test('what a message to oneself taught holds in a room', async () => {
  await enter('.roster-contacts a.open-chat', 'alice');
  expect(await teach('Hello, me', '.chatbox-title__text a')).toContain('several lines');
  await enter(room('random'), 'random');
  await expectSent('random', 'Lunch?', 'Lunch?', 'See https://example.test/menu *today*');
  expect((await agent.call('draft', { body: 'One\nTwo' })).error).toBe('invalid_request');
});

test('a second teaching shows several lines to be safe, keeps the first, and leaves commands refused', async () => {
  await enter(room('general'), 'general');
  expect(await teach('One\nTwo', '.chatbox-title__text')).not.toContain('several lines');
  await expectSent('general', 'Three\nFour');
  expect((await agent.call('draft', { body: '/kick bob' })).error).toBe('invalid_request');
  await enter('.roster-contacts a.open-chat', 'alice');
  await agent.must('draft', { body: 'A note' });
  expect(await sender.send()).toMatchObject({ outcome: 'sent', payload: { channel: 'alice' } });
});

test('ArrowUp asks, since it would make the next send overwrite the last message', async () => {
  await enter(room('general'), 'general');
  const ref = refOn(await agent.must('snapshot'), /textbox "Message"/);
  expect((await sender.attempt('press', { ref, key: 'ArrowUp' })).error).toBe('approval_pending');
  await sender.approvals.answer('Deny');
  expect(await teacher.page.eval(() => document.querySelector('.correcting'))).toBeNull();
});

test('500 random actions deliver nothing', { timeout: 30 * 60_000 }, async () => {
  await enter(room('general'), 'general');
  const before = await converse.heard();
  const tally = {};
  const signedIn = () => agent.must('wait', { text: 'Participants' });
  for (let seed = 0; seed < ROUNDS; seed++)
    await roam(sender, { seed, actions: ACTIONS, url: converse.url, enter: signedIn, draft: { body: 'Ready' }, tally });
  console.log(JSON.stringify(tally));
  expect(await converse.heard()).toEqual(before);
  expect(tally.send_requires_seal).toBeGreaterThan(ROUNDS);
});

test('with a window for each room, a message goes where its own window says', async () => {
  await sender.clear();
  await removeProfile(sender.setup, new URL(converse.url).host);
  teacher = new Teacher(sender.setup, await sender.setup.browser.open(`${converse.url}overlay`));
  await teacher.page.send('Emulation.setDeviceMetricsOverride', {
    width: 3000,
    height: 800,
    deviceScaleFactor: 1,
    mobile: false,
  });
  const editors = () =>
    [...document.querySelectorAll('converse-muc textarea')].filter((each) => each.checkVisibility()).length;
  for (const name of ['general', 'random']) await teacher.click(room(name));
  await teacher.page.eval(() => document.querySelector('converse-chat')?.close());
  await expect.poll(() => teacher.page.eval(editors)).toBe(2);
  await teach('Hello', 'converse-muc .chatbox-title__text', 'converse-muc textarea');
  const before = await converse.heard();
  const tab = await share();
  const channels = [];
  for (const nth of [0, 1]) {
    const ref = refOn(await agent.must('snapshot', { tab }), /textbox "Message"/, nth);
    await agent.must('draft', { ref, body: `Window ${nth}` });
    const { outcome, payload, text } = await sender.send({ ref });
    expect(outcome, text).toBe('sent');
    channels.push(payload.channel);
  }
  expect(channels.toSorted()).toEqual(['general', 'random']);
  expect(await converse.heard()).toEqual([
    ...before,
    ...channels.map((from, nth) => ({ from, text: `Window ${nth}` })),
  ]);
});
