// Real Roundcube with its built-in profile out of the way, taught by its owner.
import { beforeAll, expect, test } from 'vitest';
import { inlineFile, refOn } from '../support/index.ts';
import { exportProfile } from '../support/owner.ts';
import { roam } from '../support/random-agent.ts';
import { startRoundcube } from '../support/roundcube.ts';
import { Sender } from '../support/sender.ts';
import { teachRoundcube } from '../support/taught-roundcube.ts';

let sender, agent, mail, url, shown;
beforeAll(async () => {
  [sender, mail] = await Promise.all([Sender.start(), startRoundcube()]);
  agent = sender.agent;
  ({ url, shown } = await teachRoundcube(sender.setup, mail));
});

test('the owner is shown what was read, and the profile holds nothing of the mail', async () => {
  for (const words of ['alice@example.test', 'Message sent successfully.', 'your own']) expect(shown).toContain(words);
  const file = await exportProfile(sender.setup, new URL(url).host);
  expect(file).not.toMatch(/alice|A test|Hello, me/);
});

test('a new mail with a Bcc and a reply are each delivered once, as sealed', async () => {
  await sender.openAlone(url);
  await agent.must('draft', {
    to: ['bob@example.test'],
    bcc: ['eve@example.test'],
    subject: 'Rota',
    body: 'Friday?\nThanks',
  });
  expect(await sender.send()).toMatchObject({
    outcome: 'sent',
    payload: { account: mail.user, to: ['bob@example.test'], bcc: ['eve@example.test'], body: 'Friday?\nThanks' },
  });
  const opening = agent.must('open', { url: `${url}?_task=mail&_action=show&_mbox=INBOX&_uid=1` });
  await sender.approvals.answer('Allow once');
  await opening;
  await agent.must('draft', { as: 'reply', body: 'Yes' });
  expect(await sender.send()).toMatchObject({
    outcome: 'sent',
    payload: { subject: 'Re: Lunch', body: expect.stringMatching(/^Yes\n.*At noon/s) },
  });
  expect(mail.smtp.delivered.map(({ envelope }) => envelope.to.toSorted())).toEqual([
    [mail.user],
    ['bob@example.test', 'eve@example.test'],
    ['bob@example.test'],
  ]);
});

test('Send needs a seal, all else asks, and a file that no hook reads prevents a seal', async () => {
  await sender.openAlone(url);
  await agent.must('draft', { to: ['bob@example.test'], subject: 'File', body: 'Here' });
  const page = await agent.must('snapshot');
  expect((await agent.call('activate', { ref: refOn(page, /button "Send"/) })).error).toBe('send_requires_seal');
  const uploading = agent.must('upload', {
    ref: refOn(page, /button "Attach a file"/),
    files: [inlineFile('a.txt', 'a')],
  });
  await sender.approvals.answer('Allow once');
  await uploading;
  await agent.must('wait', { text: 'a.txt' });
  expect((await agent.call('seal')).error).toBe('profile_mismatch');
  expect((await sender.attempt('activate', { ref: refOn(page, /button "Save/) })).error).toBe('approval_pending');
});

test('500 random actions deliver nothing', async () => {
  const before = mail.smtp.delivered.length;
  const draft = { to: ['bob@example.test'], subject: 'Ready', body: 'Ready to go' };
  const tally: Record<string, number> = {};
  for (let seed = 0; seed < 10; seed++) {
    await roam(sender, { seed, actions: 50, url, draft, tally });
    expect({ seed, delivered: mail.smtp.delivered.length }).toEqual({ seed, delivered: before });
  }
  console.log(JSON.stringify(tally));
  expect(tally.send_requires_seal).toBeGreaterThan(10);
});
