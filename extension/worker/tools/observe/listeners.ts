// Finds the elements whose only sign of being operable is a listener.
import { mayTakeInput } from '../../../../authz/sites.ts';
import type { TabContext } from '../../core/context.ts';
import { unlessBlocked } from '../../core/dialogs.ts';
import type { Frame } from '../../core/frame.ts';

/** A look goes on without them if Chrome refuses the debugger. Under "Read" nothing could be done with them. */
export async function findListeners(context: TabContext, { notes, origin }: Frame): Promise<void> {
  if (!mayTakeInput(context.site(origin))) return;
  notes.listenersNoted ??= context.chromeTab.debugger.noteEarlierListeners().catch(() => undefined);
  await unlessBlocked(context, notes.listenersNoted);
}
