import { readFileSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { beforeAll, describe, expect, test } from 'vitest';
import { type Chat, serveChat } from '../sites/chat.ts';
import { type StandIns, startStandIns } from '../sites/stand-ins.ts';
import { defer, inTab, parseResult, refIn, type Setup, servePages, startPaired, stopWorker } from '../support/index.ts';
import { chooseProfile, exportProfile, importProfile, removeProfile } from '../support/owner.ts';
import { approveAndWait } from '../support/sender.ts';
import { checkSite } from '../support/site-check.ts';

const GUIDE = readFileSync(new URL('../../docs/add-a-site.md', import.meta.url), 'utf8');
const blocks = [...GUIDE.matchAll(/```jsonc\n([^`]*)```/g)].map(([, block]) => block);
const [guideProfile, mailKeys] = [blocks[0], blocks.at(-1)];

let setup: Setup;
let standIns: StandIns;
let chat: Chat;

beforeAll(async () => {
  [standIns, chat] = await Promise.all([startStandIns(), serveChat()]);
  defer(standIns.stop);
  setup = await startPaired(standIns.launch);
  await setup.owner.set('Allow sending', true);
});

describe('a chat that no built-in knows, by the guide', () => {
  const profile = () => guideProfile.replace('https://chat.example.com', chat.origin);
  const open = () => setup.agent.must('open', { url: chat.origin });

  test('has no draft until a profile is imported', async () => {
    await setup.owner.allow(chat.origin, 'Act');
    await open();
    expect((await setup.agent.call('draft', { body: 'Hi' })).error).toBe('profile_mismatch');
    expect(await checkSite(setup, chat.origin)).toMatchObject({ verdict: 'no_profile', code: 1 });
  });

  test('a bad selector is refused with its place, and a wrong one is found by the check', async () => {
    const said = await setup.owner.onPage('options.html', (ui) =>
      chooseProfile(ui, profile().replace('"#post"', '"#post >"')),
    );
    expect(said).toContain(/^Line 14.*$/m.exec(GUIDE)[0]);
    expect(said).not.toContain('Import this profile');

    await importProfile(setup, profile().replace('"#post"', '"#submit"'));
    expect(await checkSite(setup, chat.origin)).toMatchObject({
      verdict: 'broken',
      broken: ['composer.send', 'seal'],
      code: 1,
    });
  });

  test("the guide's file, saved on Windows, replaces it and gives the guide's report", async () => {
    const preview = await importProfile(setup, `\ufeff${profile().replaceAll('\n', '\r\n')}`);
    for (const words of ['It replaces "Huddlebox"', '#rooms a', '#mute', '#post']) expect(preview).toContain(words);
    await inTab(setup, `${chat.origin}/`, 'box.value = "private words"');
    const report = await setup.postern.cli('site', 'check', chat.origin);
    const promised = GUIDE.match(/^(fits|absent) {2,}.*$/gm);
    expect(promised.length).toBeGreaterThan(5);
    expect(report.split('\n')).toEqual(expect.arrayContaining(promised));
    expect(report).not.toMatch(/private|\bada\b|general|engine|127\.0/i);
    expect(await exportProfile(setup, 'Huddlebox')).toBe(profile());
  });

  test('drafts, is gated, and sends once, after the worker has restarted too', async () => {
    const { agent } = setup;
    await stopWorker(setup.browser);
    await expect
      .poll(async () => (await agent.call('open', { url: chat.origin })).error, { timeout: 60_000 })
      .toBeUndefined();
    await agent.must('draft', { body: 'Yes.\nIt runs.' });
    const page = await agent.must('snapshot');
    expect((await agent.call('activate', { ref: refIn(page, 'Post') })).error).toBe('send_requires_seal');
    expect((await agent.call('press', { ref: refIn(page, 'Message'), key: 'Enter' })).error).toBe('send_requires_seal');
    const liking = agent.call('activate', { ref: refIn(page, 'Like') });
    await setup.owner.answer('Deny');
    expect((await liking).error).toBe('denied');
    await agent.must('activate', { ref: refIn(page, 'Mute room') });
    expect(chat.sent).toEqual([]);

    const seal = await agent.must('seal');
    expect(seal.payload).toMatchObject({
      account: 'ada',
      channel: 'general',
      channel_name: 'General',
      body: 'Yes.\nIt runs.',
    });
    expect((await approveAndWait(setup, seal)).outcome).toBe('sent');
    expect(chat.sent).toEqual([{ room: 'general', user: 'ada', text: 'Yes.\nIt runs.' }]);
  });

  test('sends nothing when the room changes under the shared textarea', async () => {
    await setup.agent.must('open', { url: `${chat.origin}/?second` });
    await setup.agent.must('draft', { body: 'For everyone' });
    const seal = await setup.agent.must('seal');
    await inTab(setup, `${chat.origin}/?second`, 'rooms.lastElementChild.click()');
    expect(await approveAndWait(setup, seal)).toMatchObject({ outcome: 'not_sent', reason: 'draft_changed' });
    expect(chat.sent).toHaveLength(1);
  });

  test('once the profile is removed, the site is no longer in mode "Act"', async () => {
    await removeProfile(setup, 'Huddlebox');
    const page = await open();
    expect((await setup.agent.call('draft', { body: 'Hi' })).error).toBe('profile_mismatch');
    const posting = setup.agent.call('activate', { ref: refIn(page, 'Post') });
    await setup.owner.answer('Deny');
    expect((await posting).error).toBe('denied');
  });
});

test("the guide's keys for mail, and its commands, send a mail once", async () => {
  const site = await servePages({ '/': readFileSync(new URL('../sites/mail.html', import.meta.url), 'utf8') });
  await importProfile(setup, JSON.stringify({ ...parse(guideProfile), ...parse(mailKeys), origins: [site.origin] }));
  await setup.owner.allow(site.origin);
  const mail = { to: ['bob@example.test'], bcc: ['carol@example.test'], subject: 'Hi' };
  let last = {};
  for (const [, tool, json] of GUIDE.matchAll(/^postern call (\w+) '(.*)'$/gm)) {
    const own = {
      open: { url: site.origin },
      draft: mail,
      send: { snapshot_id: last.snapshot_id, digest: last.digest },
    }[tool];
    const calling = setup.postern.cli('call', tool, JSON.stringify({ ...JSON.parse(json), ...own }));
    if (tool === 'send') await setup.owner.answer('Approve and send');
    last = parseResult(await calling);
  }
  expect(last.outcome).toBe('sent');
  expect(site.records).toEqual(['bob@example.test||carol@example.test|Hi|Testing\nAda']);
});

describe('a built-in', () => {
  async function openGmail(options) {
    const { gmail } = standIns;
    for (const { tab } of (await setup.agent.must('tabs')).tabs) await setup.agent.must('close', { tab });
    gmail.reset({ readyDrafts: true, ...options });
    return setup.agent.must('open', { url: gmail.url });
  }

  test('is checked hook by hook, from the CLI and the popup, with nothing personal in the report', async () => {
    const { gmail, slack } = standIns;
    await openGmail({ readyDrafts: false });
    expect(await checkSite(setup, 'mail.google.com')).toMatchObject({ verdict: 'partial', broken: [], code: 0 });
    await gmail.page.openComposer({ to: ['bob@example.test'], subject: 'Private', body: 'Private' });
    await gmail.page.attach('private.txt', 'x');
    const drafts = await gmail.page.drafts();
    const reports = [await checkSite(setup, 'mail.google.com')];
    expect(reports[0].text).toMatch(/^fits +composer\.to\.chips\.name /m);
    for (const hook of ['[role=option][data-hovercard-id]', '.vI', 'input[name=subjectbox]', '.T-I-KE']) {
      await gmail.page.removeHook(hook);
      reports.push(await checkSite(setup, 'mail.google.com'));
    }
    await setup.agent.must('open', { url: slack.url });
    reports.push(await checkSite(setup, 'app.slack.com'));
    expect(reports.map(({ broken }) => broken)).toEqual([
      [],
      ['seal'],
      ['seal'],
      ['composer.subject', 'seal'],
      ['open.new.click[0]', 'composer.subject', 'seal'],
      [],
    ]);
    expect(reports[2].text).toMatch(/^fits +composer\.attachments\.name +By fallback 1/m);
    expect(JSON.stringify(reports)).not.toMatch(/example|private|alice|bob|topic|general|T01|U01|C01/i);
    expect([await gmail.page.drafts(), await gmail.sent()]).toEqual([drafts, []]);
    await setup.owner.onSite(slack.url, (ui) =>
      ui.click('Check site').then(() => ui.shows('The profile fits this page.')),
    );
  });
});
