// One site's address can redirect to another's, which would then act with no profile having judged it.
import { PosternError } from '../../../actions/errors.ts';
import { guardsRedirects } from '../../../authz/addresses.ts';
import { sleep } from '../lib/wait.ts';
import type { State } from '../state/state.ts';
import { addressRequest } from './address-change.ts';
import type { TabAccess } from './context.ts';
import { attachDebugger } from './debugger.ts';

/** A page that hangs holds Chrome's answer back, though the interceptor is in force by then. */
const HUNG_MS = 2000;

/** Runs a load of an address at `origin`, and stops it where it leads on to one that needs consent. */
export async function guardingRedirects<Result>(
  state: State,
  access: TabAccess,
  origin: string,
  load: () => Promise<Result>,
): Promise<Result> {
  const { policy, profiles } = state;
  const { chromeTab, tab, agent } = access;
  const guarded = policy.current.sites.filter(
    (site) => site.origin !== origin && guardsRedirects(profiles.all(), site),
  );
  if (guarded.length === 0) return load();

  let stopped: string | undefined;
  // Where Chrome refuses the debugger, a load is the only way out of the page, and it goes unguarded.
  const [topFrameId] = await Promise.all([chromeTab.topFrameId(), attachDebugger(access).catch(() => undefined)]);
  const intercepting = chromeTab.debugger.network.intercept({
    type: 'Document',
    allows({ url: address, frameId }) {
      const url = new URL(address);
      if (frameId !== topFrameId || !guarded.some((site) => site.origin === url.origin)) return true;
      if (policy.decide(addressRequest(state, agent, url)).verdict === 'allow') return true;
      stopped = address;
      return false;
    },
  });
  await Promise.race([intercepting.catch(() => undefined), sleep(HUNG_MS)]);
  const [loaded] = await Promise.allSettled([load()]);
  intercepting.then((end) => end()).catch(() => undefined);
  if (stopped !== undefined) {
    throw new PosternError(
      'not_reachable',
      "That address leads on to one that its site's profile does not free, so the load was stopped.",
      {
        reason: 'refused',
        next: 'If you need that one, `open` it yourself.',
        details: { tab: tab.id, redirect: tab.secrets.mask(stopped) },
      },
    );
  }
  if (loaded.status === 'rejected') throw loaded.reason;
  return loaded.value;
}
