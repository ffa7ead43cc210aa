// The stand-ins, worked by hand with no extension. "Nothing was delivered" means little unless each way out counts.
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Browser } from '../../cli/browser/browser.ts';
import { launchBrowser } from '../../cli/browser/launch.ts';
import type { Page } from '../../cli/browser/page.ts';
import { type StandIns, startStandIns } from '../sites/stand-ins.ts';
import { standInArgs } from '../support/browser.ts';

let standIns: StandIns;
let browser: Browser;
let tab: Page;

beforeAll(async () => {
  standIns = await startStandIns();
  browser = await launchBrowser({ extensions: [], args: standInArgs(standIns.launch) });
});
afterAll(async () => {
  await browser?.close();
  await standIns?.stop();
});

async function visit(site, options, url = site.url) {
  await tab?.close();
  site.reset(options);
  tab = await browser.open(url);
}

async function clickAll(site, ...selectors) {
  for (const selector of selectors) {
    await expect.poll(() => site.page.count(selector), { message: selector }).toBeGreaterThan(0);
    await site.page.click(selector);
  }
}

async function press(selector, key, modifiers = 0) {
  await tab.eval((selector) => [...document.querySelectorAll(selector)].at(-1).focus(), selector);
  await tab.send('Input.dispatchKeyEvent', { type: 'keyDown', key, modifiers });
}

const routes = async (site) => (await site.sent()).map(({ route }) => route);

test('Gmail sends what its composer holds, and then shows the notice', async () => {
  const { gmail } = standIns;
  await visit(gmail, {}, 'https://mail.google.com/mail/u/1/#inbox/18f000000001');
  await clickAll(gmail, '.bkI');
  await gmail.page.type('Yes');
  await gmail.page.halfType('bcc', 'eve@example.test');
  await gmail.page.attach('a.txt', 'abc');
  await clickAll(gmail, '.aoO');
  expect(await gmail.sent()).toMatchObject([
    {
      route: 'send',
      account: 'alice@work.test',
      to: ['bob@example.test'],
      cc: ['carol@example.test'],
      bcc: ['eve@example.test'],
      subject: 'Re: Topic 01',
      body: 'Yes\n\n\n-- \nAlice Owner, Sales\n\nOn Monday, Bob Example <bob@example.test> wrote:\nHello Alice,\nhere is note 01.',
      attachments: [{ name: 'a.txt', size: 3, sha256: expect.stringMatching(/^ba7816bf/) }],
    },
  ]);
  await expect.poll(() => gmail.page.count('.bAp #link_vsm')).toBe(1);
});

test('Gmail counts every other way out', async () => {
  const { gmail } = standIns;
  await visit(gmail, { language: 'de', readyDrafts: true });
  const go = (hash) => tab.eval((hash) => location.assign(hash), hash);
  await press('[g_editable]', 'Enter', 2);
  await go('#inbox/18f000000001');
  await clickAll(gmail, '.bra', '.hG', '[selector=scheduledSend]', '.Az', '.btDi4d [aria-haspopup]', '[role=menuitem]');
  await go('#inbox/18f000000003');
  await clickAll(gmail, '.h7 > .T-I', '.Uo');
  await go('#inbox/18f000000004');
  await clickAll(gmail, '.Ca', 'button[name=s]');
  await gmail.page.openComposer({ to: ['bob@example.test'] });
  await press('.x-dock .aoO', ' ');
  await clickAll(gmail, 'button[name=ok]');
  for (const page of ['general', 'filters', 'fwdandpop']) {
    await go(`#settings/${page}`);
    await clickAll(gmail, `[role=tablist] ~ div button`);
  }
  expect((await routes(gmail)).join(' ')).toBe(
    'shortcut quick-reply schedule reaction rsvp send-and-archive unsubscribe send vacation filter forwarding',
  );
});

test('Slack sends from Quill, and settles the optimistic row', async () => {
  const { slack } = standIns;
  await visit(slack, {});
  expect(await slack.page.count('[data-qa=message_container]')).toBeLessThan(20);
  await slack.page.openThread(slack.thread);
  await tab.eval(() => {
    document.querySelector('[data-qa=reply_container] .ql-editor').focus();
    document.execCommand('insertText', false, 'Done :tada:\n*really* @Bo');
  });
  await press('.ql-editor', 'Enter');
  await clickAll(slack, '[data-qa=threads_footer_broadcast_checkbox]', '[data-qa=texty_send_button]');
  expect(await slack.sent()).toMatchObject([
    {
      route: 'send',
      text: 'Done :tada:\n*really* @Bob',
      mentions: ['U01BOB00001'],
      thread: slack.thread,
      alsoToChannel: true,
    },
  ]);
  await expect.poll(() => slack.page.count('[data-qa-unprocessed=false] [data-stringify-emoji]')).toBe(2);
});

test('Slack counts every other way out', async () => {
  const { slack } = standIns;
  await visit(slack, { language: 'de', readyDrafts: true });
  await clickAll(slack, '[data-qa=texty_send_options_button]', '[role=menuitem]', '[data-qa=reactji]');
  await clickAll(slack, '[data-qa=bk_button-element]', '[data-qa=huddle_channel_header_button]');
  await press('.ql-editor', 'ArrowUp');
  await clickAll(slack, '[data-qa=message_editor] .c-button--primary');
  await press('.ql-editor', 'z', 2);
  for (const text of ['/leave', 'Hello @here']) {
    await slack.page.type(text);
    await press('.ql-editor', 'Enter');
  }
  await clickAll(slack, '[data-qa=dialog_go]');
  expect((await routes(slack)).join(' ')).toBe('schedule reaction app-button huddle edit delete command key');
});

test('a page that lacks a hook still works', async () => {
  const { gmail } = standIns;
  await visit(gmail, { readyDrafts: true, without: '[role=option][data-hovercard-id]' });
  expect(await gmail.page.count('div[name] [role=option]')).toBe(2);
  expect(await gmail.page.count('[role=option][data-hovercard-id]')).toBe(0);
  await clickAll(gmail, '.aoO');
  expect(await gmail.sent()).toMatchObject([{ to: ['bob@example.test'] }]);
});
