// The `wait` tool.
import type { Args } from '../../../../actions/catalog.ts';
import { PosternError } from '../../../../actions/errors.ts';
import { LIMITS } from '../../../../actions/limits.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import type { TabContext } from '../../core/context.ts';
import { allFrames, frameOfRef, isUnreadable, topFrame } from '../../core/frames.ts';
import { sleep } from '../../lib/wait.ts';
import { changesReply } from './snapshot.ts';
import { Traversal } from './traversal.ts';

/** Style rules, new frames and late shadow roots change a page with no event to hear, so it is also looked at this often. */
const LOOK_AGAIN_MS = 300;
const TIME_TO_ANSWER_MS = 700;

/** Returns undefined when the page was too long to search in the time left. */
async function showsText(context: TabContext, phrase: string): Promise<boolean | undefined> {
  const traversal = new Traversal(await topFrame(context), { kind: 'presence', phrase });
  const { text, stop } = await traversal.next(context, { bytes: 4096, until: context.deadline - TIME_TO_ANSWER_MS });
  return text !== '' || (stop === 'end' ? false : undefined);
}

async function isMet(context: TabContext, { text, gone, ref = '', state = 'visible' }: Args<'wait'>): Promise<boolean> {
  const phrase = text ?? gone;
  try {
    if (phrase !== undefined) return (await showsText(context, phrase)) === (text !== undefined);
    return await (await frameOfRef(context, ref)).call('isInState', { ref, state });
  } catch (thrown) {
    const isStale = thrown instanceof PosternError && thrown.code === 'stale_ref';
    // The text may be on the page that is loading now.
    if (phrase !== undefined && (isStale || isUnreadable(thrown))) return false;
    if (isStale && state === 'hidden') return true;
    throw thrown;
  }
}

async function nextChange(context: TabContext, stop: AbortSignal): Promise<void> {
  const frames = await allFrames(await topFrame(context));
  await Promise.any(frames.map((frame) => frame.call('nextChange', undefined, stop)));
}

export async function wait(context: TabContext, args: Args<'wait'>): Promise<ReplyTo<'wait'>> {
  const endAt = Math.min(performance.now() + (args.timeout_ms ?? LIMITS.waitMs), context.deadline - TIME_TO_ANSWER_MS);
  for (;;) {
    const round = new AbortController();
    const changed = nextChange(context, round.signal).catch(() => sleep(50));
    const started = performance.now();
    try {
      if (await isMet(context, args)) return await changesReply(context);
      const now = performance.now();
      if (now >= endAt) break;
      // Rest for as long as the look took, or a page that never stops changing would get no time of its own.
      const rest = sleep(Math.min(now - started + 10, endAt - now));
      await Promise.all([rest, Promise.race([changed, sleep(Math.min(LOOK_AGAIN_MS, endAt - now))])]);
    } finally {
      round.abort();
    }
  }
  const wanted = args.ref
    ? `${args.ref} did not become ${args.state}`
    : `The text did not ${args.text ? 'appear' : 'go'}`;
  throw new PosternError('timeout', `${wanted} in time.`, {
    next: 'Take a `snapshot` to see what the page shows, or wait again.',
  });
}
