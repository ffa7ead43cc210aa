import { expect, test } from 'vitest';
import { startPaired } from '../support/index.ts';
import { startGitea } from './servers/gitea.ts';
import { startJupyter } from './servers/jupyter.ts';
import { startNodeRed } from './servers/node-red.ts';
import { startPhpMyAdmin } from './servers/phpmyadmin.ts';
import { startWordPress } from './servers/wordpress.ts';

test.each([
  ['Gitea', startGitea, '/user/settings', 'Public Profile'],
  ['WordPress', startWordPress, '/wp-admin/options-general.php', 'General Settings'],
  ['phpMyAdmin', startPhpMyAdmin, '/', 'shop'],
  ['JupyterLab', startJupyter, '/lab', 'Launcher'],
  ['Node-RED', startNodeRed, '/', 'Flow 1'],
])('%s starts, and an agent reads it as the owner', async (_name, start, path, text) => {
  // In turn: an app that is setting itself up can starve a starting browser past its deadline.
  const app = await start();
  const { browser, owner, agent } = await startPaired();
  await app.signIn(browser);
  await owner.allow(app.home, 'Act');
  await agent.must('open', { url: app.origin + path });
  expect((await agent.call('wait', { text, timeout_ms: 24_000 })).error).toBeUndefined();
  await browser.close();
});
