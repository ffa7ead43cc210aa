// Watches a click that the owner allowed once, to learn whether its control writes.
import { isWrite } from '../../../authz/remembering.ts';
import type { State } from '../state/state.ts';
import type { TabAccess } from './context.ts';
import { readyDebugger } from './debugger.ts';

/** A write counts as a click's for this long, or until the next input if that comes after `AT_LEAST_MS`. */
export const CAUSED_MS = 5000;
export const AT_LEAST_MS = 1500;

/** Call before the click. What cannot be watched counts as a write. */
export async function tryControl(state: State, access: TabAccess, id: string): Promise<void> {
  const { trials } = state.profiles.remembered;
  const { tab, chromeTab } = access;
  const { network, events, detached } = chromeTab.debugger;
  trials.set(id, false);
  await readyDebugger(access);
  let clickedAt: number | undefined;
  let timer = setTimeout(end, access.deadline - performance.now());
  function end(): void {
    clearTimeout(timer);
    for (const stop of stops) stop();
  }
  function fail(): void {
    if (clickedAt === undefined) return;
    trials.set(id, false);
    end();
  }
  const stops = [
    state.inputGiven.on((input) => {
      if (input.tab !== tab.id) return;
      if (clickedAt !== undefined) return void (performance.now() - clickedAt > AT_LEAST_MS && end());
      clickedAt = performance.now();
      trials.set(id, true);
      clearTimeout(timer);
      timer = setTimeout(end, CAUSED_MS);
    }),
    network.requests.on(
      (event) => (event.phase === 'frame' || (event.phase === 'sent' && isWrite(event.method))) && fail(),
    ),
    // The write could follow the answer to a dialog, or be made in another tab.
    events.on(({ method }) => ['Page.javascriptDialogOpening', 'Page.windowOpen'].includes(method) && fail()),
    state.tabs.opened.on(({ opener }) => opener === tab && fail()),
    detached.on(fail),
  ];
}
