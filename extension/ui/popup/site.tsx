import { Globe, Lock, Share2, Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { isAllowable, isLoopback, originOf } from '../../../authz/origins.ts';
import type { OwnerView } from '../../shared/view.ts';
import { allowSites } from '../common/chrome.ts';
import { useNow } from '../common/now.ts';
import { MODES, ModeSelect, Switch } from '../common/settings.tsx';
import { Host, Name } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { timeLeft } from '../common/words.ts';
import { request } from '../common/worker.ts';
import { CopilotButton, SendPage } from './ask.tsx';
import { SiteCheck } from './site-check.tsx';

type SiteView = OwnerView['sites'][number];

function AllowedSite({ site, chromeId }: { site: SiteView; chromeId: number }): VNode {
  const { origin, profileName } = site;
  return (
    <>
      <div class="setting row">
        <div class="grow">
          <label for="mode">Mode</label>
          <p class="hint">{MODES[site.mode].meaning}</p>
        </div>
        <ModeSelect id="mode" site={site} />
      </div>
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
          'This site has no profile.'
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
      {site && <AllowedSite site={site} chromeId={chromeId} />}
      <div class="pair">
        <ShareButton view={view} chromeId={chromeId} />
        <CopilotButton chromeId={chromeId} />
      </div>
      <SendPage chromeId={chromeId} />
    </section>
  );
}
