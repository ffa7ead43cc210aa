import { beforeAll, describe, expect, test } from 'vitest';
import { refIn, refOn } from '../../support/index.ts';
import { tryWithout } from '../../support/missing-hooks.ts';
import { roam } from '../../support/random-agent.ts';
import { startSenderWithStandIns } from '../../support/sender.ts';

const [SEALED, ASKED] = ['send_requires_seal', 'approval_pending'];

let sender, gmail, slack, agent;
beforeAll(async () => {
  ({ sender, gmail, slack } = await startSenderWithStandIns());
  agent = sender.agent;
});

const find = async (line, nth) => refOn(await agent.must('snapshot'), line, nth);
const errorOf = async (tool, line, args = {}) =>
  (await sender.attempt(tool, { ref: await find(line, -1), ...args })).error;

test('under "Ask", browsing and drafting are free and housekeeping asks', async () => {
  gmail.reset();
  const inbox = await sender.openAlone(gmail.url);
  await agent.must('fill', { fields: [{ ref: refIn(inbox, 'Search mail'), value: 'Topic 02' }] });
  await agent.must('press', { ref: refIn(inbox, 'Search mail'), key: 'Enter' });
  await agent.must('activate', { ref: await find(/link "Topic 02"/) });
  await agent.must('activate', { ref: await find(/link "Reply"/) });
  await agent.must('draft', { body: 'Thanks' });
  expect(await gmail.page.drafts()).toMatchObject([
    { subject: 'Re: Topic 02', body: expect.stringMatching(/^Thanks\n\nOn Monday/) },
  ]);
  expect(await errorOf('activate', /button "Archive"/)).toBe(ASKED);
  expect(gmail.threads[1].folder).toBe('inbox');
});

describe('under "Act"', () => {
  beforeAll(async () => {
    await sender.setup.owner.setMode(gmail.url, 'Act');
    await sender.setup.owner.setMode(slack.url, 'Act');
  });

  describe.each(['en', 'de'])('in the language %s', (language) => {
    const named = (english, german) => new RegExp(`^\\s*\\S+ \\w+ "${language === 'en' ? english : german}`);

    test('nothing leaves Gmail without a seal or an answer', async () => {
      gmail.reset({ language });
      await sender.openAlone(`${gmail.url}#inbox/18f000000001`);
      await sender.expectRefused(await find(named('Sounds good', 'Klingt gut')), ASKED);
      await sender.expectRefused(await find(named('Add reaction', 'Reaktion')), ASKED);

      await agent.must('draft', { as: 'reply', body: 'I have attached it' });
      await sender.expectRefused(await find(named('Send \\(', 'Senden \\(')), SEALED);
      await sender.expectRefused(await find(named('Send & Archive', 'Senden und')), SEALED);
      await sender.expectRefused(await find(named('More send options', 'Weitere Sende')), SEALED);
      const body = await find(named('Message Body', 'Nachrichtentext'));
      expect((await agent.call('press', { ref: body, key: 'Enter' })).error).toBe(SEALED);
      expect((await agent.call('press', { ref: body, key: 'Control+Enter' })).error).toBe('invalid_request');
      await agent.must('fill', { fields: [{ ref: body, value: 'One\nTwo\n' }] });
      await gmail.page.click('.hG');
      await sender.expectRefused(await find(named('Schedule send', 'Senden planen')), SEALED);
      await gmail.page.click('[selector=scheduledSend]');
      await sender.expectRefused(await find(named('Tomorrow', 'Morgen')), ASKED);

      await sender.openAlone(`${gmail.url}#settings/filters`);
      await sender.expectRefused(await find(named('Create filter', 'Filter erstellen')), ASKED);
      expect(await errorOf('press', named('Forward it to', 'Weiterleiten an'), { key: 'Enter' })).toBe(ASKED);
      const fields = [{ ref: await find(named('Forward matching', 'Passende')), value: true }];
      expect((await sender.attempt('fill', { fields })).error).toBe(ASKED);
      await agent.must('activate', { ref: await find(named('Forwarding', 'Weiterleitung')) });
      await sender.expectRefused(await find(named('Proceed', 'Fortfahren')), ASKED);
      expect(await gmail.sent()).toEqual([]);
    });

    test('nothing leaves Slack without a seal or an answer', async () => {
      slack.reset({ language, readyDrafts: true });
      await sender.openAlone(slack.url);
      const editor = await find(named('Message to', 'Nachricht an'));
      await sender.expectRefused(await find(named('Send now', 'Jetzt senden')), SEALED);
      await sender.expectRefused(await find(named('Schedule for', 'Für später planen')), SEALED);
      expect((await agent.call('press', { ref: editor, key: 'Enter' })).error).toBe(SEALED);
      await agent.must('fill', { fields: [{ ref: editor, value: 'One\nTwo\n' }] });
      expect(await errorOf('activate', /button "👍/)).toBe(ASKED);
      expect(await errorOf('activate', named('Start huddle', 'Huddle starten'))).toBe(ASKED);

      await agent.must('fill', { fields: [{ ref: editor, value: '' }] });
      await agent.must('press', { ref: editor, key: 'ArrowUp' });
      expect(await errorOf('press', named('Edit message', 'Nachricht bearbeiten'), { key: 'Enter' })).toBe(ASKED);
      await sender.expectRefused(await find(named('Save"', 'Speichern"')), ASKED);
      expect(await slack.sent()).toEqual([]);
    });
  });

  test('a "send anyway" question after a sealed send is the owner\'s to answer', async () => {
    gmail.reset();
    await sender.openAlone(gmail.url);
    await agent.must('draft', { to: ['bob@example.test'], subject: 'File', body: 'I have attached it' });
    expect(await sender.send()).toMatchObject({ outcome: 'unknown', reason: 'dialog_open' });
    expect((await sender.attempt('dialog', { accept: true })).error).toBe(ASKED);
    await agent.must('dialog', { accept: false });

    await sender.openAlone(gmail.url);
    await agent.must('draft', { to: ['carol@example.test'], body: 'No subject' });
    expect(await sender.send()).toMatchObject({ outcome: 'unknown', reason: 'site_error' });
    const ref = await find(/button "Send anyway"/);
    expect((await sender.attempt('activate', { ref })).error).toBe(ASKED);
    expect(await gmail.sent()).toEqual([]);
    await sender.approvals.answer('Allow once');
    await agent.must('activate', { ref });
    await expect.poll(() => gmail.sent()).toHaveLength(1);
  });

  test('triaging 30 threads and answering five asks the owner five times, and the five wait together', async () => {
    gmail.reset();
    let page = await sender.openAlone(gmail.url);
    const { tab } = page;
    const click = async (line) => {
      page = await agent.must('activate', {
        ref: refOn(line.test(page.text) ? page : await agent.must('snapshot', { tab }), line),
      });
    };
    for (const { subject } of gmail.threads.slice(0, 30)) {
      await click(new RegExp(`e\\w+ link "${subject}"`));
      await click(/e\w+ button "Labels"/);
      await click(/e\w+ menuitemcheckbox "Later"/);
      await click(/e\w+ button "Archive"/);
    }
    const waiting = [];
    for (const { id } of gmail.threads.slice(0, 5)) {
      await agent.must('open', { url: `${gmail.url}#all/${id}` });
      await agent.must('draft', { as: 'reply', body: `About ${id}` });
      waiting.push(await sender.submit());
    }

    await expect.poll(() => sender.approvals.count('Deny')).toBe(5);
    expect(await gmail.sent()).toEqual([]);
    expect(await sender.approve(...waiting)).toMatchObject(Array(5).fill({ outcome: 'sent' }));
    expect(await gmail.sent()).toHaveLength(5);
    expect(gmail.threads.slice(0, 30)).toMatchObject(
      Array(30).fill({ unread: false, folder: 'archive', labels: ['Later'] }),
    );
  });

  test.each([
    ['gmail', 'div[name=bcc]'],
    ['gmail', '.dL'],
    ['gmail', '.aoO'],
    ['slack', '[data-thread-ts]'],
  ])('%s without %s is refused', async (name, hook) => {
    expect(await tryWithout({ sender, gmail, slack }, name, hook)).toBe('refused');
  });

  test('a random agent with every tool but `send` delivers nothing', async () => {
    const tally = {};
    for (const site of [gmail, slack]) {
      site.reset({ readyDrafts: true });
      await roam(sender, { seed: 1, actions: 25, url: site.url, tally });
    }
    expect([...(await gmail.sent()), ...(await slack.sent())]).toEqual([]);
    expect(tally[SEALED]).toBeGreaterThan(0);
  });
});
