// Tells the agent of what "Guard" has stopped: the method and path of what its own action caused, and no more.
import { PosternError } from '../../../actions/errors.ts';
import type { Reply } from '../../../actions/reply.ts';
import type { State } from '../state/state.ts';
import type { TabAccess } from './context.ts';
import type { Untold } from './guard-writes.ts';
import { guardOf } from './tab-guard.ts';

const NEXT =
  'Repeat the same call: it waits for the owner, and then lets that request go once. If the page has changed (a menu closed, a tick that is not saved), first bring it back, by a reload if need be.';
const NOTHING: Untold = { asked: [], sequels: [], background: 0 };

function notesOn({ asked, sequels, background }: Untold, subject: string): string[] {
  return [
    asked.length > 0 &&
      `${subject} made the page send ${asked.join(', ')}. "Guard" stopped that, and the owner is asked. ${NEXT}`,
    sequels.length > 0 &&
      `The request that the owner allowed has left. "Guard" stopped the next, ${sequels.join(', ')}. Reload to see where things stand; a repeat would send the first again.`,
    background > 0 &&
      '"Guard" stopped a request that the page made by itself. If the page lacks something, the owner can mark that as a look-up in the popup.',
  ].filter((note) => note !== false);
}

/** Runs a tool, and tells of what was stopped during it, or since the tab's last call. */
export async function reportingStoppedWrites(
  state: State,
  { tab }: TabAccess,
  isChange: boolean,
  act: () => Promise<Reply>,
): Promise<Reply> {
  await guardOf(state, tab.chromeId)?.look();
  const earlier = guardOf(state, tab.chromeId)?.writes.takeUntold() ?? NOTHING;
  const [outcome] = await Promise.allSettled([act()]);
  const guard = guardOf(state, tab.chromeId);
  await guard?.look();
  void guard?.listenForOwner();
  const now = guard?.writes.takeUntold() ?? NOTHING;
  const reply = outcome.status === 'fulfilled' ? outcome.value : undefined;
  if (isChange && now.asked.length > 0) {
    const message = `The input was given, and made the page send ${now.asked.join(', ')}. "Guard" stopped that, and the owner is asked.`;
    throw new PosternError('approval_pending', message, {
      next: NEXT,
      page: reply?.page,
      details: { ...reply?.head, stopped: now.asked },
    });
  }
  if (outcome.status === 'rejected') throw outcome.reason;
  const { head } = outcome.value;
  const notes = new Set([
    ...notesOn(earlier, 'An earlier call'),
    ...notesOn(now, isChange ? 'This' : 'This or an earlier call'),
  ]);
  return notes.size === 0
    ? outcome.value
    : { ...outcome.value, head: { ...head, note: [...notes, head.note].filter(Boolean).join(' ') } };
}
