import { expect, test } from 'vitest';
import { gmail } from '../extension/shared/sites/gmail.ts';
import { slack } from '../extension/shared/sites/slack.ts';
import { hooksOf, profileJsonSchema } from './profile-schema.ts';

// After a change to the profile's schema: npx vitest run --project unit actions/profile-schema --update
test('the published JSON Schema is the one that imports are checked against', async () => {
  await expect(`${JSON.stringify(profileJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    '../docs/site-profile.schema.json',
  );
});

test('each hook is listed once by its place, for either kind of acknowledgement', () => {
  const [mail, chat] = [gmail, slack].map((profile) => hooksOf(profile).map(({ name }) => name));
  expect(mail).toEqual(
    expect.arrayContaining(['account.parts[0][1]', 'composer.to.chips.address', 'acknowledgement.selector']),
  );
  expect(chat).toEqual(expect.arrayContaining(['composer.channel', 'acknowledgement.row', 'controls.sending[0]']));
  expect(chat).not.toContain('composer.channel.selector');
  expect(new Set(mail).size).toBe(mail.length);
});
