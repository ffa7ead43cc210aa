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

  test('triaging 30 threads and answering five asks the owner five times, and the five wait together', {
    timeout: 300_000,
  }, async () => {
    gmail.reset({ language: 'de' });
    let page = await sender.openAlone(gmail.url);
    const { tab } = page;
    const click = async (line) => {
      page = await agent.must('activate', {
        ref: refOn(line.test(page.text) ? page : await agent.must('snapshot', { tab }), line),
      });
    };
    for (const [index, { subject }] of gmail.threads.slice(0, 30).entries()) {
      await click(new RegExp(`e\\w+ link "${subject}"`));
      const looks = [
        'checkbox "Markieren"',
        'button "Zitat anzeigen"',
        'button "Details anzeigen"',
        'button "Weitere Optionen"',
      ];
      if (index < 3)
        for (const line of looks.slice(0, 2).concat(looks[2 + (index % 2)])) await click(new RegExp(`e\\w+ ${line}`));
      await click(/e\w+ button "Mehr"/);
      await click(/e\w+ menuitem "Label zuweisen"/);
      await click(/e\w+ menuitemcheckbox "Later"/);
      await click(/e\w+ button "Archivieren"/);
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
    ['gmail', '.jKzJCd'],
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
