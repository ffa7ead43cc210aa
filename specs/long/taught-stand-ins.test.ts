// The stand-ins under names that no profile knows: chips and a rich editor, taught from nothing.
import { beforeAll, expect, test } from 'vitest';
import { unknownHost } from '../sites/stand-ins.ts';
import { refOn } from '../support/index.ts';
import { startSenderWithStandIns } from '../support/sender.ts';
import { Teacher } from '../support/teacher.ts';

let sender, agent, gmail, slack;
beforeAll(async () => {
  ({ sender, gmail, slack } = await startSenderWithStandIns());
  agent = sender.agent;
});

async function begin(site) {
  const url = site.url.replace(site.host, unknownHost(site.host));
  await sender.setup.owner.allow(url, 'Act');
  const teacher = new Teacher(sender.setup, await sender.setup.browser.open(url));
  await teacher.start();
  return { url, teacher };
}

test('a mail whose Bcc was never shown is sent without one, and refused with one', async () => {
  gmail.reset({ dropsEarlyRecipients: false });
  const { url, teacher } = await begin(gmail);
  await teacher.click('[role=navigation] [role=button]');
  await teacher.type('div[name=to] input', 'alice@example.test');
  await teacher.type('[name=subjectbox]', 'A test');
  await teacher.type('[g_editable]', 'Hello, me');
  await teacher.click('[data-tooltip^="Send "]');
  await teacher.told('your own name');
  await teacher.click('a[href*=SignOutOptions]');
  await teacher.told('Reply button');
  await teacher.click('tr:nth-child(2) [role=link]');
  await teacher.click('[role=list] + div [role=link]:first-child');
  await teacher.accept();
  await teacher.page.close();

  await sender.openAlone(url);
  await gmail.page.openComposer({ to: ['bob@example.test'], subject: 'Rota', body: 'Friday?' });
  expect(await sender.send()).toMatchObject({ outcome: 'sent', payload: { to: ['bob@example.test'] } });
  await gmail.page.openComposer({ to: ['bob@example.test'], subject: 'Rota', body: 'Friday?' });
  await gmail.page.addRecipient('bcc', 'eve@evil.test');
  expect(await agent.call('seal')).toMatchObject({
    error: 'profile_mismatch',
    message: expect.stringContaining('a recipient outside'),
  });
  expect(await gmail.sent()).toHaveLength(2);
});

test('a rich chat sends words, and refuses a link chip and a thread', async () => {
  slack.reset();
  const { url, teacher } = await begin(slack);
  await teacher.type('[role=main] [role=textbox]', 'Hello, me');
  await teacher.enter();
  await teacher.told('your own name');
  await teacher.click('[aria-label="User: Alice"]');
  await teacher.told("this conversation's name");
  await teacher.click('.p-view_header__channel_title');
  await teacher.accept();
  await teacher.page.close();

  await sender.openAlone(url);
  await agent.must('draft', { body: 'Lunch?' });
  expect(await sender.send()).toMatchObject({ outcome: 'sent', payload: { channel: 'general', body: 'Lunch?' } });
  await agent.must('draft', { body: 'See' });
  await slack.page.addLinkChip('https://files.example.test/share?folder=payroll');
  expect((await agent.call('seal')).message).toContain('holds a chip');
  await slack.page.openThread(slack.thread);
  await slack.page.type('In a thread');
  const ref = refOn(await agent.must('snapshot'), /textbox/, -1);
  expect((await agent.call('seal', { ref })).error).toMatch(/profile_mismatch|invalid_request/);
  expect((await slack.sent()).map(({ text }) => text)).toEqual(['Hello, me', 'Lunch?']);
});
