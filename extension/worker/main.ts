// Builds the worker and wires its parts together. Chrome wakes a stopped worker only for listeners that it added in its
// first turn, so nothing here awaits.
import { Dispatcher } from './core/dispatch.ts';
import { SendReporter } from './core/send-reporter.ts';
import { Copilot } from './features/copilot.ts';
import { editedPayload, keepOutbox } from './features/outbox.ts';
import { offerSendPage } from './features/send-page-menu.ts';
import { checkLatestTab } from './features/site-check.ts';
import { tryDebugger } from './features/try-debugger.ts';
import { takeOpenSends, watchWaitingSends } from './features/waiting-sends.ts';
import { Link } from './link/link.ts';
import { watchLapses } from './owner/allow-sites.ts';
import { showBadge } from './owner/badge.ts';
import { ownerHandlers } from './owner/handlers.ts';
import { serveRequests, serveView } from './owner/ui-server.ts';
import { Browser } from './platform/browser.ts';
import { SEALERS } from './send/seal.ts';
import { createState } from './state/state.ts';
import { followGuards } from './tab-strip/follow-guards.ts';
import { Foreground } from './tab-strip/foreground.ts';
import { showActivity } from './tab-strip/group-title.ts';
import { adoptPopups } from './tab-strip/popups.ts';
import { watchTabStrip } from './tab-strip/watch.ts';
import { closeTabsOnceSent } from './tools/draft-tab.ts';
import { createRunner } from './tools/run.ts';

const SWEEP_MS = 5000;

const state = createState(new Browser());
const { bridge, policy, tabs, ledger, siteRequests, viewChanged, ready } = state;
const dispatcher = new Dispatcher(state, SEALERS, new SendReporter(state));
const copilot = new Copilot(state);

// All that the bridge can ask. None of it approves or widens anything.
const link = new Link(state, {
  run: createRunner(state),
  openSends: ({ sends }) => takeOpenSends(state, sends),
  dispatchSend: ({ id, digest }) => ready.then(() => dispatcher.dispatch(id, digest)),
  orphanedSends({ sends }) {
    bridge.orphans = sends;
    viewChanged.emit();
  },
  editedPayload: (request) => ready.then(() => editedPayload(state, request)),
  requestSite: ({ agent, origin }) => siteRequests.add(agent, origin),
  pause: () => ready.then(() => policy.pause()),
  siteCheck: ({ origin, capture }) => ready.then(() => checkLatestTab(state, origin, capture)),
  tryDebugger: () => ready.then(() => tryDebugger(state)),
  copilotUpdate: (update) => copilot.show(update),
  agents({ agents }) {
    bridge.agents = agents;
    viewChanged.emit();
  },
});

serveRequests(copilot.ready, ownerHandlers(state, link, copilot));
serveView(state);
showBadge(state);
watchLapses(state);
offerSendPage(state);
watchWaitingSends(state);
keepOutbox(state);
closeTabsOnceSent(state);
watchTabStrip(state);
followGuards(state);
showActivity(state);
adoptPopups(state, new Foreground(state));

// Every update applies what time and closed tabs have done, and reports again what the bridge has not stored.
const sweepLedger = (): void => void ready.then(() => ledger.update(() => {}));
tabs.released.on(sweepLedger);
setInterval(sweepLedger, SWEEP_MS);
