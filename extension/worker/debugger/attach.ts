import { messageOf, PosternError } from '../../../actions/errors.ts';
import type { TabContext } from '../context.ts';
import { allFrames, topFrame } from '../frames/frames.ts';
import { pause } from '../loading/pause.ts';

const PROTOCOL_VERSION = '1.3';
const FOREIGN_FRAME = /chrome-extension:\/\/ URL of different extension/i;
/** Only an attachment of this same extension is in the way: one left by a worker that was stopped. */
const LEFT_ATTACHED = /already attached/i;
/** Chrome takes a moment to notice that a frame has gone. */
const RETRY_AFTER_MS = [20, 50, 100, 200, 400, 800];

/** Gives Chrome's reason if it refuses. */
function tryToAttach(tabId: number): Promise<string | undefined> {
  return chrome.debugger.attach({ tabId }, PROTOCOL_VERSION).then(
    () => undefined,
    (thrown) => (LEFT_ATTACHED.test(messageOf(thrown)) ? undefined : messageOf(thrown)),
  );
}

async function parkForeignFrames(context: TabContext): Promise<void> {
  const frames = await allFrames(await topFrame(context));
  await Promise.allSettled(frames.map((frame) => frame.call('parkForeignFrames')));
}

function refused(reason: string): PosternError {
  if (!FOREIGN_FRAME.test(reason)) {
    return new PosternError('not_reachable', `Chrome refuses input to this tab: ${reason}`, {
      next: 'Load the page again with `navigate`, or `open` it in a new tab.',
    });
  }
  return new PosternError(
    'not_reachable',
    "Another extension's frame is in this page, so Chrome refuses input to it.",
    {
      next: 'Reading still works. Ask the owner to turn that extension (a password manager, say) off for this site.',
    },
  );
}

/** Chrome refuses while another extension has a frame in the page, so those are parked for as long as Postern stays. */
export async function attach(context: TabContext): Promise<void> {
  let reason = await tryToAttach(context.tab.chromeId);
  for (const ms of RETRY_AFTER_MS) {
    if (!reason || !FOREIGN_FRAME.test(reason)) break;
    await parkForeignFrames(context);
    await pause(ms, context.signal);
    reason = await tryToAttach(context.tab.chromeId);
  }
  if (reason) throw refused(reason);
}
