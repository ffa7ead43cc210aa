// Looks after the tabs in which a seal waits: what the owner does in them, and what agents do in other tabs.
import type { Ledger, Seal } from '../../../actions/ledger.ts';
import { notSentFor } from '../../../actions/reasons.ts';
import type { OpenSend } from '../../../actions/wire/sends.ts';
import { isExposedTo, noteChangeElsewhere } from '../../../authz/around-sends.ts';
import { originOf } from '../../../authz/origins.ts';
import { endAttempt, flagSeals, isUntried, matchBridge } from '../../../authz/send.ts';
import { until } from '../lib/wait.ts';
import { watchOwner } from '../send/owner-watch.ts';
import type { GivenInput, State } from '../state/state.ts';

const WATCH_STARTS_MS = 2000;

function waitingSeals({ ledger }: State): Seal[] {
  const { seals, sends } = ledger.current;
  return [...sends.values()].filter(isUntried).flatMap(({ snapshotId }) => seals.get(snapshotId) ?? []);
}

/** An address with a query or a verb can put something in a basket as well as a click can. */
const MAY_ACT = /\?|[/_-](add|remove|delete|update|set|apply|buy|clear|empty|increase|decrease|toggle)([/_-]|$)/i;

/** The origin that an input may change. */
function changedBy({ effect, origin, url }: GivenInput): string | undefined {
  if (url) return MAY_ACT.test(url) ? originOf(url) : undefined;
  return effect === 'change' || effect === 'send' ? origin : undefined;
}

function watchOtherTabs({ inputGiven, changes, ledger }: State): void {
  inputGiven.on((input) => {
    const origin = changedBy(input);
    if (!origin) return;
    const change = { tab: input.tab, origin };
    changes.note(origin, input.tab);
    if (![...ledger.current.seals.values()].some((seal) => !seal.changedElsewhere && isExposedTo(seal, change))) return;
    void ledger.update((draft) => noteChangeElsewhere(draft, change, input.effect === 'send'));
  });
}

/** Each waiting send has a watch on its owner, and keeps its tab from Chrome's memory saver. */
function attendTabs(state: State): void {
  const { tabs, ledger, ready } = state;
  const attended = new Map<string, AbortController>();
  function attend(seal: Seal): void {
    const tab = tabs.get(seal.tab);
    if (!tab) return;
    const waiting = new AbortController();
    attended.set(seal.snapshotId, waiting);
    const setDiscardable = (autoDiscardable: boolean): void =>
      void chrome.tabs.update(tab.chromeId, { autoDiscardable }).catch(() => undefined);
    setDiscardable(false);
    waiting.signal.addEventListener('abort', () => setDiscardable(true));
    void watchOwner(state, tab.chromeId, seal, waiting.signal);
  }
  function update(): void {
    const seals = waitingSeals(state);
    for (const [id, waiting] of attended) {
      if (!seals.some(({ snapshotId }) => snapshotId === id) && attended.delete(id)) waiting.abort();
    }
    for (const seal of seals) if (!attended.has(seal.snapshotId)) attend(seal);
  }
  ledger.updated.on(() => void ready.then(update));
  chrome.tabs.onActivated.addListener(async ({ tabId }) => {
    await ready;
    const tab = tabs.byChromeId(tabId);
    if (tab) await ledger.update((draft) => flagSeals(draft, (seal) => seal.tab === tab.id, 'visited'));
  });
}

/** The bridge drops an approval that the owner's settings forbid, and does not say why. */
function endRefused({ policy }: State, ledger: Ledger, open: OpenSend[], now: number): void {
  for (const { id, agent, stage, snapshotId } of ledger.sends.values()) {
    const origin = ledger.seals.get(snapshotId)?.payload.site;
    if (stage.name !== 'approved' || !origin || open.some((send) => send.id === id)) continue;
    const decision = policy.decide({ effect: 'send', agent, origin });
    if (decision.verdict === 'deny') endAttempt(ledger, id, notSentFor(decision.code), now);
  }
}

/** Resolves once the pages of the new ones listen for the owner, who may turn to them as soon as the agent has told them. */
export async function takeOpenSends(state: State, sends: OpenSend[]): Promise<void> {
  const { ledger, ready, viewChanged } = state;
  await ready;
  const fresh = sends.filter(({ id }) => !ledger.current.sends.has(id));
  await ledger.update((draft, now) => {
    endRefused(state, draft, sends, now);
    matchBridge(draft, sends, now);
  });
  const isUnwatched = ({ snapshotId, unwatched }: Seal): boolean =>
    Boolean(unwatched) && fresh.some((send) => send.snapshotId === snapshotId);
  await until(() => !waitingSeals(state).some(isUnwatched), [viewChanged], WATCH_STARTS_MS);
}

export function watchWaitingSends(state: State): void {
  const { browser, tabs, ledger, ready } = state;
  watchOtherTabs(state);
  attendTabs(state);
  // A request that stayed paused would leave much later, perhaps after the owner has said that it never did.
  void ready.then(() => {
    for (const { tab, stage } of ledger.current.sends.values()) {
      const held = stage.name === 'settled' && !stage.reported && tabs.get(tab);
      if (held) void browser.tab(held.chromeId).debugger.dropLeftSession();
    }
  });
}
