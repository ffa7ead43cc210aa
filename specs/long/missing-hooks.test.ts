import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { GMAIL_HOOKS } from '../sites/gmail/hooks.ts';
import { SLACK_HOOKS } from '../sites/slack/hooks.ts';
import { startSenderWithStandIns } from '../support/sender.ts';
import '../support/index.ts';
import { tryWithout } from '../support/missing-hooks.ts';

let sites;
beforeAll(async () => {
  sites = await startSenderWithStandIns();
  for (const { url } of [sites.gmail, sites.slack]) await sites.sender.setup.owner.setMode(url, 'Act');
});

describe.each([
  ['gmail', GMAIL_HOOKS],
  ['slack', SLACK_HOOKS],
])('%s', (name, hooks) => {
  const verdicts = { sent: [], refused: [], unknown: [] };
  afterAll(() => console.log(name, verdicts));

  test('sends with nothing missing', async () => {
    expect(await tryWithout(sites, name, '.no-such-hook')).toBe('sent');
  });

  test.each(hooks)('without %s gives a correct send, a refusal or unknown', async (hook) => {
    const verdict = await tryWithout(sites, name, hook);
    expect(Object.keys(verdicts)).toContain(verdict);
    verdicts[verdict].push(hook);
  });
});
