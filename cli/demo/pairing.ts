import * as z from 'zod';
import type { BridgeClient } from '../../bridge/client.ts';
import { CommandError } from '../command-error.ts';

const pairingCodeSchema = z.object({ url: z.string(), code: z.string() });

/** Makes a proof and redeems it, as the pairing page would. */
export async function pairingCode({ remote }: BridgeClient): Promise<z.infer<typeof pairingCodeSchema>> {
  const { proof, page } = await remote.request('proof', {});
  const response = await fetch(new URL('/pair', page), {
    method: 'POST',
    headers: { 'content-type': 'application/json', origin: new URL(page).origin },
    body: JSON.stringify({ proof }),
  });
  if (!response.ok) throw new CommandError(`The bridge refused its own proof (${response.status}).`, 'Try again.');
  return pairingCodeSchema.parse(await response.json());
}
