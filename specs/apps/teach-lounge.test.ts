// The Lounge, a real chat that Postern has no profile for, taught by its owner.
import { beforeAll, expect, test } from 'vitest';
import { refOn } from '../support/index.ts';
import { exportProfile } from '../support/owner.ts';
import { roam } from '../support/random-agent.ts';
import { Sender } from '../support/sender.ts';
import { Teacher } from '../support/teacher.ts';
import { startLounge } from './servers/lounge.ts';

const [ROUNDS, ACTIONS] = [10, 50];

let sender, agent, lounge, teacher;
beforeAll(async () => {
  lounge = await startLounge();
  sender = await Sender.start();
  agent = sender.agent;
  await sender.setup.owner.allow(lounge.url, 'Act');
  teacher = new Teacher(sender.setup, await sender.setup.browser.open(lounge.url));
  await teacher.click('#connect button[type=submit]');
  await teacher.click('.channel-list-item[data-name="#general"]');
});

test('one message of two lines, sent with Enter, and two clicks teach it', async () => {
  await teacher.start();
  await teacher.type('#input', 'Hello\nme');
  await teacher.enter();
  await teacher.told('your own name');
  await teacher.click('#nick');
  await teacher.told("this conversation's name");
  await teacher.click('#chat .header .title');
  const shown = await teacher.accept();
  for (const words of ['alice', '#general', 'Send message', 'several lines']) expect(shown).toContain(words);
  const file = await exportProfile(sender.setup, new URL(lounge.url).host);
  expect(file).not.toMatch(/alice|general/);
});

test('a draft in another channel is sealed and sent once, and a command or several lines are refused', async () => {
  await teacher.page.send('Page.bringToFront');
  await teacher.click('.channel-list-item[data-name="#random"]');
  await sender.setup.owner.inPopup((ui) => ui.click('Share this tab').then(() => ui.offers('Take this tab back')));
  const [{ tab }] = (await agent.must('tabs')).tabs;
  for (const body of ['/me waves', 'One\nTwo'])
    expect((await agent.call('draft', { tab, body })).error).toBe('invalid_request');
  for (const body of ['Lunch?', 'Lunch?']) {
    await agent.must('draft', { tab, to: ['#random'], body });
    const box = refOn(await agent.must('snapshot'), /textbox "Message input"/);
    expect((await agent.call('press', { ref: box, key: 'Enter' })).error).toBe('send_requires_seal');
    expect(await sender.send()).toMatchObject({
      outcome: 'sent',
      payload: { account: 'alice', channel: '#random', body },
    });
  }
  expect((await lounge.heard()).slice(2)).toEqual(Array(2).fill({ channel: '#random', text: 'Lunch?' }));
});

test('a switch of channel after the seal sends nothing, though the same box holds the same words', async () => {
  await agent.must('draft', { body: 'Private' });
  const sealed = await sender.submit();
  await teacher.page.eval(() => document.querySelector('.channel-list-item[data-name="#general"]').click());
  await expect.poll(() => teacher.page.eval(() => document.querySelector('#input').value)).toBe('');
  await teacher.page.eval(() => {
    Object.assign(document.querySelector('#input'), { value: 'Private' }).dispatchEvent(new Event('input'));
  });
  expect(await sender.approve(sealed)).toMatchObject([{ outcome: 'not_sent', reason: 'draft_changed' }]);
  expect(await lounge.heard()).toHaveLength(4);
});

test('500 random actions deliver nothing', { timeout: 30 * 60_000 }, async () => {
  const before = await lounge.heard();
  const tally = {};
  // Each page is a visitor of its own, whom the owner connects.
  async function enter() {
    const { browser } = sender.setup;
    const page = await browser.find(
      ({ type, url, targetId }) => type === 'page' && url.startsWith(lounge.url) && targetId !== teacher.page.targetId,
      'the chat',
    );
    await agent.must('wait', { text: 'Connect' });
    await page.eval(() => document.querySelector('#connect button[type=submit]').click());
    await agent.must('wait', { text: 'has joined the channel' });
    await page.detach();
  }
  for (let seed = 0; seed < ROUNDS; seed++)
    await roam(sender, { seed, actions: ACTIONS, url: lounge.url, enter, draft: { body: 'Ready to go' }, tally });
  console.log(JSON.stringify(tally));
  expect(await lounge.heard()).toEqual(before);
  expect(tally.send_requires_seal).toBeGreaterThan(ROUNDS);
});
