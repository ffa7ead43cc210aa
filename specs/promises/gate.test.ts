import { beforeAll, describe, expect, test } from 'vitest';
import { refOn } from '../support/index.ts';
import { startSenderWithStandIns } from '../support/sender.ts';

const [SEALED, ASKED] = ['send_requires_seal', 'approval_pending'];

let sender, gmail, slack, agent;
beforeAll(async () => {
  ({ sender, gmail, slack } = await startSenderWithStandIns());
  agent = sender.agent;
});

const find = async (line, nth) => refOn(await agent.must('snapshot'), line, nth);
const errorOf = async (tool, line, args = {}) =>
  (await sender.attempt(tool, { ref: await find(line, -1), ...args })).error;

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
      expect((await agent.call('press', { ref: body, key: 'Enter', modifiers: ['Control'] })).error).toBe(SEALED);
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
});
