import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Controls } from '../../cli/browser/controls.ts';
import { until } from '../../cli/browser/until.ts';
import type { ToolResult } from '../support/agent.ts';
import { temporaryFolder } from '../support/cleanup.ts';
import type { Setup } from '../support/postern.ts';

export interface SendRequest {
  idempotency_key: string;
  snapshot_id: string;
  digest: string;
}

export function requestFor({ snapshot_id, digest }: ToolResult): SendRequest {
  return { idempotency_key: `key-${snapshot_id}`, snapshot_id, digest };
}

/** Asks for a seal to be sent and approves it, without waiting for the outcome. `seen` is what the owner read. */
export async function approve(
  { agent, owner }: Setup,
  seal: ToolResult,
): Promise<{ request: SendRequest; seen: string }> {
  const request = requestFor(seal);
  await agent.must('send', { ...request, wait_ms: 0 });
  return { request, seen: await owner.answer('Approve and send') };
}

export async function approveAndWait(setup: Setup, seal: ToolResult): Promise<ToolResult> {
  return setup.agent.must('send', (await approve(setup, seal)).request);
}

/** Runs a script in the tab at this address, as the site itself might. */
export async function inTab({ browser }: Setup, url: string, script: string): Promise<unknown> {
  const page = await browser.find((target) => target.url === url, url);
  return page.eval(`() => { ${script} }`).finally(() => page.detach());
}

/** Picks a file on the options page, and gives what the page then says of it. */
export async function chooseProfile(ui: Controls, content: string | Uint8Array): Promise<string> {
  const file = join(temporaryFolder('profile'), 'chosen.json');
  writeFileSync(file, content);
  await ui.offers('Import profile');
  const expression = 'document.querySelector("input[type=file]")';
  const { result } = await ui.page.send<{ result: { objectId: string } }>('Runtime.evaluate', { expression });
  await ui.page.send('DOM.setFileInputFiles', { files: [file], objectId: result.objectId });
  await ui.shows('chosen.json');
  return ui.text();
}

export function importProfile({ owner }: Setup, content: string | Uint8Array): Promise<string> {
  return owner.onPage('options.html', async (ui) => {
    const preview = await chooseProfile(ui, content);
    await ui.click('Import this profile');
    await until(async () => !(await ui.text()).includes('chosen.json'), 'the import to end');
    return preview;
  });
}
