import { Globe, Lock, Share2, Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import type { HourGrant } from '../../../actions/policy.ts';
import { isGuarded } from '../../../authz/guard.ts';
import { isAllowable, isLoopback, originOf } from '../../../authz/origins.ts';
import type { OwnerView } from '../../shared/view.ts';
import { allowSites } from '../common/chrome.ts';
import { liveGrants, meaningOf } from '../common/grants.ts';
import { useNow } from '../common/now.ts';
import { oneLine } from '../common/reveal.ts';
import { ModeSelect, Switch } from '../common/settings.tsx';
import { Host, Name } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { timeLeft } from '../common/words.ts';
import { request } from '../common/worker.ts';
import { CopilotButton, SendPage } from './ask.tsx';
import { GuardFindings } from './guard.tsx';
import { SiteCheck } from './site-check.tsx';

type SiteView = OwnerView['sites'][number];

function LiveGrant({ grant: { id, agent, until }, now }: { grant: HourGrant; now: number }): VNode {
  return (
    <div class="row">
      <p class="grow">
        <strong>
          <Name text={agent} />
        </strong>
      </p>
      <span class="tag warn">{timeLeft(until, now)}</span>
      <button
        type="button"
        aria-label={`Revoke ${oneLine(agent)}`}
        onClick={() => attempt(request('removeGrant', { id }), 'Revoked.')}
      >
        Revoke
      </button>
    </div>
  );
}

function AllowedSite({ view, site, chromeId }: { view: OwnerView; site: SiteView; chromeId: number }): VNode {
  const { origin, profileName } = site;
  const now = useNow();
  const grants = liveGrants(view.grants, site, now);
  return (
    <>
      <div class="setting row">
        <div class="grow">
          <label for="mode">Mode</label>
          <p class="hint">{meaningOf(site, grants)}</p>
        </div>
        <ModeSelect id="mode" site={site} />
      </div>
      {isGuarded(site) && <GuardFindings view={view} origin={origin} />}
      {grants.map((grant) => (
        <LiveGrant key={grant.id} grant={grant} now={now} />
      ))}
      {isLoopback(origin) && (
        <Switch
          label="Development site"
          hint="Agents can fill secret fields, still unseen."
          on={site.development ?? false}
          save={(on) => request('setDevelopment', { origin, on })}
        />
      )}
      <SiteCheck chromeId={chromeId}>
        {profileName ? (
          <>
            Profile: <Name text={profileName} />
          </>
        ) : (
          'No profile'
        )}
      </SiteCheck>
      {site.gateOnly && (
        <div class="row">
          <p class="hint grow">Recognised after you allowed the site, so for now it only guards sending.</p>
          <button type="button" onClick={() => attempt(request('confirmProfile', { origin }))}>
            Use profile
          </button>
        </div>
      )}
    </>
  );
}

function ShareButton({ view, chromeId }: { view: OwnerView; chromeId: number }): VNode {
  const held = view.tabs.find((tab) => tab.chromeId === chromeId);
  const toggle = (): Promise<void> =>
    held ? request('takeBackTab', { tab: held.id }) : request('shareTab', { chromeId });
  return (
    <button type="button" onClick={() => attempt(toggle())}>
      {held ? <Undo2 /> : <Share2 />}
      {held ? 'Take this tab back' : 'Share this tab'}
    </button>
  );
}

export function ThisSite({ view, chromeId, url }: { view: OwnerView; chromeId: number; url: string }): VNode {
  const now = useNow();
  const origin = originOf(url);
  const bridge = view.link.url ? [view.link.url] : [];
  if (!isAllowable(origin, bridge)) {
    const isPlainHttp = origin.startsWith('http:') && !isLoopback(origin);
    return (
      <section class="panel stack" aria-label="This site">
        <p class="row muted">
          <Lock />
          {isPlainHttp ? 'Agents cannot work on a site without HTTPS.' : 'Agents can never reach this page.'}
        </p>
        {isPlainHttp && <SendPage chromeId={chromeId} />}
      </section>
    );
  }

  const site = view.sites.find((allowed) => allowed.origin === origin);
  const isLasting = site !== undefined && site.until === undefined;
  return (
    <section class="panel stack" aria-labelledby="site">
      <div class="row">
        <Globe class="muted" />
        <h2 id="site" class="grow">
          <Host origin={origin} />
        </h2>
        {site ? (
          <span class="tag good">{site.until ? timeLeft(site.until, now) : 'Allowed'}</span>
        ) : (
          <span class="tag">Not allowed</span>
        )}
      </div>
      {!isLasting && (
        <button type="button" class="primary" onClick={() => attempt(allowSites([origin], { hour: false, chromeId }))}>
          Allow current site
        </button>
      )}
      {site && <AllowedSite view={view} site={site} chromeId={chromeId} />}
      <div class="pair">
        <ShareButton view={view} chromeId={chromeId} />
        <CopilotButton chromeId={chromeId} />
      </div>
      <SendPage chromeId={chromeId} />
    </section>
  );
}
