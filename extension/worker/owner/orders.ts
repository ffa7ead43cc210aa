import { PosternError } from '../../../actions/errors.ts';
import type { OWNER_ORDERS } from '../../../actions/owner.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import { currentPolicy, renameBrowser, setSwitch, updatePolicy, updateSite } from '../consent/policy.ts';
import { answerRequest, unansweredRequest } from '../consent/requests.ts';
import { dropSiteRequests } from '../consent/site-requests.ts';
import { allowSites, removeSite, setDevelopment, setMode } from '../consent/sites.ts';
import { type Connection, currentConnection, pair, unpair } from '../link/link.ts';
import { answerSend, settleSend } from '../sends/sends.ts';
import { handTab, heldTab, releaseAllTabs, shareTab, takeBackTab } from '../tabs/held.ts';
import { record } from './record.ts';

const ACTIVITY_SHOWN = 100;

function bridge(): Connection['remote'] {
  const connection = currentConnection();
  if (!connection) throw new PosternError('bridge_unavailable', 'The bridge is not connected. Run `postern doctor`.');
  return connection.remote;
}

function decodeBase64(text: string): Uint8Array {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** Another bridge's agents may have the same names, so they inherit no tab and no grant. */
function forgetAgents(): Promise<void> {
  releaseAllTabs();
  return updatePolicy({ grants: [] });
}

export const ownerOrders: Handlers<typeof OWNER_ORDERS> = {
  async pair({ url, code }) {
    await Promise.all([forgetAgents(), pair(url, code)]);
  },
  async unpair() {
    await Promise.all([forgetAgents(), unpair()]);
  },
  rename: ({ name }) => renameBrowser(name),
  setSwitch({ name, on }) {
    record({ action: 'set_switch', decision: `${name} ${on ? 'on' : 'off'}` });
    return setSwitch(name, on);
  },

  allowSites,
  declineSites({ origins }) {
    for (const site of origins) record({ action: 'allow_site', site, decision: 'deny: owner' });
    dropSiteRequests(origins);
  },
  removeSite: ({ origin }) => removeSite(origin, 'owner'),
  setMode: ({ origin, mode }) => setMode(origin, mode),
  setDevelopment: ({ origin, on }) => setDevelopment(origin, on),
  confirmProfile({ origin }) {
    record({ action: 'confirm_profile', site: origin, decision: 'allow: owner' });
    return updateSite(origin, { gateOnly: undefined });
  },
  removeGrant({ id }) {
    const { grants } = currentPolicy();
    const removed = grants.find((grant) => grant.id === id);
    if (removed)
      record({ action: 'remove_grant', agent: removed.agent, site: removed.origin, decision: 'deny: owner' });
    return updatePolicy({ grants: grants.filter((grant) => grant !== removed) });
  },

  async shareTab({ chromeId }) {
    await shareTab(chromeId);
  },
  takeBackTab: ({ tab }) => takeBackTab(tab),
  async handTab({ tab, agent }) {
    await handTab(tab, agent);
  },
  async revealTab({ tab }) {
    const held = heldTab(tab);
    const shown = held && (await chrome.tabs.update(held.chromeId, { active: true }));
    if (shown) await chrome.windows.update(shown.windowId, { focused: true });
  },

  answer: ({ id, answer }) => answerRequest(id, answer),
  async answerFile({ id, files }) {
    unansweredRequest(id);
    const staged = files.map(({ name, base64 }) => bridge().request('stage', { name, bytes: decodeBase64(base64) }));
    await answerRequest(id, 'once', await Promise.all(staged));
  },
  answerSend,
  settleSend,
  activity: () => bridge().request('activity', { limit: ACTIVITY_SHOWN }),
};
