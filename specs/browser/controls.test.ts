import { expect, test } from 'vitest';
import { Controls } from '../../cli/browser/controls.ts';
import { startBrowser } from '../support/browser.ts';
import { EXTENSION_FOLDER, servePages } from '../support/index.ts';

test("the owner's click lands once, though the viewport shrinks between aim and press", async () => {
  const { browser } = await startBrowser(EXTENSION_FOLDER);
  const site = await servePages();
  const page = await browser.open(
    site.page('<script>clicks = 0</script><button style="margin-top: 2000px" onclick="clicks++">Approve</button>'),
  );
  const resize = async (height) => {
    await page.send('Emulation.setDeviceMetricsOverride', { width: 800, height, deviceScaleFactor: 1, mobile: false });
    await expect.poll(() => page.eval('() => innerHeight')).toBe(height);
  };
  await resize(600);

  const send = page.send.bind(page);
  let presses = 0;
  page.send = async (method, params) => {
    if (params?.type === 'mousePressed' && presses++ === 0) await resize(544);
    return send(method, params);
  };
  await new Controls(page).click('Approve');
  expect({ presses, clicks: await page.eval('() => clicks') }).toEqual({ presses: 2, clicks: 1 });
});
