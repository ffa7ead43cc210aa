// Tells the agent what became of a guarded tab's writes, by method and path and no more.
import { PosternError } from '../../../actions/errors.ts';
import type { Reply } from '../../../actions/reply.ts';
import type { State } from '../state/state.ts';
import type { TabAccess } from './context.ts';
import type { Fate, Untold } from './guard-writes.ts';
import { guardOf } from './tab-guard.ts';

const NEXT =
  'Repeat the same call: it waits for the owner, and then lets that request go once. If the page has changed (a menu or dialog closed, a row gone, a tick that is not saved, text already added), reload and redo the steps that led to it.';

const FENCED =
  'Chrome threw its debugger out during this call, so any write was blocked with no card. If the site shows an error or has not changed, do it again.';

const NOTES: Record<Fate, (named: string) => string> = {
  left: (named) => `${named} has left, as the owner allowed.`,
  asked: (named) => NOTES.late(named),
  late: (named) => `An earlier call made the page send ${named}. "Guard" stopped that, and the owner is asked. ${NEXT}`,
  sequel: (named) =>
    `"Guard" stopped the next, ${named}, and the owner is asked. Reload, and redo only what is missing: a plain repeat would send the first again.`,
  background: (named) =>
    `"Guard" stopped ${named}, which the page seems to send by itself. If the page lacks something, the owner can mark that as a look-up in the popup.`,
};

function notesOn(untold: Untold): string[] {
  return (Object.keys(NOTES) as Fate[]).flatMap((fate) => (untold[fate] ? NOTES[fate](untold[fate].join(', ')) : []));
}

function unspentNote(named: string[]): string {
  return `The owner has allowed ${named.join(', ')}, which has not left. What the page shows of it is not saved. Unless it is on its way, reload and redo the steps that led to it.`;
}

/** Runs a tool, and tells of the writes during it, or since the tab's last call. */
export async function reportingStoppedWrites(
  state: State,
  { tab }: TabAccess,
  isChange: boolean,
  act: () => Promise<Reply>,
): Promise<Reply> {
  await guardOf(state, tab.chromeId)?.look();
  const earlier = guardOf(state, tab.chromeId)?.writes.takeUntold() ?? {};
  const [outcome] = await Promise.allSettled([act()]);
  const guard = guardOf(state, tab.chromeId);
  await guard?.look();
  void guard?.listenForOwner();
  const { asked, ...now } = guard?.writes.takeUntold() ?? {};
  const unspent = (isChange && guard?.writes.unspent) || [];
  const notes = new Set([...notesOn(earlier), ...notesOn(isChange ? now : { ...now, asked })]);
  const noted = (last: unknown): string => [...notes, last].filter(Boolean).join(' ');
  if (isChange && asked) {
    const reply = outcome.status === 'fulfilled' ? outcome.value : undefined;
    const message = `The input was given, and made the page send ${asked.join(', ')}. "Guard" stopped that, and the owner is asked.`;
    const details = { ...reply?.head, stopped: asked };
    throw new PosternError('approval_pending', message, { next: noted(NEXT), page: reply?.page, details });
  }
  if (isChange && guard?.wasFenced) notes.add(FENCED);
  if (unspent.length > 0) notes.add(unspentNote(unspent));
  if (outcome.status === 'fulfilled') {
    const { head } = outcome.value;
    return notes.size === 0 ? outcome.value : { ...outcome.value, head: { ...head, note: noted(head.note) } };
  }
  if (outcome.reason instanceof PosternError) outcome.reason.failure.next = noted(outcome.reason.failure.next);
  throw outcome.reason;
}
