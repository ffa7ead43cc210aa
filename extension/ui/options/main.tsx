import './options.css';
import { Inbox } from 'lucide-preact';
import type { VNode } from 'preact';
import type { OwnerView } from '../../shared/view.ts';
import { showPage } from '../common/chrome.ts';
import { Masthead, mount } from '../common/screen.tsx';
import { attempt } from '../common/toast.tsx';
import { Activity } from './activity.tsx';
import { ThisBrowser } from './browser.tsx';
import { Profiles } from './profiles.tsx';
import { LookUps, RememberedControls } from './remembered-controls.tsx';
import { Grants, Sites } from './sites.tsx';

function Options({ view }: { view: OwnerView }): VNode {
  return (
    <>
      <Masthead title="Settings" link={view.link}>
        <button type="button" class="quiet" onClick={() => attempt(showPage('approvals.html'))}>
          <Inbox />
          Requests
          {view.cards.length > 0 && <span class="tag warn">{view.cards.length}</span>}
        </button>
      </Masthead>
      <main class="stack">
        <Sites view={view} />
        <Grants view={view} />
        <RememberedControls view={view} />
        <LookUps view={view} />
        <Activity isConnected={view.link.state === 'connected'} />
        <Profiles />
        <ThisBrowser view={view} />
      </main>
    </>
  );
}

mount(Options);
