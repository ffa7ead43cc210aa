// What each of the owner's clicks does. Nothing outside this folder approves or widens anything.
import { base64 } from '@scure/base';
import { PosternError } from '../../../actions/errors.ts';
import type { UiRequests } from '../../../actions/ui.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import { isLoopback } from '../../../authz/origins.ts';
import { frameById } from '../core/frames.ts';
import { removeSite } from '../core/revoke-sites.ts';
import type { Copilot } from '../features/copilot.ts';
import { clearOutbox, searchOutbox } from '../features/outbox.ts';
import { profileHandlers } from '../features/profile-import.ts';
import { sendPage } from '../features/send-page.ts';
import { checkTab } from '../features/site-check.ts';
import { teachingHandlers } from '../features/teaching.ts';
import type { Link } from '../link/link.ts';
import type { Connection } from '../state/bridge.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import { forgetTakenTabs, shareAgain } from '../tab-strip/banner.ts';
import { createAllowSites } from './allow-sites.ts';
import { controlHandlers } from './always-allow.ts';
import { lookUpHandlers } from './look-ups.ts';
import { sendHandlers } from './send-handlers.ts';

const POINT_MS = 2000;

export function ownerHandlers(state: State, link: Link, copilot: Copilot): Handlers<UiRequests> {
  const { bridge, policy, tabs, outbox, deeds, requests, siteRequests, notices } = state;

  function remote(): Connection['remote'] {
    if (bridge.connection) return bridge.connection.remote;
    throw new PosternError('bridge_unavailable', 'The bridge is not connected. Run `postern doctor`.');
  }

  function held(id: string): HeldTab {
    const tab = tabs.get(id);
    if (!tab) throw new PosternError('tab_not_found', 'That tab is no longer shared.');
    return tab;
  }

  /** Another bridge's agents may have the same names, so they inherit no tab and no grant. */
  function leaveBridge(): Promise<void> {
    for (const tab of tabs.all()) tabs.release(tab);
    forgetTakenTabs(state);
    return policy.update({ grants: [] });
  }

  const allowSites = createAllowSites(state);
  return {
    ...sendHandlers(state),
    outbox: (query) => searchOutbox(state, query),
    markSeen: ({ id }) => outbox.markSeen(id),
    clearOutbox: () => clearOutbox(state),
    answer: ({ id, answer, note }) => requests.answer(id, answer, { note }),
    dismiss: ({ id }) => notices.drop(id),
    shareAgain: () => shareAgain(state),
    async answerFile({ id, files }) {
      const { agent } = requests.unanswered(id).card;
      const staged = files.map(({ name, data }) =>
        remote().request('stage', { name, agent, bytes: base64.decode(data) }),
      );
      await requests.answer(id, 'once', { picked: await Promise.all(staged) });
    },

    pair: ({ url, code }) => link.pair(url, code, leaveBridge),
    unpair: async () => void (await Promise.all([leaveBridge(), link.unpair()])),
    rename: ({ name }) => policy.update({}, { name }),
    async activity(query) {
      const [found, scope] = await Promise.all([
        remote().request('activity', query),
        remote().request('activityScope', {}),
      ]);
      const words = await deeds.between(found.at(-1)?.at ?? 0, found[0]?.at ?? 0);
      return { ...scope, entries: found.map((entry) => ({ ...entry, deed: words.get(entry.grant ?? '') })) };
    },
    setSwitch({ name, on }) {
      bridge.record({ action: 'set_switch', decision: `${name} ${on ? 'on' : 'off'}` });
      return policy.setSwitch(name, on);
    },

    allowSites,
    restoreSite: ({ site }) => allowSites({ origins: [site.origin], hour: site.until !== undefined, restored: site }),
    declineSites({ origins }) {
      for (const site of origins) bridge.record({ action: 'allow_site', site, decision: 'deny: owner' });
      siteRequests.drop(origins);
    },
    removeSite: ({ origin }) => removeSite(state, origin, 'owner'),
    async setMode({ origin, mode }) {
      bridge.record({ action: 'set_mode', site: origin, decision: `mode ${mode}` });
      // Choosing a mode is a fresh start: hour grants on the site end.
      const grants = policy.current.grants.filter((grant) => grant.origin !== origin);
      await Promise.all([policy.update({ grants }), policy.updateSite(origin, { mode })]);
    },
    setDevelopment({ origin, on }) {
      if (!isLoopback(origin))
        throw new PosternError('invalid_request', 'Only a site on loopback can be a development site.');
      bridge.record({ action: 'set_development', site: origin, decision: on ? 'on' : 'off' });
      return policy.updateSite(origin, { development: on });
    },
    confirmProfile({ origin }) {
      bridge.record({ action: 'confirm_profile', site: origin, decision: 'allow: owner' });
      return policy.updateSite(origin, { gateOnly: undefined });
    },
    removeGrant({ id }) {
      const { grants } = policy.current;
      const removed = grants.find((grant) => grant.id === id);
      if (removed)
        bridge.record({ action: 'remove_grant', agent: removed.agent, site: removed.origin, decision: 'deny: owner' });
      return policy.update({ grants: grants.filter((grant) => grant !== removed) });
    },

    shareTab: async ({ chromeId }) => void (await tabs.share(chromeId)),
    takeBackTab: ({ tab }) => tabs.takeBack(held(tab)),
    handTab: async ({ tab, agent }) => void (await tabs.hand(held(tab), agent)),
    async revealTab({ tab, control }) {
      const { chromeId } = held(tab);
      const shown = await chrome.tabs.update(chromeId, { active: true });
      if (shown) await chrome.windows.update(shown.windowId, { focused: true });
      if (!control) return;
      const access = {
        chromeTab: state.browser.tab(chromeId),
        signal: AbortSignal.timeout(POINT_MS),
        site: policy.siteAt,
      };
      // The tab is worth showing even if the control has gone.
      await frameById(access, control.frameId, control.documentId)
        .then((frame) => frame.call('pointAt', control.handle))
        .catch(() => undefined);
    },

    ...profileHandlers(state),
    ...teachingHandlers(state),
    ...controlHandlers(state),
    ...lookUpHandlers(state),
    checkSite: ({ chromeId }) => checkTab(state, chromeId),
    sendPage: ({ chromeId, note }) => sendPage(state, chromeId, { note }),
    copilotPrompt: ({ chromeId, text }) => copilot.prompt(chromeId, text),
    copilotAnswer: ({ chromeId, position, option }) => copilot.answer(chromeId, position, option),
    copilotStop: ({ chromeId }) => copilot.interrupt(chromeId),
    copilotRefresh: ({ chromeId }) => copilot.refresh(chromeId),
    copilotRestart({ chromeId }) {
      copilot.close(chromeId);
      return copilot.refresh(chromeId);
    },
  };
}
