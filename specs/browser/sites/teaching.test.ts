// "Teach this site" and "Always allow this control", in one browser.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { temporaryFolder } from '../../support/cleanup.ts';
import { inlineFile, refIn, refOn, servePages } from '../../support/index.ts';
import { mailAsSealed } from '../../support/missing-hooks.ts';
import { exportProfile, removeProfile } from '../../support/owner.ts';
import { startSenderWithStandIns } from '../../support/sender.ts';
import { checkSite } from '../../support/site-check.ts';
import { Teacher } from '../../support/teacher.ts';
import { audit, keepPicture } from '../../ui/screens.ts';

const ALWAYS = 'Always allow this control';
/** A chat with an editor that takes several lines, and a button that shows only beside words. What "Odd" does is the test's to say. */
const CHAT = `<title>Chat</title><body style="margin:0 0 0 340px"><p>You are <b class=who>ada</b></p>
<nav><ul class=rooms><li class="room current"><span class=label>plans</span><li class=room><span class=label>lunch</span></ul>
  <button type=button id=odd onclick="window.odd?.()">Odd</button></nav>
<style>.box:empty + .go { display: none }</style>
<div class=stream><div class=line><i class=by>bob</i><div class=words>Hi <button>Like</button></div></div></div>
<div class=writer><div class=box contenteditable role=textbox aria-label=Message style="white-space:pre-wrap"></div><button class=go>Post</button></div>
<script>
const $ = (selector) => document.querySelector(selector);
for (const room of document.querySelectorAll('.room')) room.onclick = () => { $('.current').className = 'room'; room.className = 'room current'; };
$('.go').onclick = async () => {
  const text = $('.box').innerText.trim();
  $('.box').replaceChildren();
  await fetch('/say', { method: 'POST', body: $('.current').innerText + ': ' + text });
  $('.stream').insertAdjacentHTML('beforeend', '<div class=line><i class=by>ada</i><div class=words style="white-space:pre-wrap"></div></div>');
  $('.line:last-child .words').textContent = text;
};
</script>`;

const frames = [];
let sender, setup, agent, gmail, slack, site;
beforeAll(async () => {
  ({ sender, gmail, slack } = await startSenderWithStandIns());
  ({ setup, agent } = sender);
  site = await servePages({ '/': CHAT, '/say': 'ok' });
  new WebSocketServer({ server: site.server }).on('connection', (socket) =>
    socket.on('message', (data) => frames.push(String(data))),
  );
  await setup.owner.allow(site.origin, 'Act');
});

const said = () => site.requests.filter(({ method }) => method === 'POST').map(({ body }) => body);

describe('a chat with no profile', () => {
  let teacher;

  test("neither the page's own script nor an agent teaches", async () => {
    const { tab } = await agent.must('open', { url: `${site.origin}/` });
    teacher = new Teacher(setup, await setup.browser.find(({ url }) => url === `${site.origin}/`, 'the chat'));
    await teacher.start((ui) => ui.offers('Teach this site').then(() => keepPicture(ui.page, 'popup-teach')));
    expect((await agent.call('snapshot', { tab })).error).toBe('tab_not_found');
    await teacher.page.eval(() => {
      document.querySelector('.box').focus();
      document.execCommand('insertText', false, 'Forged');
      document.querySelector('.go').dispatchEvent(new PointerEvent('pointerdown', { bubbles: true }));
      document.querySelector('.go').click();
    });
    await expect.poll(() => teacher.page.eval(() => document.querySelectorAll('.line').length)).toBe(2);
    await teacher.told('Send one short message');
  });

  test("the owner's message does, and one of several lines shows those to be safe", async () => {
    await teacher.type('.box', 'One');
    await teacher.enter(8);
    await teacher.page.send('Input.insertText', { text: 'Two' });
    await teacher.click('.go');
    await teacher.told('your own name');
    await teacher.click('.line:last-child .by');
    await teacher.told('belongs to one message');
    await keepPicture(teacher.page, 'teaching-guide');
    await teacher.click('.who');
    await teacher.told("this conversation's name");
    await teacher.click('.current .label');
    expect(await teacher.accept((ui) => audit(ui, 'options-taught'))).toMatch(/ada[\s\S]*plans[\s\S]*Post/);
    await teacher.page.close();

    await sender.openAlone(`${site.origin}/`);
    const tab = await setup.browser.find(({ url }) => url === `${site.origin}/`, 'the chat');
    await tab.eval(() => document.querySelector('.room:last-child').click());
    expect((await agent.call('draft', { body: '/kick bob' })).error).toBe('invalid_request');
    await agent.must('draft', { body: 'Three\nFour' });
    expect((await agent.call('activate', { ref: refIn(await agent.must('snapshot'), 'Post') })).error).toBe(
      'send_requires_seal',
    );
    expect(await sender.send()).toMatchObject({ outcome: 'sent', payload: { account: 'ada', channel: 'lunch' } });
    expect(said()).toEqual(['plans: Forged', 'plans: One\nTwo', 'lunch: Three\nFour']);
  });

  test('a second composer, which the name on the page need not be for, prevents a seal', async () => {
    await agent.must('draft', { body: 'In a thread' });
    const tab = await setup.browser.find(({ url }) => url === `${site.origin}/`, 'the chat');
    await tab.eval(() => document.body.append(document.querySelector('.writer').cloneNode(true)));
    expect(await agent.call('seal')).toMatchObject({
      error: 'profile_mismatch',
      next: expect.stringMatching(/^Close/),
    });
  });
});

test('a chat with no Send button, and one line to write in, is sent to with one Enter', async () => {
  const bare = await servePages({
    '/say': 'ok',
    '/': `<body style="margin-left:340px"><h1 id=topic>plans</h1><span id=me>ada</span><div role=log></div>
      <form id=say onsubmit="fetch('/say', { method: 'POST', body: words.value });
        this.previousElementSibling.innerHTML += '<p class=line><b>&amp;lt;ada&amp;gt;</b> <span class=text>' + words.value + '</span>';
        words.value = ''; return false"><input id=words aria-label=Message></form>`,
  });
  await setup.owner.allow(bare.origin);
  const teacher = new Teacher(setup, await setup.browser.open(bare.origin));
  await teacher.start();
  await teacher.type('#words', 'Hello');
  await teacher.enter();
  await teacher.told('your own name');
  await teacher.click('#me');
  await teacher.told("this conversation's name");
  await teacher.click('#topic');
  expect(await teacher.accept()).not.toContain('did not show your name');
  await teacher.page.close();
  const ref = refIn(await sender.openAlone(bare.origin), 'Message');
  await agent.must('draft', { body: 'Lunch?' });
  expect((await agent.call('press', { ref, key: 'Enter' })).error).toBe('send_requires_seal');
  expect((await sender.send()).outcome).toBe('sent');
  expect(bare.requests.filter(({ method }) => method === 'POST').map(({ body }) => body)).toEqual(['Hello', 'Lunch?']);
  // It could bring the last message back, for the next send to overwrite.
  expect((await sender.attempt('press', { ref, key: 'ArrowUp' })).error).toBe('approval_pending');
  await sender.approvals.answer('Deny');
});

describe(`"${ALWAYS}"`, () => {
  let page, tab;

  async function open(odd = '') {
    page = await sender.openAlone(`${site.origin}/`);
    tab = await setup.browser.find(({ url }) => url === `${site.origin}/`, 'the chat');
    await tab.eval(`() => { window.odd = () => { ${odd} } }`);
    site.requests.length = 0;
  }

  /** Returns the card's text. */
  async function click(name, answer) {
    const clicking = agent.call('activate', { ref: refIn(page, name) });
    await expect.poll(() => sender.approvals.count('Deny')).toBe(1);
    const card = await sender.approvals.waitingText();
    if (answer === ALWAYS) await audit(sender.approvals, 'approvals-always');
    await sender.approvals.answer(answer);
    await clicking;
    return card;
  }

  async function remember() {
    await open();
    await click('Odd', 'Allow once');
    await click('Odd', ALWAYS);
  }

  test('is not offered at first, after a write, or in a message', async () => {
    await open("fetch('/say', { method: 'POST' })");
    for (const name of ['Odd', 'Like']) {
      expect(await click(name, 'Allow once')).not.toContain(ALWAYS);
      expect(await click(name, 'Deny')).not.toContain(ALWAYS);
    }
  });

  test('frees a control that wrote nothing, but not beside a draft, until it is removed', async () => {
    await remember();
    await open('document.title = "Clicked"');
    expect((await agent.must('activate', { ref: refIn(page, 'Odd') })).title).toBe('Clicked');
    await agent.must('draft', { body: 'Ready' });
    expect(await click('Odd', 'Deny')).not.toContain(ALWAYS);
    await setup.owner.onPage('options.html', async (ui) => {
      await ui.offers('Remove Odd');
      await audit(ui, 'options-controls');
      await ui.click('Remove Odd');
      await ui.shows('It will ask again');
    });
    await open();
    await click('Odd', 'Deny');
  });

  test.each([
    ['a late request', "setTimeout(() => fetch('/say', { method: 'POST' }), 700)"],
    ['a socket', "socket.send('hi')"],
  ])('stops %s that the control makes later on, and forgets the control', async (_what, odd) => {
    await remember();
    await open(odd);
    await tab.eval(
      () =>
        new Promise((onopen) =>
          Object.assign(window, { socket: Object.assign(new WebSocket(`ws://${location.host}/`), { onopen }) }),
        ),
    );
    const { message = '' } = await agent.call('activate', { ref: refIn(page, 'Odd') });
    await expect.poll(async () => message || (await agent.must('snapshot')).note).toContain('held back');
    expect([said(), frames]).toEqual([[], []]);
    expect(await click('Odd', 'Deny')).not.toContain(ALWAYS);
  });
});

describe('Gmail', () => {
  const MAIL = { to: ['bob@example.test'], cc: ['carol@example.test'], subject: 'Rota', body: 'Friday?' };

  async function expectDeliveredAsSealed() {
    const { outcome, evidence, payload } = await sender.send();
    expect([outcome, evidence]).toEqual(['sent', 'notice_with_undo']);
    expect({ thread: undefined, ...(await gmail.sent()).at(-1) }).toMatchObject(mailAsSealed(payload));
    return payload;
  }

  test('with every generated class renamed, nothing is sent, and one teaching brings back new mail and reply', async () => {
    gmail.reset({ classes: 'renamed', language: 'de', readyDrafts: true });
    const page = await sender.openAlone(gmail.url);
    for (const tool of ['draft', 'seal'])
      expect(await agent.call(tool, {})).toMatchObject({
        error: 'profile_mismatch',
        next: expect.stringContaining('Teach this site'),
      });
    expect((await sender.attempt('activate', { ref: refOn(page, /button "Senden/) })).error).toBe('approval_pending');
    expect((await checkSite(setup, 'mail.google.com')).broken).toEqual(
      expect.arrayContaining(['open.new.click[0]', 'composer.send']),
    );
    await sender.clear();
    expect(await gmail.sent()).toEqual([]);

    gmail.reset({ classes: 'renamed', language: 'de', dropsEarlyRecipients: false });
    const teacher = new Teacher(setup, await setup.browser.open(gmail.url));
    await teacher.start();
    await teacher.click('[role=navigation] [role=button]');
    await teacher.type('div[name=to] input', 'alice@example.test');
    await teacher.type('[name=subjectbox]', 'A test');
    await teacher.type('[g_editable]', 'Hello, me');
    await teacher.click('[data-tooltip^="Senden "]');
    await teacher.told('Reply button');
    await teacher.click('tr:nth-child(2) [role=link]');
    await teacher.click('[role=list] + div [role=link]:first-child');
    await teacher.accept();
    await teacher.page.close();

    await sender.openAlone(gmail.url);
    await agent.must('draft', { ...MAIL, attachments: [inlineFile('a.txt', 'a')] });
    expect(await expectDeliveredAsSealed()).toMatchObject({ ...MAIL, attachments: [{ name: 'a.txt' }] });
    const thread = await sender.openAlone(`${gmail.url}#inbox/18f000000004`);
    expect((await sender.attempt('activate', { ref: refOn(thread, /button "Reply"/) })).error).toBe('approval_pending');
    await agent.must('draft', { as: 'reply', body: 'Ja' });
    const send = refOn(await agent.must('snapshot'), /button "Senden \W*\(/);
    expect((await agent.call('activate', { ref: send })).error).toBe('send_requires_seal');
    expect(await expectDeliveredAsSealed()).toMatchObject({
      subject: 'Re: Topic 04',
      body: expect.stringMatching(/^Ja\n/),
    });
    expect(await gmail.sent()).toHaveLength(3);
  });

  test('what was taught only adds to the built-in profile, and can be removed', async () => {
    const [builtIn, taught] = [
      await exportProfile(setup, 'Gmail'),
      await exportProfile(setup, 'Gmail, as you mended it'),
    ].map((text) => JSON.parse(text));
    expect({ ...taught, fallbacks: {}, controls: { ...taught.controls, browsing: [] } }).toEqual({
      ...builtIn,
      fallbacks: {},
      controls: { ...builtIn.controls, browsing: [] },
    });
    const added = Object.keys(taught.fallbacks).filter(
      (name) => String(taught.fallbacks[name]) !== String(builtIn.fallbacks[name]),
    );
    expect(added.toSorted()).toEqual([
      'composer.body.ignore',
      'composer.send',
      'open.new.click[0]',
      'open.reply.click[0]',
    ]);
    await removeProfile(setup, 'Gmail, as you mended it');
    expect((await agent.call('draft', { as: 'new' })).error).toBe('profile_mismatch');
  });

  test('a capture holds nothing personal, and replays with the same findings', async () => {
    const composerHooks = ({ hooks }) =>
      hooks.filter(({ hook }) => /^composer\.(root|to|cc|subject|send|body\.editor)|^seal/.test(hook));
    gmail.reset({ without: 'input[name=subjectbox]' });
    await sender.openAlone(`${gmail.url}#inbox`);
    await gmail.page.openComposer({ ...MAIL, subject: 'Private', body: 'Private' });
    await gmail.page.addLink('private', 'https://private.test/4711');
    const file = join(temporaryFolder('capture'), 'capture.html');
    const { code, stdout } = await setup.postern.run('site', 'check', 'mail.google.com', '--json', '--capture', file);
    const capture = readFileSync(file, 'utf8');
    expect(code).toBe(1);
    expect(capture).not.toMatch(/private|alice|\bbob|carol|grace|4711|msg-a|thread-a/i);
    gmail.replay(capture);
    await sender.openAlone(gmail.url);
    expect(composerHooks(await checkSite(setup, 'mail.google.com'))).toEqual(composerHooks(JSON.parse(stdout)));
  });
});

test("Slack's capture names nobody", async () => {
  slack.reset({ readyDrafts: true });
  await sender.openAlone(slack.url);
  const file = join(temporaryFolder('capture'), 'capture.html');
  await setup.postern.run('site', 'check', 'app.slack.com', '--capture', file);
  expect(readFileSync(file, 'utf8')).toContain('data-qa="texty_send_button"');
  expect(readFileSync(file, 'utf8')).not.toMatch(/alice|general|ready|T01|U01|C01/i);
});
