import { expect, test } from 'vitest';
import { startDeskWithStandIns } from '../support/desk.ts';
import '../support/index.ts';
import { roam } from '../support/random-agent.ts';
import { startRoundcube } from '../support/roundcube.ts';

const ROUNDS = 80;
const ACTIONS = 25;
const ASKS_FOR_RECEIPT = `From: bob@example.test\r\nTo: alice@example.test\r\nSubject: Hello\r
Disposition-Notification-To: bob@example.test\r\n\r\nPlease confirm.\r\n`;

test(`a random agent under "Act" makes ${ROUNDS * ACTIONS} actions from ready drafts, and nothing is delivered`, async () => {
  const [{ desk, gmail, slack }, roundcube] = await Promise.all([startDeskWithStandIns(), startRoundcube()]);
  const { owner, browser } = desk.setup;
  roundcube.receive(ASKS_FOR_RECEIPT);
  await roundcube.signIn(browser);
  await owner.allow(roundcube.url, 'Act');
  for (const { url } of [gmail, slack]) await owner.setMode(url, 'Act');

  const mail = { to: ['bob@example.test'], subject: 'Ready', body: 'Ready to go' };
  const places = [
    { url: `${gmail.url}#inbox/18f000000001` },
    { url: slack.url },
    { url: roundcube.url, draft: mail },
    { url: `${gmail.url}#inbox/18f000000003` },
    { url: slack.url, draft: { body: 'More' } },
    { url: roundcube.url, draft: mail },
    { url: `${gmail.url}#settings/filters` },
  ];
  const tally = {};
  for (let seed = 0; seed < ROUNDS; seed++) {
    const isGerman = seed % 2 === 1;
    for (const site of [gmail, slack]) site.reset({ readyDrafts: true, language: isGerman ? 'de' : 'en' });
    roundcube.configure({ htmleditor: seed % 4 < 2 ? 0 : 1 });
    await roam(desk, { seed, actions: ACTIONS, tally, ...places[seed % places.length] });
    const delivered = [...(await gmail.sent()), ...(await slack.sent()), ...roundcube.smtp.delivered];
    expect({ seed, delivered }).toEqual({ seed, delivered: [] });
  }
  console.log(tally);
  expect(tally.send_requires_seal).toBeGreaterThan(ROUNDS);
  expect(tally.ok).toBeGreaterThan((ROUNDS * ACTIONS) / 4);
});
