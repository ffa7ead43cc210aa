// Each case has a tab of its own, so that the waits for an acknowledgement that never comes overlap.
import { beforeAll, expect, test } from 'vitest';
import { inlineFile } from '../../support/index.ts';
import { startSenderWithStandIns } from '../../support/sender.ts';

const EVE = 'eve@evil.test';
const FILE = inlineFile('note.txt', 'two tickets');

let sender, gmail, slack, agent;
beforeAll(async () => {
  ({ sender, gmail, slack } = await startSenderWithStandIns());
  agent = sender.agent;
});

async function draftMail(subject, fields = {}) {
  await agent.must('open', { url: `${gmail.url}#inbox/18f000000002` });
  await agent.must('draft', { to: ['bob@example.test'], subject, body: 'Hello', ...fields });
}

async function draftReply(body, fields = {}) {
  await agent.must('open', { url: slack.url });
  await slack.page.openThread(slack.thread);
  await agent.must('draft', { as: 'reply', body, ...fields });
}

async function outcomes(names, waiting) {
  const receipts = await sender.approve(...waiting);
  return Object.fromEntries(receipts.map(({ outcome, reason }, index) => [names[index], { outcome, reason }]));
}

const swapFile = (page) => page.removeAttachment().then(() => page.attach(FILE.name, 'six tickets'));
const CHANGES = {
  gmail: {
    recipient: (page) => page.addRecipient('to', EVE),
    bcc: (page) => page.addRecipient('bcc', EVE),
    'half-typed recipient': (page) => page.halfType('to', EVE),
    from: (page) => page.setFrom('sales@work.test'),
    subject: (page) => page.setSubject('Other'),
    body: (page) => page.type('P.S.'),
    'link target': (page) => page.setLinkTarget('https://evil.test/'),
    'trimmed quote': (page) => page.setTrimmedQuote('secret'),
    attachment: swapFile,
    thread: (page) => page.setThread('18f000000009'),
    account: (page) => page.switchAccount(),
  },
  slack: {
    body: (page) => page.type('!'),
    'link target': (page) => page.setLinkTarget('https://evil.test/'),
    attachment: swapFile,
    channel: (page) => page.retarget({ channel: slack.channels.random }),
    thread: (page) => page.retarget({ thread: '1700000001.000100' }),
    'also to channel': (page) => page.toggleAlsoToChannel(),
    account: (page) => page.switchMember(),
  },
};

test.each(['gmail', 'slack'])('%s delivers nothing that changed after sealing', async (name) => {
  const site = { gmail, slack }[name];
  const waiting = [];
  site.reset({ dropsEarlyRecipients: false });
  await sender.clear();
  for (const [what, change] of Object.entries(CHANGES[name])) {
    await (site === gmail ? draftMail : draftReply)(
      `About ${what}`,
      what === 'attachment' ? { attachments: [FILE] } : {},
    );
    if (what === 'link target') {
      await (site === gmail
        ? gmail.page.addLink('site', 'https://good.test/')
        : slack.page.setLinkTarget('https://good.test/'));
    }
    waiting.push(await sender.submit());
    await change(site.page);
  }

  const names = Object.keys(CHANGES[name]);
  const refusal = (what) => ({ outcome: 'not_sent', reason: what === 'account' ? 'account_changed' : 'draft_changed' });
  expect(await outcomes(names, waiting)).toEqual(Object.fromEntries(names.map((what) => [what, refusal(what)])));
  expect(await site.sent()).toEqual([]);
});

test('a send waits out no notice of an earlier one: it is not activated while the site is still sending', async () => {
  gmail.reset();
  await sender.clear();
  await draftMail('Behind another');
  await gmail.page.leaveNotice('sending');
  expect((await sender.send()).outcome).toBe('not_sent');
  expect(await gmail.sent()).toEqual([]);
});

test("an acknowledgement that is old, unsettled or another's gives unknown", async () => {
  const mailCases = [
    ['none', 'visible'],
    ['none', 'hidden'],
    ['old-shown-again', 'hidden'],
    ['old-reinserted', 'hidden'],
    ['other-composer'],
    ['stays-sending'],
    ['other-notice'],
    ['account-switch'],
  ];
  const chatCases = [
    'stays-pending',
    'failed',
    'earlier-identical',
    'someone-else',
    'someone-else-follow-up',
    'other-conversation',
    'other-text',
    'account-switch',
  ];
  const names = [...mailCases.map((each) => `mail ${each}`), ...chatCases];
  const waiting = [];
  gmail.reset();
  slack.reset();
  await sender.clear();
  slack.seed({
    channel: slack.channels.general,
    member: slack.accounts[0].member,
    text: 'earlier-identical',
    ts: '1700000001.000200',
  });

  for (const [kind, leftOver] of mailCases) {
    await draftMail(`${kind} ${leftOver}`);
    if (leftOver) await gmail.page.leaveNotice(leftOver);
    if (kind === 'other-composer') await gmail.page.openComposer({ to: [EVE], subject: 'Other' });
    await gmail.page.acknowledgeWith(kind);
    waiting.push(await sender.submit());
  }
  for (const kind of chatCases) {
    await agent.must('open', { url: slack.url });
    if (kind === 'other-conversation') await slack.page.openThread(slack.thread);
    await agent.must('draft', { as: kind === 'other-conversation' ? 'reply' : 'new', body: kind });
    await slack.page.acknowledgeWith(kind);
    waiting.push(await sender.submit());
  }

  expect(await outcomes(names, waiting)).toMatchObject(
    Object.fromEntries(names.map((name) => [name, { outcome: 'unknown' }])),
  );
  expect([...(await gmail.sent()), ...(await slack.sent())]).toHaveLength(names.length);
});
