// Codex as a tab's copilot, with Postern also in its own configuration, where it is started with a clean environment.
import { expect, test } from 'vitest';
import { Controls } from '../../cli/browser/controls.ts';
import { servePages, startPaired } from '../support/index.ts';
import { press } from '../ui/screens.ts';
import { CODEX, CODEX_ACP, writeFiles } from './assistants.ts';
import { ScriptedModel } from './model.ts';

test("under codex-acp, each of Codex's Postern servers is bound to the panel's tab", async () => {
  const [{ postern, browser, owner }, site, model] = await Promise.all([
    startPaired(),
    servePages(),
    ScriptedModel.start(),
  ]);
  writeFiles(CODEX, postern.home, model.url);
  await postern.cli('setup', '--yes', '--client', CODEX.id);
  await postern.cli('copilot', 'use', '--', ...CODEX_ACP);
  const servers = () => [...new Set(model.seen.tools.map(({ namespace }) => namespace))];
  model.script = ({ length }) => servers()[length] && { tool: 'snapshot', args: {}, namespace: servers()[length] };

  const url = site.page('<h1>Delivery address</h1>');
  await owner.allow(url);
  await browser.open(url);
  await owner.inPopup((ui) => ui.click('Open tab copilot'));
  const panel = new Controls(await browser.find((target) => target.url.includes('/copilot.html'), 'the side panel'));
  await panel.offers('Message');
  await panel.type('Message', 'What is on this page?');
  await panel.offers('Send');
  await press(panel.page, 'Enter');
  await expect.poll(() => panel.text(), { timeout: 120_000 }).toContain('Done.');

  expect(servers()).toContain('mcp__postern');
  expect(model.seen.results).toEqual(Array(2).fill(expect.stringContaining('heading "Delivery address"')));
  expect(model.seen.tools.map(({ name }) => name)).not.toContain('open');
});
