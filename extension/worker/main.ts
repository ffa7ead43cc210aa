import { greet, mirrorState, setConnectedAgents } from './bridge-state.ts';
import { run } from './commands/run.ts';
import { loadPolicy, pause } from './consent/policy.ts';
import { requestSite } from './consent/site-requests.ts';
import { loadSiteWish, watchSites } from './consent/sites.ts';
import { startDebugger } from './debugger/session.ts';
import { startLink } from './link/link.ts';
import { showBadge } from './owner/badge.ts';
import { viewChanged } from './owner/changed.ts';
import { serveOwnerPages } from './owner/pages.ts';
import { loadProfiles } from './profiles/store.ts';
import { ready, readyAfter } from './ready.ts';
import { loadSends, sendWireHandlers, startSends } from './sends/sends.ts';
import { sharingWireHandlers, startSharing } from './sharing/sharing.ts';
import { siteCheckHandlers } from './site-check/handlers.ts';
import { loadGroups } from './tabs/group.ts';
import { loadHeldTabs } from './tabs/held.ts';
import { watchTabs } from './tabs/watch.ts';

// Chrome wakes a stopped worker only for listeners that it added in its first turn, so nothing here awaits.
readyAfter(Promise.all([loadPolicy(), loadSiteWish(), loadGroups(), loadHeldTabs(), loadProfiles(), loadSends()]));

mirrorState();
watchSites();
watchTabs();
startDebugger();
startSends();
startSharing();
serveOwnerPages();
showBadge();

startLink({
  handlers: {
    run,
    requestSite: ({ agent, origin }) => requestSite(agent, origin),
    pause: () => ready.then(pause),
    agents: ({ agents }) => setConnectedAgents(agents),
    ...sendWireHandlers,
    ...sharingWireHandlers,
    ...siteCheckHandlers,
  },
  onConnected: greet,
  onStatus: () => viewChanged.emit(),
});
