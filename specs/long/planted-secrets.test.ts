import { test } from 'vitest';
import { servePages, startPaired } from '../support/index.ts';
import { expectNoSecretShown } from '../support/planted.ts';

test('300 generated sign-in and payment pages show no secret in any output', async () => {
  const [{ agent, owner }, site] = await Promise.all([startPaired(), servePages()]);
  await owner.allow(site.origin, 'Read');
  for (let seed = 0; seed < 300; seed++) await expectNoSecretShown(agent, site, seed);
});
