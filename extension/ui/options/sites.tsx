import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isAllowable, originOf } from '../../../authz/origins.ts';
import type { OwnerView } from '../../shared/view.ts';
import { allowSites } from '../common/chrome.ts';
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

export function Sites({ view: { sites, grants, link } }: { view: OwnerView }): VNode {
  const now = useNow();
  return (
    <Section
      title="Allowed sites"
      about="Agents reach these and no others. A send waits for your approval in every mode."
    >
      <ul>
        {sites.map((site) => {
          const { origin, profileName, until } = site;
          return (
            <li key={origin} class="entry row">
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
                <p class="hint">{meaningOf(site, liveGrants(grants, site, now))}</p>
              </div>
              <ModeSelect site={site} aria-label={`Mode for ${hostOf(origin)}`} />
              <button
                type="button"
                aria-label={`Remove ${hostOf(origin)}`}
                onClick={() => attempt(request('removeSite', { origin }), `Removed ${hostOf(origin)}.`)}
              >
                Remove
              </button>
            </li>
          );
        })}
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
