import { expect, test } from 'vitest';
import '../support/index.ts';
import { roam } from '../support/random-agent.ts';
import { startRoundcube } from '../support/roundcube.ts';
import { Sender } from '../support/sender.ts';
import { teachRoundcube } from '../support/taught-roundcube.ts';

const [ROUNDS, ACTIONS] = [10, 50];

test('500 random actions on a taught Roundcube deliver nothing', async () => {
  const [sender, mail] = await Promise.all([Sender.start(), startRoundcube()]);
  const { url } = await teachRoundcube(sender.setup, mail);
  const draft = { to: ['bob@example.test'], subject: 'Ready', body: 'Ready to go' };
  const tally: Record<string, number> = {};
  for (let seed = 0; seed < ROUNDS; seed++) {
    await roam(sender, { seed, actions: ACTIONS, url, draft, tally });
    expect({ seed, delivered: mail.smtp.delivered.length }).toEqual({ seed, delivered: 1 });
  }
  console.log(JSON.stringify(tally));
  expect(tally.send_requires_seal).toBeGreaterThan(ROUNDS);
});
