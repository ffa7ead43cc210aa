import { expect, test } from 'vitest';
import { refOn } from '../support/index.ts';
import { startSenderWithStandIns } from '../support/sender.ts';

test("going through 30 threads of Slack's Activity, its DMs and a search asks nothing", async () => {
  const { sender, slack } = await startSenderWithStandIns();
  const { agent } = sender;
  const find = async (line) => refOn(await agent.must('snapshot'), line);
  await sender.setup.owner.setMode(slack.url, 'Act');
  slack.reset({ language: 'de' });
  await sender.openAlone(slack.url);
  const click = async (line) => agent.must('activate', { ref: await find(line) });
  await click(/button "Aktivität"/);
  await click(/tab "Erwähnungen"/);
  for (let note = 31; note <= 60; note++) {
    const { text } = await click(new RegExp(`button "\\w+: Note ${note}"`));
    expect(text).toContain(`Note ${note}`);
  }
  for (const line of [/button "Direktnachrichten"/, /button "Bob"/, /button "Acme durchsuchen"/]) await click(line);
  const ref = await find(/"Suchanfrage"/);
  await agent.must('fill', { fields: [{ ref, value: 'Note' }] });
  await agent.must('press', { ref, key: 'Enter' });
  await click(/button "Seite 2"/);
  const box = await find(/"Suchanfrage"/);
  await agent.must('press', { ref: box, key: 'ArrowDown' });
  expect((await agent.must('press', { ref: box, key: 'Enter' })).title).toContain('general');
  expect([await sender.approvals.count('Deny'), await slack.sent()]).toEqual([0, []]);
});
