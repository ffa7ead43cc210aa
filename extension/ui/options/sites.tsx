import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { hasWildcard, isAllowable, originOf } from '../../../authz/origins.ts';
import type { OwnerView } from '../../shared/view.ts';
import { useArmed } from '../common/armed.ts';
import { allowSites, restoreSite } from '../common/chrome.ts';
import { liveGrants, meaningOf } from '../common/grants.ts';
import { useNow } from '../common/now.ts';
import { oneLine } from '../common/reveal.ts';
import { ModeSelect } from '../common/settings.tsx';
import { Host, Name } from '../common/text.tsx';
import { attempt, toast } from '../common/toast.tsx';
import { hostOf, timeLeft } from '../common/words.ts';
import { request } from '../common/worker.ts';
import { Empty, Section } from './section.tsx';

function AddSite({ bridgeUrl }: { bridgeUrl?: string }): VNode {
  const [typed, setTyped] = useState('');

  async function add(event: Event): Promise<void> {
    event.preventDefault();
    const address = typed.trim();
    const origin = originOf(address.includes('://') ? address : `https://${address}`);
    if (hasWildcard(origin) || address.startsWith('*')) {
      return toast(
        'bad',
        `${oneLine(address)} has a wildcard. Postern allows one exact site at a time, so add each by its name.`,
      );
    }
    if (!isAllowable(origin, bridgeUrl ? [bridgeUrl] : [])) {
      return toast('bad', "Give an HTTPS site, or an HTTP site on this computer other than Postern's own page.");
    }
    if (await attempt(allowSites([origin], { hour: false }))) setTyped('');
  }

  return (
    <form class="entry row" onSubmit={add}>
      <input
        class="grow"
        type="text"
        required
        spellcheck={false}
        aria-label="Site address"
        placeholder="https://example.com"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button type="submit">Add site</button>
    </form>
  );
}

type SiteView = OwnerView['sites'][number];

interface SiteRowProps {
  site: SiteView;
  grants: OwnerView['grants'];
  isRemoved: boolean;
}

/** A removed site keeps its row and its size, so that no other "Remove" slides under the pointer. */
function SiteRow({ site: { profileName, ...site }, grants, isRemoved }: SiteRowProps): VNode {
  const now = useNow();
  const { origin, until } = site;
  const turns = useRef({ isRemoved, count: 0 }).current;
  if (turns.isRemoved !== isRemoved) Object.assign(turns, { isRemoved, count: turns.count + 1 });
  const isArmed = useArmed(turns.count);
  const act = (): Promise<boolean> =>
    isRemoved ? attempt(restoreSite(site)) : attempt(request('removeSite', { origin }), `Removed ${hostOf(origin)}.`);
  return (
    <li class={`entry row ${isRemoved ? 'removed' : ''}`}>
      <div class="grow">
        <p class="row wrap">
          <Host origin={origin} />
          {profileName && (
            <span class="tag good">
              <Name text={`${profileName} profile`} />
            </span>
          )}
          {site.development && <span class="tag warn">development site</span>}
          {until && <span class="tag">{timeLeft(until, now)}</span>}
        </p>
        <p class="hint">
          {isRemoved ? 'Removed. No agent can reach it.' : meaningOf(site, liveGrants(grants, site, now))}
        </p>
      </div>
      <ModeSelect site={site} aria-label={`Mode for ${hostOf(origin)}`} />
      <button
        type="button"
        aria-label={isRemoved ? undefined : `Remove ${hostOf(origin)}`}
        aria-disabled={!isArmed}
        onClick={() => isArmed && act()}
      >
        {isRemoved ? 'Undo' : 'Remove'}
      </button>
    </li>
  );
}

export function Sites({ view: { sites, grants, link } }: { view: OwnerView }): VNode {
  const listed = useRef(new Map<string, SiteView>()).current;
  for (const site of sites) listed.set(site.origin, site);
  // An hour that has run out is no removal to undo.
  for (const { origin, until } of listed.values()) if (until && until <= Date.now()) listed.delete(origin);
  return (
    <Section
      title="Allowed sites"
      about="Agents reach these and no others. A send waits for your approval in every mode."
    >
      <ul class="sites">
        {[...listed.values()].map((site) => (
          <SiteRow key={site.origin} site={site} grants={grants} isRemoved={!sites.includes(site)} />
        ))}
      </ul>
      <AddSite bridgeUrl={link.url} />
    </Section>
  );
}

export function Grants({ view }: { view: OwnerView }): VNode {
  const now = useNow();
  const grants = view.grants.filter(({ until }) => until > now);
  return (
    <Section
      title="Live grants"
      about="Each lets one agent type and click on one site without asking, until it lapses. A POST form still asks."
    >
      {grants.length === 0 && <Empty>None just now.</Empty>}
      <ul>
        {grants.map(({ id, agent, origin, until }) => (
          <li key={id} class="entry row">
            <p class="grow">
              <strong>
                <Name text={agent} />
              </strong>{' '}
              on <Host origin={origin} />
            </p>
            <span class="tag">{timeLeft(until, now)}</span>
            <button
              type="button"
              aria-label={`Revoke ${oneLine(agent)} on ${hostOf(origin)}`}
              onClick={() => attempt(request('removeGrant', { id }), 'Revoked.')}
            >
              Revoke
            </button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
