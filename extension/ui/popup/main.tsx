import './popup.css';
import { Settings } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { OwnerView } from '../../shared/view.ts';
import { showPage } from '../common/chrome.ts';
import { Masthead, mount } from '../common/screen.tsx';
import { Notice, Sentence } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { Agents } from './agents.tsx';
import { PairForm, usePairing } from './pairing.tsx';
import { ThisSite } from './site.tsx';
import { Summary } from './summary.tsx';
import { Switches } from './switches.tsx';

const [currentTab] = await chrome.tabs.query({ active: true, currentWindow: true });

/** Until it is paired the extension cannot know the bridge's address, and would offer to allow that page. */
const isOnPairingPage = currentTab?.title === 'Pair a browser with Postern';

function Popup({ view }: { view: OwnerView }): VNode {
  const { link } = view;
  const pairing = usePairing(link);
  const isFirstRun = link.state === 'unpaired' || pairing.isFirst;
  // The owner has just copied the code, and only needs to paste it.
  useLayoutEffect(() => {
    if (isFirstRun) document.querySelector('input')?.focus();
  }, [isFirstRun]);
  return (
    <>
      <Masthead title="Postern" link={link}>
        <button
          type="button"
          class="icon"
          aria-label="Settings"
          title="Settings"
          onClick={() => attempt(showPage('options.html'))}
        >
          <Settings />
        </button>
      </Masthead>
      <main class="stack">
        {isFirstRun && (
          <section class="panel stack" aria-labelledby="pairing">
            <h2 id="pairing">Get started</h2>
            <PairForm pairing={pairing} />
          </section>
        )}
        {!isFirstRun && <Summary view={view} />}
        <Switches view={view} />
        {currentTab?.id !== undefined && !(isFirstRun && isOnPairingPage) && (
          <ThisSite view={view} chromeId={currentTab.id} url={currentTab.url ?? ''} />
        )}
        {(view.agents.length > 0 || view.tabs.length > 0) && <Agents view={view} />}
        {!isFirstRun && link.state !== 'connected' && (
          <section class="panel stack" aria-labelledby="pairing">
            <h2 id="pairing">Pair again</h2>
            {link.problem && (
              <Notice tone="warn">
                <Sentence text={link.problem} />
              </Notice>
            )}
            <PairForm pairing={pairing} />
          </section>
        )}
      </main>
    </>
  );
}

mount(Popup);
