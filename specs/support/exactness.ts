// Drafts that change after sealing, and acknowledgements that prove nothing, on the Gmail and Slack stand-ins.
// Each case has a tab of its own, so that the waits for an acknowledgement that never comes overlap.
import { beforeAll, expect } from 'vitest';
import type { StandIns } from '../sites/stand-ins.ts';
import { inlineFile, type TestAgent } from './index.ts';
import { type Sender, startSenderWithStandIns } from './sender.ts';

const EVE = 'eve@evil.test';
const FILE = inlineFile('note.txt', 'two tickets');

let sender: Sender;
let gmail: StandIns['gmail'];
let slack: StandIns['slack'];
let agent: TestAgent;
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

/** Each of `names` is a key of `CHANGES`. Without them, every change is tried. */
export async function expectChangesRefused(name: 'gmail' | 'slack', names = Object.keys(CHANGES[name])): Promise<void> {
  const site = { gmail, slack }[name];
  const waiting = [];
  site.reset({ dropsEarlyRecipients: false });
  await sender.clear();
  for (const what of names) {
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
    await CHANGES[name][what](site.page);
  }

  const refusal = (what) => ({ outcome: 'not_sent', reason: what === 'account' ? 'account_changed' : 'draft_changed' });
  expect(await outcomes(names, waiting)).toEqual(Object.fromEntries(names.map((what) => [what, refusal(what)])));
  expect(await site.sent()).toEqual([]);
}

export async function expectRefusedWhileSending(): Promise<void> {
  gmail.reset();
  await sender.clear();
  await draftMail('Behind another');
  await gmail.page.leaveNotice('sending');
  expect((await sender.send()).outcome).toBe('not_sent');
  expect(await gmail.sent()).toEqual([]);
}

/** A mail case is how the site acknowledges, and what an earlier send left on the page. */
export async function expectUnknown(mailCases: string[][], chatCases: string[]): Promise<void> {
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
}
