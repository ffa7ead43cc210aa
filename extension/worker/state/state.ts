// All of the worker's state. `main.ts` makes one and hands it down, so a test can make another.
import type { Effect } from '../../../actions/action.ts';
import { Emitter } from '../lib/emitter.ts';
import type { Browser } from '../platform/browser.ts';
import { Bridge } from './bridge.ts';
import { Deeds } from './deeds.ts';
import { Guards } from './guards.ts';
import { HeldTabs } from './held-tabs.ts';
import { LedgerStore } from './ledger.ts';
import { Notices } from './notices.ts';
import { Outbox } from './outbox.ts';
import { PolicyStore } from './policy.ts';
import { Profiles } from './profiles.ts';
import { Requests } from './requests.ts';
import { SiteRequests } from './site-requests.ts';
import { TabChanges } from './tab-changes.ts';

export interface GivenInput {
  tab: string;
  effect: Effect;
  /** Of the frame that gets it. */
  origin: string;
  /** The address that it loads, if it does. */
  url?: string;
}

export interface State {
  readonly browser: Browser;
  readonly bridge: Bridge;
  readonly policy: PolicyStore;
  readonly profiles: Profiles;
  readonly tabs: HeldTabs;
  readonly guards: Guards;
  readonly ledger: LedgerStore;
  readonly outbox: Outbox;
  readonly deeds: Deeds;
  readonly changes: TabChanges;
  readonly requests: Requests;
  readonly siteRequests: SiteRequests;
  readonly notices: Notices;
  /** An agent's input is about to reach a page. */
  readonly inputGiven: Emitter<GivenInput>;
  /** Something that the owner's pages show has changed. */
  readonly viewChanged: Emitter;
  /** Chrome wakes the worker for an event before stored state has loaded, so every listener waits for this. */
  readonly ready: Promise<unknown>;
}

export function createState(browser: Browser): State {
  const { stores, groups } = browser;
  const bridge = new Bridge();
  const policy = new PolicyStore(stores);
  const profiles = new Profiles(stores);
  const tabs = new HeldTabs(browser, bridge);
  const guards = new Guards(stores);
  const ledger = new LedgerStore(stores.database('postern-sends'), () => tabs.all().map(({ id }) => id));
  const outbox = new Outbox(stores.database('postern-outbox'));
  const deeds = new Deeds(stores.database('postern-outbox'));
  ledger.updated.on(() => outbox.follow(ledger.current));
  const changes = new TabChanges(stores);
  const requests = new Requests(policy, tabs, bridge);
  const siteRequests = new SiteRequests(policy, bridge);
  const notices = new Notices(stores);
  const viewChanged = new Emitter();
  for (const { changed } of [policy, tabs, guards, outbox, requests, siteRequests, notices])
    changed.on(() => viewChanged.emit());
  ledger.updated.on((isChanged) => isChanged && viewChanged.emit());
  const ready = Promise.all([
    policy.load(),
    profiles.load(),
    guards.load(),
    groups.load(),
    changes.load(),
    notices.load(),
    Promise.all([tabs.load(), outbox.load()]).then(() => ledger.load()),
  ]);
  const inputGiven = new Emitter<GivenInput>();
  return {
    browser,
    bridge,
    policy,
    profiles,
    tabs,
    guards,
    ledger,
    outbox,
    deeds,
    changes,
    requests,
    siteRequests,
    notices,
    inputGiven,
    viewChanged,
    ready,
  };
}
