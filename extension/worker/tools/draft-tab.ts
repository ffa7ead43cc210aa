// `draft` with `url`: a tab for one message, which closes once that is sent.
import type { Call } from '../../../actions/catalog.ts';
import { type ErrorCode, PosternError } from '../../../actions/errors.ts';
import type { LoadedFile } from '../../../actions/files.ts';
import type { Reply } from '../../../actions/reply.ts';
import type { Caller } from '../core/operation.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import { destinationOf, runOnPage } from './page-tools.ts';
import { closeTab, openTab } from './tabs.ts';

type DraftCall = Extract<Call, { action: 'draft' }>;

/** After these there is nothing to go on with in the tab, and a corrected call opens its own. */
const REFUSALS: ErrorCode[] = ['invalid_request', 'fill_rejected', 'not_editable', 'profile_mismatch', 'denied'];

async function openFor(state: State, caller: Required<Caller>, url: string): Promise<HeldTab | undefined> {
  const { head } = await openTab(state, caller, { url });
  const tab = state.tabs.get(String(head.tab));
  if (tab) state.tabs.update(tab, { isForOneSend: true });
  return tab;
}

export async function draftInNewTab(
  state: State,
  caller: Required<Caller>,
  { action, args: { url = '', browser: _, ...args } }: DraftCall,
  files: readonly LoadedFile[],
): Promise<Reply> {
  const { agent } = caller;
  const deadline = performance.now() + caller.withinMs;
  state.policy.permit({ effect: 'prepare', agent, origin: destinationOf(state, agent, url) });
  const key = JSON.stringify([agent, url, args]);
  const held =
    state.tabs.all().find((each) => each.isForOneSend && each.awaitedDraft === key) ??
    (await openFor(state, caller, url));
  const tab = held?.id ?? '';
  if (held) held.awaitedDraft = undefined;
  try {
    return await runOnPage(state, { ...caller, withinMs: deadline - performance.now(), tab, files }, { action, args });
  } catch (thrown) {
    if (!held || !(thrown instanceof PosternError)) throw thrown;
    const { failure } = thrown;
    const { error, details } = failure;
    // A client may give up while the owner is asked, and nothing has been written then.
    if (error === 'approval_pending' || (error === 'timeout' && caller.signal.aborted)) held.awaitedDraft = key;
    else if (REFUSALS.includes(error) && !details?.draft) {
      await closeTab(state, tab, agent).catch(() => undefined);
      const message = `${failure.message} The new tab was closed again.`;
      throw PosternError.from({ ...failure, message, details: { ...details, tab: undefined } });
    }
    const goOn = held.awaitedDraft ? '' : ` The tab ${tab} is open: go on there, without \`url\`.`;
    throw PosternError.from({ ...failure, next: failure.next + goOn, details: { tab, ...details } });
  }
}

/** One stays if the owner is looking at it, if its agent has gone on working there, or if the send was ever in doubt. */
export function closeTabsOnceSent({ outbox, tabs, browser }: State): void {
  outbox.ended.on(async ({ tab: id, result }) => {
    const tab = tabs.get(id);
    if (!tab?.isForOneSend || result?.outcome === 'not_sent') return;
    tabs.update(tab, { isForOneSend: undefined });
    if (result?.outcome !== 'sent') return;
    const chromeTab = browser.tab(tab.chromeId);
    const close = async (): Promise<void> => {
      if ((await chromeTab.info()).active || tab.queue.waiting > 0 || tabs.get(id) !== tab) return;
      tabs.release(tab);
      await chromeTab.close();
    };
    await tab.queue.run(close).catch(() => undefined);
  });
}
