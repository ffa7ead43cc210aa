import { execFileSync } from 'node:child_process';
import { expect, test, vi } from 'vitest';
import { servePages, startPaired, until } from '../support/index.ts';
import { queueClick } from '../support/queued-click.ts';

// Chrome's own banner takes only a real keyboard, which a test uses only on a display of its own.
vi.stubEnv('DISPLAY', undefined);
vi.stubEnv('WAYLAND_DISPLAY', undefined);

test('"Cancel" on Chrome\'s debugging banner stops a queued action and the next', async () => {
  const [setup, site] = await Promise.all([startPaired({ headed: true }), servePages()]);
  await setup.owner.allow(site.origin, 'Act');
  const front = await setup.browser.open(site.page('In front'));
  const fullHeight = await front.eval<number>('() => innerHeight');
  const click = await queueClick(setup, site);
  await until(async () => (await front.eval<number>('() => innerHeight')) < fullHeight, 'the banner');

  const keys = ['mousemove', '600', '600', 'key', 'alt+shift+a', 'space'];
  execFileSync('xdotool', keys, { env: { ...process.env, ...setup.env } });
  await expect.poll(async () => (await setup.agent.must('tabs')).tabs).toEqual([]);
  for (const { error } of [await click.release(), await click.again()])
    expect(['tab_not_found', 'stale_ref']).toContain(error);
  expect(await click.count()).toBe(0);
});
