import { type Call, refsOf } from '../../actions/catalog.ts';
import { PosternError } from '../../actions/errors.ts';
import { addressOf } from '../../actions/ids.ts';
import { mayUseTab, tabNotFound } from '../../authz/tabs.ts';
import type { LinkedBrowser } from '../daemon/browsers.ts';
import type { Core } from '../daemon/core.ts';

export interface Target {
  browser: LinkedBrowser;
  tab: string;
  origin: string;
}

function notYours(id: string): PosternError {
  if (!id.startsWith('e')) return tabNotFound(id);
  return new PosternError('stale_ref', `${id} is not from a page in one of your tabs.`);
}

/** The tab ID or ref that says where the call goes, if it has one. */
function addressIn(call: Call): string | undefined {
  const { tab } = call.args as { tab?: string };
  const [first, ...others] = [...(tab ? [tab] : []), ...refsOf(call)];
  for (const id of first ? [first, ...others] : []) if (!addressOf(id)) throw notYours(id);
  const elsewhere = others.find((ref) => addressOf(ref)?.tab !== addressOf(first as string)?.tab);
  if (!elsewhere) return first;
  throw new PosternError('stale_ref', `${elsewhere} is not in the same tab as ${first}.`, {
    next: 'Use refs from one tab in each call.',
  });
}

/** For an agent that has used no tab yet: the only one that it was given. */
async function onlyTab({ browsers }: Core, agent: string): Promise<string> {
  const connected = await browsers.awaitAll();
  if (connected.length === 0) throw browsers.absence();
  const tabs = connected.flatMap(({ state }) => state.tabs).filter((tab) => mayUseTab(agent, tab));
  if (tabs[0] && tabs.length === 1) return tabs[0].tab;
  if (tabs.length === 0) throw new PosternError('tab_not_found', 'You have no tab yet.', { next: '`open` one.' });
  throw new PosternError('tab_not_found', 'You have several tabs, and have used none yet.', {
    next: 'Call `tabs`, then name one as `tab`.',
  });
}

/** A last tab that was taken back is an error, and never a reason to act on some other tab. */
export async function findTarget(core: Core, agent: string, call: Call): Promise<Target> {
  const id = addressIn(call) ?? core.tabOwners.last(agent) ?? (await onlyTab(core, agent));
  const address = addressOf(id);
  if (!address) throw notYours(id);
  if (!core.browsers.isPaired(address.browser)) {
    throw core.pairings.all().length === 0 ? core.browsers.absence() : notYours(id);
  }
  const browser = await core.browsers.awaitOne(address.browser);
  const held = browser.state.tabs.find(({ tab }) => tab === address.tab);
  if (!held || !mayUseTab(agent, held)) throw notYours(id);
  return { browser, tab: held.tab, origin: held.origin };
}
