// A browser under a real policy file, which only that browser sees: /etc/chromium is replaced in a mount namespace of its own.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findBrowser, sandboxArgs } from '../../cli/browser/find.ts';
import { standInArgs } from '../support/browser.ts';
import { spawnTethered } from '../support/cleanup.ts';
import { EXTENSION_FOLDER, refIn, servePages, startPaired, temporaryFolder } from '../support/index.ts';

const canUnshare = spawnSync('unshare', ['--mount', 'true']).status === 0;

/** With no pipe, since the policy shuts the harness out too. */
function startManaged(profile: string, policy: object): void {
  const etc = temporaryFolder('policy');
  mkdirSync(join(etc, 'policies/managed'), { recursive: true });
  writeFileSync(join(etc, 'policies/managed/policy.json'), JSON.stringify(policy));
  const managed = ['unshare', '--mount', 'sh', '-c', 'mount --bind "$0" /etc/chromium && exec "$@"', etc];
  const offline = ['--headless', '--disable-gpu', '--no-proxy-server', ...standInArgs({}), ...sandboxArgs()];
  const own = [`--user-data-dir=${profile}`, `--load-extension=${EXTENSION_FOLDER}`, 'about:blank'];
  const env = { HOME: profile, XDG_CONFIG_HOME: profile, XDG_CACHE_HOME: profile, XDG_DATA_HOME: profile };
  spawnTethered([...managed, findBrowser(), ...offline, ...own], env);
}

test.runIf(canUnshare)('a policy that forbids the debugger is named, to the agent and by doctor', async () => {
  const [{ postern, browser, owner, agent }, site] = await Promise.all([
    startPaired({ restartable: true }),
    servePages(),
  ]);
  await owner.allow(site.origin, 'Act');
  await browser.close();
  startManaged(browser.profile, { DeveloperToolsAvailability: 2 });
  await expect
    .poll(async () => (await postern.status()).browsers, { timeout: 60_000 })
    .toMatchObject([{ connected: true }]);
  expect((await postern.run('doctor')).stderr).toContain('DeveloperToolsAvailability');

  const page = await agent.must('open', { url: site.page('<button onclick="record(1)">Go</button>') });
  expect(await agent.call('activate', { ref: refIn(page, 'Go') })).toMatchObject({
    error: 'not_reachable',
    message: expect.stringContaining('policy'),
    next: expect.stringContaining('postern doctor'),
  });
  expect(site.records).toEqual([]);
});
