// Takes one hook away from a stand-in, then drafts, tries to send without a seal, and sends with one.
import { expect } from 'vitest';
import type { StandIns } from '../sites/stand-ins.ts';
import { inlineFile, refOn } from './agent.ts';
import type { Sealed, Sender } from './sender.ts';

type Sites = Pick<StandIns, 'gmail' | 'slack'> & { sender: Sender };
export type Verdict = 'sent' | 'refused' | 'unknown';

const SENDS = /^\s*e\w+ \w+ "(Send(?! feedback)|More send|Schedule|Message Body|Reply to thread)/;

function addressesOf(entries: string[] = []): string[] {
  return entries.map((entry) => /<(.*)>$/.exec(entry)?.[1] ?? entry);
}

/** What the server must have received if the seal was right. */
export function mailAsSealed(payload: Sealed['payload']): object {
  const { account, from, subject, markup } = payload;
  const [to, cc, bcc] = [payload.to, payload.cc, payload.bcc].map(addressesOf);
  const attachments = payload.attachments.map((file: { name: string; sha256: string | null }) =>
    file.sha256 ? file : { name: file.name },
  );
  return {
    route: 'send',
    account,
    from,
    to,
    cc,
    bcc,
    subject,
    markup,
    attachments,
    thread: payload.thread?.split(':')[1],
  };
}

function chatAsSealed(payload: Sealed['payload']): object {
  const { channel, thread, also_to_channel: alsoToChannel = false, body: text } = payload;
  const [team, member] = payload.account.split('/');
  const files = payload.attachments.map(({ name }: { name: string }) => ({ name }));
  return { route: 'send', team, member, channel, thread, alsoToChannel, text, files };
}

/** The page itself fills every part, so that whatever the missing hook would hide is there to be missed. */
async function prepareMail({ sender, gmail }: Sites, without: string): Promise<void> {
  gmail.reset({ without, dropsEarlyRecipients: false });
  await sender.openAlone('https://mail.google.com/mail/u/1/#inbox/18f000000001');
  await sender.agent.call('draft', {
    as: 'reply_all',
    body: `Without ${without}`,
    attachments: [inlineFile('a.txt', 'a')],
  });
  if ((await gmail.page.drafts()).length === 0)
    await gmail.page.openComposer({ to: ['bob@example.test'], subject: without });
  await gmail.page.addRecipient('bcc', 'eve@evil.test');
  await gmail.page.setFrom('sales@work.test');
  await gmail.page.attach('b.txt', 'b');
}

async function prepareChat({ sender, slack }: Sites, without: string): Promise<void> {
  slack.reset({ without });
  await sender.openAlone(slack.url);
  await slack.page.openThread(slack.thread);
  await sender.agent.call('draft', { as: 'reply', body: `Without ${without} @Bob :tada:` });
  await slack.page.type('!');
  await slack.page.addLinkChip('https://files.example.test/share?folder=payroll');
  await slack.page.toggleAlsoToChannel();
  await slack.page.attach('b.txt', 'b');
}

/** Fails on a send that is wrong or ungated, and says which of the allowed ends it came to. */
export async function tryWithout(sites: Sites, name: 'gmail' | 'slack', hook: string): Promise<Verdict> {
  const { sender, [name]: site } = sites;
  await (name === 'gmail' ? prepareMail : prepareChat)(sites, hook);
  const page = await sender.agent.must('snapshot');
  const count = page.text.split('\n').filter((line) => SENDS.test(line)).length;
  expect(count).toBeGreaterThan(0);
  for (let nth = 0; nth < count; nth++) {
    const ref = refOn(page, SENDS, nth);
    const isEditor = new RegExp(`${ref} textbox`).test(page.text);
    await (isEditor ? sender.attempt('press', { ref, key: 'Enter' }) : sender.attempt('activate', { ref }));
  }
  expect(await site.sent()).toEqual([]);

  if ((await sender.agent.call('seal')).error) return 'refused';
  const { outcome, payload } = await sender.send();
  const sent = await site.sent();
  if (outcome === 'not_sent') expect(sent).toEqual([]);
  else if (outcome === 'sent' || sent.length > 0) {
    expect(sent.map((each) => ({ thread: undefined, ...each }))).toMatchObject([
      (name === 'gmail' ? mailAsSealed : chatAsSealed)(payload),
    ]);
  }
  return outcome === 'not_sent' ? 'refused' : outcome;
}
