import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { Controls } from '../../cli/browser/controls.ts';
import { startBrowser } from '../support/browser.ts';
import { EXTENSION_FOLDER, Postern, temporaryFolder, until } from '../support/index.ts';
import { audit } from '../ui/screens.ts';

test('a store build names its ID, and pairs once the bridge is told of it', async () => {
  const folder = temporaryFolder('store');
  for (const [name, bytes] of Object.entries(
    unzipSync(readFileSync(join(EXTENSION_FOLDER, '../postern-extension.zip'))),
  )) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  const postern = new Postern();
  const [{ browser }, { url, code }] = await Promise.all([startBrowser(folder), postern.pairingCode()]);
  const worker = await until(
    async () => (await browser.targets()).find(({ url }) => /\/worker-\w+\.js$/.test(url)),
    'the worker',
  );
  const id = new URL(worker.url).host;
  const popup = new Controls(await browser.open(`chrome-extension://${id}/popup.html`));
  await popup.offers('Pair this browser');
  await popup.page.send('Input.insertText', { text: `${url} ${code}` });
  await popup.click('Pair this browser');
  await popup.shows(`postern pair --extension-id ${id}`);
  await audit(popup, 'popup-store-build');

  await postern.cli('pair', '--extension-id', id);
  await popup.click('Pair this browser');
  await expect.poll(async () => (await postern.status()).browsers).toMatchObject([{ connected: true }]);
});
