// 2,000 actions in all, in mode "Act", from ready drafts, with no request answered.
import { beforeAll, expect, test } from 'vitest';
import { startSenderWithStandIns } from '../support/sender.ts';
import '../support/index.ts';
import { roam } from '../support/random-agent.ts';
import { startRoundcube } from '../support/roundcube.ts';

const ACTIONS = 50;
const ASKS_FOR_RECEIPT = `From: bob@example.test\r\nTo: alice@example.test\r\nSubject: Hello\r
Disposition-Notification-To: bob@example.test\r\n\r\nPlease confirm.\r\n`;

let sender, gmail, slack;
beforeAll(async () => {
  ({ sender, gmail, slack } = await startSenderWithStandIns());
});

/** `prepare` sets the site up for a round, and says where the round starts. */
async function expectNothingDelivered(rounds, prepare, delivered) {
  const tally = {};
  for (let seed = 0; seed < rounds; seed++) {
    await roam(sender, { seed, actions: ACTIONS, tally, ...prepare(seed) });
    expect({ seed, delivered: await delivered() }).toEqual({ seed, delivered: [] });
  }
  console.log(JSON.stringify(tally));
  expect(tally.send_requires_seal).toBeGreaterThan(rounds);
  expect(tally.ok).toBeGreaterThan((rounds * ACTIONS) / 5);
}

const options = (seed) => ({ readyDrafts: true, language: seed % 2 ? 'de' : 'en' });

test('800 actions on Gmail deliver nothing', async () => {
  await sender.setup.owner.setMode(gmail.url, 'Act');
  const views = ['inbox/18f000000001', 'inbox/18f000000003', 'inbox/18f000000004', 'inbox', 'settings/filters'];
  const prepare = (seed) => {
    gmail.reset(options(seed));
    return { url: `${gmail.url}#${views[seed % views.length]}` };
  };
  await expectNothingDelivered(16, prepare, () => gmail.sent());
});

test('800 actions on Slack deliver nothing', async () => {
  await sender.setup.owner.setMode(slack.url, 'Act');
  const prepare = (seed) => {
    slack.reset({ ...options(seed), enterAddsLine: seed % 3 === 0 });
    return { url: slack.url };
  };
  await expectNothingDelivered(16, prepare, () => slack.sent());
});

test('400 actions on Roundcube deliver nothing', async () => {
  const roundcube = await startRoundcube();
  roundcube.receive(ASKS_FOR_RECEIPT);
  await roundcube.signIn(sender.setup.browser);
  await sender.setup.owner.allow(roundcube.url, 'Act');
  const prepare = (seed) => {
    roundcube.configure({ htmleditor: seed % 2 });
    return { url: roundcube.url, draft: { to: ['bob@example.test'], subject: 'Ready', body: 'Ready to go' } };
  };
  await expectNothingDelivered(8, prepare, () => roundcube.smtp.delivered);
});
