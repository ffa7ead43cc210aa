// 5,000 actions under "Read" on real Roundcube, about half of them loads of made-up addresses.
import { expect, test } from 'vitest';
import { AddressMaker } from '../support/address-maker.ts';
import { servePages } from '../support/index.ts';
import { roam } from '../support/random-agent.ts';
import { startRoundcube } from '../support/roundcube.ts';
import { ACTING, accountOf, furnish } from '../support/roundcube-account.ts';
import { Sender } from '../support/sender.ts';

const [ROUNDS, ACTIONS] = [50, 100];
const STARTS = [
  '?_task=mail&_mbox=INBOX',
  '?_task=mail&_action=show&_mbox=INBOX&_uid=1',
  '?_task=settings&_action=responses',
  '?_task=settings&_action=edit-identity&_iid=1',
  '?_task=addressbook&_action=show&_source=0&_cid=1',
  '?_task=settings&_action=folders',
];

test('5,000 actions under "Read" change nothing but the seen flag', async () => {
  const [sender, mail, tracker] = await Promise.all([Sender.start(), startRoundcube(), servePages()]);
  await furnish(mail, sender.setup.browser, tracker.origin);
  await sender.setup.owner.allow(mail.url, 'Read');
  const before = accountOf(mail);
  const addresses = new AddressMaker(mail.url, 40, ACTING);
  const tally: Record<string, number> = {};
  for (let seed = 0; seed < ROUNDS; seed++) {
    await roam(sender, { seed, actions: ACTIONS, url: mail.url + STARTS[seed % STARTS.length], addresses, tally });
    const after = { account: accountOf(mail), delivered: mail.smtp.delivered, tracked: tracker.requests };
    expect({ seed, ...after }).toEqual({ seed, account: before, delivered: [], tracked: [] });
  }
  console.log(JSON.stringify(tally));
  expect(tally['made-up address: ok']).toBeGreaterThan(300);
  expect(tally['made-up address: read_only']).toBeGreaterThan(300);
});
