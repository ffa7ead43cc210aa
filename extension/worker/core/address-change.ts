// Loading an address, as a change that `authorize` can judge and the owner can read.
import type { Change } from './context.ts';

/** `shown` is the address with its secrets masked. */
export function changeByAddress({ origin, href }: URL, shown = href): Change {
  return {
    origin,
    address: href,
    summary: 'open an address',
    values: [{ label: 'Address', value: shown }],
    binding: '',
  };
}
