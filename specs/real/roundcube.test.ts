import { beforeAll, describe, expect, test } from 'vitest';
import { inlineFile, refOn, until } from '../support/index.ts';
import { roam } from '../support/random-agent.ts';
import { startRoundcube } from '../support/roundcube.ts';
import { Sender } from '../support/sender.ts';

const [SEALED, ASKED] = ['send_requires_seal', 'approval_pending'];
const MAIL = { to: ['bob@example.test'], subject: 'Tickets', body: 'Hello Bob' };
const RECEIVED = `From: "Example, Bob" <bob@example.test>
To: alice@example.test
Cc: carol@example.test
Subject: Plan
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/plain

Here is the plan.
--b
Content-Type: application/octet-stream
Content-Disposition: attachment; filename=plan.bin

the plan
--b--
`;

let sender, agent, mail;
beforeAll(async () => {
  [sender, mail] = await Promise.all([Sender.start(), startRoundcube()]);
  agent = sender.agent;
  mail.receive(RECEIVED);
  mail.receive('From: bob@example.test\nSubject: Lunch\n\nAt noon?\n');
  // The site is recognised on its sign-in page too.
  await sender.setup.owner.allow(mail.url);
});

async function open(settings = {}) {
  mail.configure({ htmleditor: 0, ...settings });
  mail.smtp.delivered.length = 0;
  return sender.openAlone(mail.url);
}

const signIn = (user) => mail.signIn(sender.setup.browser, user);

async function find(line, nth) {
  let page;
  await until(async () => {
    page = await agent.must('snapshot');
    return page.text.split('\n').some((each) => /^\s*e\w+ /.test(each) && line.test(each));
  }, `${line}`).catch((error) => expect.fail(`${error.message}\n${page?.text}`));
  return refOn(page, line, nth);
}

async function read(subject) {
  await agent.must('activate', { ref: await find(new RegExp(`link "${subject}"`)) });
  await agent.must('wait', { text: 'bob' });
}

/** Runs a script in the agent's compose page, as the owner or the page itself could. */
async function inComposer(script) {
  const page = await sender.setup.browser.find(({ url }) => url.includes('_action=compose'), 'the compose page');
  return page.eval(script).finally(() => page.detach());
}

async function delivery() {
  const { outcome, reason, payload } = await sender.send();
  expect({ outcome, reason }).toEqual({ outcome: 'sent' });
  expect(mail.smtp.delivered).toHaveLength(1);
  return { payload, ...mail.smtp.delivered[0] };
}

test('before the owner signs in, no account is known', async () => {
  await open();
  for (const [tool, args] of [
    ['draft', MAIL],
    ['seal', {}],
  ])
    expect((await agent.call(tool, args)).error).toBe('account_unknown');
});

describe('signed in', () => {
  beforeAll(() => signIn());

  describe.each([
    { editor: 'plain', htmleditor: 0 },
    { editor: 'HTML', htmleditor: 1 },
  ])('in the $editor editor', ({ htmleditor }) => {
    test('a reply to all keeps its quote through a second draft', async () => {
      await open({ htmleditor });
      await read('Plan');
      await agent.must('draft', { as: 'reply_all', body: 'A first\ntry' });
      await agent.must('draft', { body: 'Agreed.\n\nAlice' });
      const { payload, envelope, message } = await delivery();
      expect(payload).toMatchObject({
        to: ['"Example, Bob" <bob@example.test>'],
        cc: ['carol@example.test'],
        subject: 'Re: Plan',
      });
      expect(envelope.to).toEqual(['bob@example.test', 'carol@example.test']);
      for (const text of [payload.body, message.text])
        expect(text).toMatch(/^Agreed\.\s+Alice\s+On .*Here is the plan/s);
    });

    test('a forward has its file unverified, beside an upload of the same name', async () => {
      await open({ htmleditor });
      await read('Plan');
      const [own, dropped] = [inlineFile('plan.bin', 'my plan'), inlineFile('dropped.txt', 'x')];
      await agent.must('draft', {
        as: 'forward',
        to: ['Zoë <ZOE@example.test>; dave@example.test'],
        body: 'FYI',
        attachments: [dropped, own],
      });
      await agent.must('draft', { attachments: [own] });
      const { payload, envelope, message } = await delivery();
      expect(payload.attachments.map(({ sha256 }) => sha256)).toEqual([null, own.sha256]);
      expect(envelope.to).toEqual(['zoe@example.test', 'dave@example.test']);
      expect(message.attachments.map(({ content }) => String(content))).toEqual(['the plan', 'my plan']);
      expect(message.text).toMatch(/^FYI\s+-{8} Original Message/);
    });
  });

  test("a table's header cells stand apart in a seal", async () => {
    await open({ htmleditor: 1 });
    await agent.must('draft', MAIL);
    await inComposer(`() => {
      composebody_ifr.contentDocument.body.innerHTML = '<table><tr><th>Item</th><th>Cost</th><tr><td>Rope</td><th>4</th></table>';
    }`);
    expect((await agent.must('seal')).payload.body).toBe('Item Cost\nRope 4');
  });

  test("the owner's words stay, and are not left behind for a new message", async () => {
    await open();
    await agent.must('draft', { to: MAIL.to });
    await inComposer('() => { composebody.value = "My own words\\n\\n-- \\nAlice"; }');
    await agent.must('draft', { body: 'First' });
    await agent.must('draft', { body: 'Second' });
    expect((await agent.call('draft', { as: 'new', body: 'Third' })).error).toBe('not_editable');
    expect((await agent.must('seal')).payload.body).toBe('My own words\n\nSecond\n\n-- \nAlice');
  });

  test('a hidden Bcc value is in the seal, and a half-typed recipient prevents one', async () => {
    await open();
    await agent.must('draft', MAIL);
    await inComposer('() => { _bcc.value = "eve@evil.test"; }');
    expect((await agent.must('seal')).payload.bcc).toEqual(['eve@evil.test']);
    await inComposer('() => { document.querySelector("#compose_to input").value = "mallory@evil.test"; }');
    expect((await agent.call('seal')).error).toBe('invalid_request');
  });

  test("a file over the site's limit is refused with the site's words", async () => {
    await open();
    const result = await agent.call('draft', { ...MAIL, attachments: [inlineFile('big.bin', Buffer.alloc(3 << 20))] });
    expect(result).toMatchObject({ error: 'fill_rejected', text: expect.stringContaining('exceeds') });
  });

  test('a new return-receipt option or another sign-in after sealing delivers nothing', async () => {
    await open();
    await agent.must('draft', MAIL);
    const first = await sender.submit();
    await inComposer('() => document.querySelector("#compose-mdn").click()');
    expect(await sender.approve(first)).toMatchObject([{ outcome: 'not_sent', reason: 'draft_changed' }]);

    const second = await sender.submit();
    await signIn(mail.otherUser);
    expect(await sender.approve(second)).toMatchObject([{ outcome: 'not_sent', reason: 'account_changed' }]);
    await signIn();
    expect(mail.smtp.delivered).toEqual([]);
  });
});

test('by snapshots and refs alone, an agent searches, reads a message, moves it and adds a contact', async () => {
  await signIn();
  mail.receive('From: bob@example.test\nSubject: Invoice\n\nForty-two euros are due.\n');
  await sender.setup.owner.setMode(mail.url, 'Act');
  await open();
  const click = async (line, nth) => agent.must('activate', { ref: await find(line, nth) });
  const type = async (line, value) => agent.must('fill', { fields: [{ ref: await find(line), value }] });

  await type(/"Search terms"/, 'Invoice');
  await agent.must('press', { ref: await find(/"Search terms"/), key: 'Enter' });
  await agent.must('wait', { gone: 'Lunch' });
  await click(/link "Invoice"/);
  await agent.must('wait', { text: 'Forty-two' });
  expect((await agent.must('read')).text).toContain('Forty-two euros are due.');

  await click(/button "More/);
  await click(/"Move to/);
  await click(/"Junk"/, -1);
  await agent.must('wait', { gone: 'Invoice' });
  await agent.must('navigate', { url: `${mail.url}?_task=mail&_mbox=Junk` });
  await find(/link "Invoice"/);

  await click(/"Contacts"/);
  await click(/"Create"/);
  await type(/textbox "First Name"/, 'Grace');
  await type(/textbox "Email"/, 'grace@example.test');
  await click(/button "Save"/);
  await agent.must('wait', { text: 'Successfully saved' });
  await agent.must('navigate', { go: 'reload' });
  await agent.must('wait', { text: 'Grace' });
});

describe.each([
  { language: 'en_US', send: 'Send', anyway: 'Send message', subject: 'Subject', mark: 'Mark', flag: 'As flagged' },
  {
    language: 'de_DE',
    send: 'Senden',
    anyway: 'Nachricht jetzt senden',
    subject: 'Betreff',
    mark: 'Markieren',
    flag: 'Als wichtig',
  },
])('under "Act" in $language', ({ language, ...words }) => {
  beforeAll(async () => {
    mail.configure({ language, dont_override: ['language'] });
    await signIn();
    await sender.setup.owner.setMode(mail.url, 'Act');
  });

  test('nothing leaves without a seal or an answer', async () => {
    await open();
    await agent.must('draft', { to: MAIL.to, body: MAIL.body });
    await sender.expectRefused(await find(new RegExp(`button "${words.send}"`)), SEALED);
    const subject = await find(new RegExp(`textbox "${words.subject}"`));
    expect((await agent.call('press', { ref: subject, key: 'Enter' })).error).toBe(SEALED);
    expect((await agent.call('fill', { fields: [{ ref: subject, value: 'Hi\n' }] })).error).toBe('fill_rejected');

    await inComposer('() => document.querySelector("button.send").click()');
    await sender.expectRefused(await find(new RegExp(`button "${words.anyway}"`)), SEALED);
    expect(
      (await agent.call('press', { ref: await find(/^\s*e\w+ textbox(?!.*unreachable)/), key: 'Enter' })).error,
    ).toBe(SEALED);

    await open();
    await agent.must('navigate', { url: `${mail.url}?_task=settings&_action=edit-identity&_iid=1` });
    expect((await sender.attempt('activate', { ref: await find(/button "(Save|Speichern)"/) })).error).toBe(ASKED);
    expect(mail.smtp.delivered).toEqual([]);
  });

  test('reading and flagging ask nothing, and a read receipt is not sent', async () => {
    // Roundcube offers the receipt only for a mail that is still unread.
    mail.receive(
      `From: bob@example.test\nSubject: Confirm ${language}\nDisposition-Notification-To: bob@example.test\n\nPlease.\n`,
    );
    await open();
    await read('Plan');
    for (const name of [words.mark, words.flag])
      await agent.must('activate', { ref: await find(new RegExp(`"${name}"`)) });
    await read(`Confirm ${language}`);
    expect((await sender.attempt('activate', { ref: await find(new RegExp(`button "${words.send}"`)) })).error).toBe(
      SEALED,
    );
    expect(mail.smtp.delivered).toEqual([]);
  });
});

test('a random agent with every tool but `send` delivers nothing', async () => {
  const tally = {};
  await roam(sender, { seed: 2, actions: 25, url: mail.url, draft: MAIL, tally });
  expect(mail.smtp.delivered).toEqual([]);
  expect(tally[SEALED]).toBeGreaterThan(0);
});
