// Loading an address, as a change that `authorize` can judge and the owner can read.
import { PosternError } from '../../../actions/errors.ts';
import { classOfAddress, profileOfAddress } from '../../../authz/addresses.ts';
import type { AccessRequest } from '../../../authz/decide.ts';
import { hasAntiForgeryToken } from '../../shared/address-tokens.ts';
import { MASK } from '../../shared/masking.ts';
import type { State } from '../state/state.ts';
import type { Change } from './context.ts';

/** A site may answer a wrong token by ending the owner's session. */
export function refuseMasked(address: string): void {
  if (![MASK, encodeURIComponent(MASK)].some((mask) => address.includes(mask))) return;
  throw new PosternError(
    'invalid_request',
    `url: ${MASK} stands for a part of this address that is kept from agents.`,
    {
      next: 'Use `activate` on the link itself, or leave that parameter out.',
    },
  );
}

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

export function addressRequest({ policy, profiles }: State, agent: string, url: URL): AccessRequest {
  const isOtherSoftware = profiles.otherSoftware.get(url.origin + url.pathname);
  const profile = profileOfAddress(profiles.all(), policy.siteAt(url.origin)?.profile, url, isOtherSoftware);
  const hasToken = hasAntiForgeryToken(url.href);
  return { effect: 'move', agent, origin: url.origin, address: classOfAddress(profile, url), hasToken };
}
