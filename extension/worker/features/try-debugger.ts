// No API tells an extension of the policies that forbid its debugger, so `postern doctor` has it tried.
import { messageOf } from '../../../actions/errors.ts';
import type { DebuggerTrial } from '../../../actions/wire/browser.ts';
import type { State } from '../state/state.ts';

/** Throws `disabled` while the owner has Postern off. */
export async function tryDebugger({ browser, policy }: State): Promise<DebuggerTrial> {
  policy.permit({ effect: 'none', agent: '', origin: '' });
  const tab = await browser.openBackgroundTab();
  try {
    // A blank tab has no frame to move out of the way.
    await tab.debugger.use(async () => {}).attached;
    return {};
  } catch (thrown) {
    return { refusal: messageOf(thrown) };
  } finally {
    await tab.debugger.release();
    await tab.close();
  }
}
