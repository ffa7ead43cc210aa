// A draft has one tab. A server may keep part of it, such as its files, and send what another tab added unseen.
import { PosternError } from '../../../actions/errors.ts';
import { dropSealsOf, obstacleToDraft } from '../../../authz/around-sends.ts';
import { BUILT_IN_PROFILES } from '../../shared/sites/built-in.ts';
import type { TabAccess } from '../core/context.ts';
import { allFrames, topFrame } from '../core/frames.ts';
import type { State } from '../state/state.ts';

const REFUSALS = {
  waiting: [
    'approval_pending',
    'This draft waits for the owner in another tab.',
    'Wait for it with `send`, or withdraw it with a new `draft` in that tab.',
  ],
  stale: [
    'element_changed',
    'This draft has been worked on in another tab, so this one may not show all of it.',
    'Go on in that tab, or load this one again with `navigate` and `go: "reload"`.',
  ],
} as const;

async function draftsIn(state: State, access: TabAccess): Promise<{ subject: string; loadedAt: number }[]> {
  const profile = state.profiles.byId(access.site(access.tab.origin)?.profile);
  // A replacement that was exported before the hook existed must not lose it.
  const id = profile?.composer.id ?? BUILT_IN_PROFILES.find((each) => each.id === profile?.id)?.composer.id;
  if (!id || access.chromeTab.debugger.dialog) return [];
  const frames = await allFrames(await topFrame(access));
  const found = await Promise.allSettled(frames.map((frame) => frame.call('documentFacts', { id })));
  return found.flatMap((each) => {
    const { draftId, loadedAt = 0 } = each.status === 'fulfilled' ? each.value : {};
    return draftId ? { subject: `${access.tab.origin} ${draftId}`, loadedAt } : [];
  });
}

/** Runs work that may change or seal the tab's draft, unless that is another tab's. */
export async function withDraft<Result>(state: State, access: TabAccess, work: () => Promise<Result>): Promise<Result> {
  const { changes, ledger } = state;
  const tab = access.tab.id;
  const drafts = await draftsIn(state, access);
  for (const { subject, loadedAt } of drafts) {
    const other = changes.lastElsewhere(subject, tab);
    if (!other) {
      changes.note(subject, tab);
      continue;
    }
    await ledger.update((draft) => {
      const obstacle = obstacleToDraft(draft, other, loadedAt);
      if (obstacle) {
        const [code, message, next] = REFUSALS[obstacle];
        throw new PosternError(code, message, { next });
      }
      dropSealsOf(draft, other.tab);
      changes.note(subject, tab);
    });
  }
  try {
    return await work();
  } finally {
    // The work may have taken long, or have opened the composer.
    const now = drafts.length > 0 ? drafts : await draftsIn(state, access).catch(() => []);
    for (const { subject } of now) changes.note(subject, tab);
  }
}
