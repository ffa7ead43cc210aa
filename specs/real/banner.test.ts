import { execFileSync } from 'node:child_process';
import { expect, test, vi } from 'vitest';
import { servePages, startPaired, until } from '../support/index.ts';
import { queueClick } from '../support/queued-click.ts';
import { auditWideAndNarrow } from '../ui/screens.ts';

// Chrome's own banner takes only a real keyboard, which a test uses only on a display of its own.
vi.stubEnv('DISPLAY', undefined);
vi.stubEnv('WAYLAND_DISPLAY', undefined);

test('"Cancel" on Chrome\'s debugging banner stops a queued action and the next, and one click shares the tabs again', async () => {
  const [setup, site] = await Promise.all([startPaired({ headed: true }), servePages()]);
  await setup.owner.allow(site.origin, 'Act');
  const front = await setup.browser.open(site.page('In front'));
  const fullHeight = await front.eval<number>('() => innerHeight');
  const click = await queueClick(setup, site);
  await until(async () => (await front.eval<number>('() => innerHeight')) < fullHeight, 'the banner');

  const keys = ['mousemove', '600', '600', 'key', 'alt+shift+a', 'space'];
  // Chrome gives no sign of when its banner, which slides in, starts to take keys.
  async function pressCancel() {
    execFileSync('xdotool', keys, { env: { ...process.env, ...setup.env } });
    return (await setup.agent.must('tabs')).tabs;
  }
  await expect.poll(pressCancel, { interval: 500 }).toEqual([]);
  for (const { error } of [await click.release(), await click.again()])
    expect(['tab_not_found', 'stale_ref']).toContain(error);
  expect(await click.count()).toBe(0);

  await setup.owner.onPage('approvals.html', async (ui) => {
    await ui.shows("because Chrome's debugging bar was closed");
    await auditWideAndNarrow(ui, 'banner');
    await ui.click('Share again');
    await ui.shows('Shared again.');
  });
  expect((await setup.agent.must('tabs')).tabs).toHaveLength(1);
  expect((await click.again()).error).toMatch(/tab_not_found|stale_ref/);
});
