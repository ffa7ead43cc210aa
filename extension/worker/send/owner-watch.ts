// While a send waits, the owner may edit it, or work the site's own control. It must then never end as `not_sent`.
import type { Seal } from '../../../actions/ledger.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { flagSeals, unflagSeal } from '../../../authz/send.ts';
import { isDialogError } from '../core/dialogs.ts';
import type { Frame } from '../core/frame.ts';
import type { FrameAccess } from '../core/frame-access.ts';
import { allFrames, frameById, topFrame } from '../core/frames.ts';
import { sleep, until } from '../lib/wait.ts';
import { DocumentGone } from '../platform/page-port.ts';
import type { State } from '../state/state.ts';

const NEXT_PAGE_MS = 25;
/** How often a tab that shows no page of the site is looked at again. */
const AWAY_MS = 500;

/** A dialog ends each call that is in the page, so a long one is made again. */
async function pastDialogs<Result>({ access }: Frame, call: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await call();
    } catch (thrown) {
      if (!isDialogError(thrown)) throw thrown;
      await sleep(AWAY_MS, access.signal);
    }
  }
}

/** Resolves once the control is worked, or to false once the page no longer watches it. Rejects if the document goes. */
function untilWorked(frame: Frame, handle: string): Promise<boolean> {
  return pastDialogs(frame, () => frame.call('wasWorked', { handle, wait: true }));
}

/** Runs until the document goes or the send ends, and then rejects. */
async function noteEdits({ ledger, profiles, policy, viewChanged }: State, frame: Frame, seal: Seal): Promise<never> {
  const { handle, key, kind } = seal.target;
  const profile = kind === 'message' ? profiles.byId(policy.siteAt(seal.site)?.profile) : undefined;
  const isFlagged = (): boolean => Boolean(ledger.current.seals.get(seal.snapshotId)?.edited);
  for (;;) {
    await pastDialogs(frame, () => frame.call('awaitEdit', { handle, key, profile }));
    await ledger.update((draft) => flagSeals(draft, (each) => each.snapshotId === seal.snapshotId, 'edited'));
    // Reading the draft at each key would slow the owner's typing.
    while (isFlagged()) await until(() => !isFlagged(), [viewChanged], LIMITS.approvalMs, frame.access.signal);
  }
}

/** The owner may load the page again, and send from there. */
async function untilWorkedElsewhere(state: State, access: FrameAccess, { site, target }: Seal): Promise<boolean> {
  access.signal.throwIfAborted();
  const query = { handle: target.handle, profile: state.profiles.forSite(state.policy.siteAt(site)) };
  async function look(): Promise<boolean | 'away'> {
    const top = await topFrame(access);
    const frames = (target.frameId === 0 ? [top] : await allFrames(top)).filter(({ origin }) => origin === site);
    const watches = frames.map((frame) =>
      frame.call('watchControl', query).then(() => untilWorked(frame, target.handle)),
    );
    return watches.length > 0 ? Promise.race(watches) : 'away';
  }
  // A page can come and go before it is watched, and Chrome still tells of its form.
  let isWorked = false;
  const stop = access.chromeTab.onNavigation(({ transitionType }) => {
    isWorked ||= transitionType === 'form_submit';
  });
  access.signal.addEventListener('abort', stop, { once: true });
  for (let pauseMs = NEXT_PAGE_MS; ; ) {
    await sleep(pauseMs, access.signal);
    const seen =
      isWorked || (await look().catch((thrown: unknown) => (thrown instanceof DocumentGone ? false : 'away')));
    if (seen === true) return true;
    pauseMs = seen === 'away' ? AWAY_MS : NEXT_PAGE_MS;
  }
}

/** Runs until `signal` aborts, or the control is worked. Never rejects. */
export async function watchOwner(state: State, chromeId: number, seal: Seal, signal: AbortSignal): Promise<void> {
  const { browser, policy, ledger } = state;
  const { snapshotId, target } = seal;
  const access = { chromeTab: browser.tab(chromeId), signal, site: policy.siteAt };
  try {
    let isListening = false;
    const isWorked = await frameById(access, target.frameId, target.documentId)
      .then(async (frame) => {
        const worked = untilWorked(frame, target.handle);
        noteEdits(state, frame, seal).catch(() => undefined);
        // Calls are answered in order, so this answer says that the page has the one before.
        const resumed = frame.call('wasWorked', { handle: target.handle, wait: false }).then(async (is) => {
          isListening = !is;
          if (!is) await ledger.update((draft) => unflagSeal(draft, snapshotId, 'unwatched'));
        });
        resumed.catch(() => undefined);
        return worked;
      })
      .catch(async () => {
        // A page that went while nothing listened has taken its record with it.
        const { visited } = (await ledger.update(({ seals }) => seals.get(snapshotId))) ?? {};
        return (!signal.aborted && !isListening && visited) || untilWorkedElsewhere(state, access, seal);
      });
    if (isWorked) await ledger.update((draft) => flagSeals(draft, (each) => each.snapshotId === snapshotId, 'worked'));
  } catch {
    // The send has ended.
  }
}
