// Reads the extension's own record of sends, so that a fault can strike at an exact step.

import type { Seal, Send } from '../../actions/ledger.ts';
import type { Page } from '../../cli/browser/page.ts';

const READ_STORE = `(name) => new Promise((resolve, reject) => {
  const opening = indexedDB.open('postern-sends');
  opening.onerror = () => reject(opening.error);
  opening.onsuccess = () => {
    const reading = opening.result.transaction(name).objectStore(name).getAll();
    reading.onsuccess = () => resolve(reading.result);
    opening.result.close();
  };
})`;

/** What the extension has on disk of a seal's first send, or with `isEdited` of the latest edit. `page` is any of the extension's pages. */
export async function storedSend(
  page: Page,
  sealed: string,
  { isEdited = false } = {},
): Promise<{ stage?: Send['stage']['name']; marker: boolean; visited?: true; unwatched?: true }> {
  const sends = await page.eval<Send[]>(READ_STORE, 'sends');
  const seals = await page.eval<Seal[]>(READ_STORE, 'seals');
  const edits = sends.filter(({ edits }) => edits).sort((one, other) => one.requestedAt - other.requestedAt);
  const snapshotId = isEdited ? edits.at(-1)?.snapshotId : sealed;
  const { visited, unwatched } = seals.find((seal) => seal.snapshotId === snapshotId) ?? {};
  return {
    stage: sends.find((send) => send.snapshotId === snapshotId)?.stage.name,
    marker: seals.some((seal) => seal.snapshotId === snapshotId && seal.attempted),
    visited,
    unwatched,
  };
}
