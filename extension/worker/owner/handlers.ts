// What each of the owner's clicks does. Nothing else in the extension approves or widens anything.
import { base64 } from '@scure/base';
import { PosternError } from '../../../actions/errors.ts';
import type { UiRequests } from '../../../actions/ui.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import { isLoopback } from '../../../authz/origins.ts';
import { answerSend, ownersVerdict, settleByOwner } from '../../../authz/send.ts';
import { removeSite } from '../core/revoke-sites.ts';
import type { Copilot } from '../features/copilot.ts';
import { profileHandlers } from '../features/profile-import.ts';
import { sendPage } from '../features/send-page.ts';
import { checkTab } from '../features/site-check.ts';
import type { Link } from '../link/link.ts';
import type { Connection } from '../state/bridge.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import { createAllowSites } from './allow-sites.ts';

const ACTIVITY_SHOWN = 100;

function ended(): PosternError {
  return new PosternError('invalid_request', 'This request has already ended.', { next: 'Nothing was changed.' });
}

export function ownerHandlers(state: State, link: Link, copilot: Copilot): Handlers<UiRequests> {
  const { bridge, policy, tabs, ledger, requests, siteRequests } = state;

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
  async function changeBridge(change: () => Promise<void>): Promise<void> {
    for (const tab of tabs.all()) tabs.release(tab);
    await Promise.all([policy.update({ grants: [] }), change()]);
  }

  return {
    async answerSend({ id, digest, approve }) {
      if (!(await ledger.update((draft, now) => answerSend(draft, id, digest, approve, now)))) throw ended();
    },
    async settleSend({ id, sent }) {
      if (await ledger.update((draft, now) => settleByOwner(draft, id, sent, now))) return;
      if (!bridge.orphans.some((orphan) => orphan.id === id)) throw ended();
      await remote().request('sendSettled', { id, settlement: ownersVerdict(sent) });
    },
    answer: ({ id, answer }) => requests.answer(id, answer),
    async answerFile({ id, files }) {
      const { agent } = requests.unanswered(id).card;
      const staged = files.map(({ name, data }) =>
        remote().request('stage', { name, agent, bytes: base64.decode(data) }),
      );
      await requests.answer(id, 'once', await Promise.all(staged));
    },

    pair: ({ url, code }) => changeBridge(() => link.pair(url, code)),
    unpair: () => changeBridge(() => link.unpair()),
    rename: ({ name }) => policy.update({}, { name }),
    activity: () => remote().request('activity', { limit: ACTIVITY_SHOWN }),
    setSwitch({ name, on }) {
      bridge.record({ action: 'set_switch', decision: `${name} ${on ? 'on' : 'off'}` });
      return policy.setSwitch(name, on);
    },

    allowSites: createAllowSites(state),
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
    async revealTab({ tab }) {
      const shown = await chrome.tabs.update(held(tab).chromeId, { active: true });
      if (shown) await chrome.windows.update(shown.windowId, { focused: true });
    },

    ...profileHandlers(state),
    checkSite: ({ chromeId }) => checkTab(state, chromeId),
    sendPage: ({ chromeId, note }) => sendPage(state, chromeId, { note }),
    copilotPrompt: ({ chromeId, text }) => copilot.prompt(chromeId, text),
    copilotAnswer: ({ chromeId, position, option }) => copilot.answer(chromeId, position, option),
    copilotStop: ({ chromeId }) => copilot.stop(chromeId),
    copilotRefresh: ({ chromeId }) => copilot.refresh(chromeId),
    copilotRestart({ chromeId }) {
      copilot.close(chromeId);
      return copilot.refresh(chromeId);
    },
  };
}
