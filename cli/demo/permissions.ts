// What the owner does before the demo, on pages in tabs: the real popup closes when a person clicks on another window.
import * as z from 'zod';
import type { BridgeClient } from '../../bridge/client/client.ts';
import type { Browser } from '../browser/browser.ts';
import { enterPairing, type PagesOwner } from '../browser/owner.ts';
import { CommandError } from '../command-error.ts';

const pairingCodeSchema = z.object({ url: z.string(), code: z.string() });

/** Makes a proof and redeems it, as the pairing page would. */
async function pairingCode({ remote }: BridgeClient): Promise<z.infer<typeof pairingCodeSchema>> {
  const { proof, page } = await remote.request('proof', {});
  const response = await fetch(new URL('/pair', page), {
    method: 'POST',
    headers: { 'content-type': 'application/json', origin: new URL(page).origin },
    body: JSON.stringify({ proof }),
  });
  if (!response.ok) throw new CommandError(`The bridge refused its own proof (${response.status}).`, 'Try again.');
  return pairingCodeSchema.parse(await response.json());
}

export async function pairAndSwitchOn(owner: PagesOwner, bridge: BridgeClient): Promise<void> {
  const pairing = await pairingCode(bridge);
  await owner.onPage('popup.html', async (ui) => {
    await enterPairing(ui, pairing);
    await ui.check('Allow sending', true);
    await ui.shows('Each send still waits');
  });
}

export async function allowSite(browser: Browser, owner: PagesOwner, url: string): Promise<void> {
  await browser.preapprove(`${new URL(url).origin}/*`);
  // A site is recognised from an open tab.
  const tab = await browser.open(url);
  await owner.onPage('options.html', async (ui) => {
    await ui.type('Site address', url);
    await ui.click('Add site');
    await ui.shows('Practice mailbox profile');
  });
  await tab.close();
}
