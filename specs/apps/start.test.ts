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
  const [app, { browser, owner, agent }] = await Promise.all([start(), startPaired()]);
  await app.signIn(browser);
  await owner.allow(app.home, 'Act');
  await agent.must('open', { url: app.origin + path });
  expect((await agent.call('wait', { text, timeout_ms: 24_000 })).error).toBeUndefined();
  await browser.close();
});
