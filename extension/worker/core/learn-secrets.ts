// Has a held tab's page tell its secrets where no reading would: a title or an address may repeat one at any time.
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import { topFrame } from './frames.ts';

const PATIENCE_MS = 500;

/** From then on the page tells of each new one too. Does nothing on a site that is not allowed, or a page that is stuck. */
export async function learnSecrets({ browser, policy }: State, { chromeId }: HeldTab): Promise<void> {
  if (!policy.isEnabled) return;
  const access = { chromeTab: browser.tab(chromeId), signal: AbortSignal.timeout(PATIENCE_MS), site: policy.siteAt };
  await topFrame(access)
    .then((frame) => frame.call('noteSecrets'))
    .catch(() => undefined);
}
