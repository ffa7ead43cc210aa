// "Use my changes": seals the draft again as the owner has edited it. That seal waits for an approval of its own.
import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { editedSeal } from '../../../authz/around-sends.ts';
import { unflagSeal } from '../../../authz/send.ts';
import { runOnTab } from '../core/operation.ts';
import type { State } from '../state/state.ts';
import { factsOf, readSeal } from './seal.ts';

/** Returns false if the draft reads as it did before. */
export async function takeEdit(state: State, id: string): Promise<boolean> {
  const { ledger, bridge } = state;
  const old = editedSeal(ledger.current, id);
  if (!old) throw new PosternError('invalid_request', 'This request has already ended.');
  const { tab, agent, snapshotId, visited, changedElsewhere, original = old.payload } = old;
  const fresh = await runOnTab(state, { tab, agent, effect: 'prepare', withinMs: LIMITS.callMs }, (context) =>
    readSeal(state, context, old),
  );
  if (fresh.digest === old.digest) {
    await ledger.update((draft) => unflagSeal(draft, snapshotId, 'edited'));
    return false;
  }
  const flags = { visited, changedElsewhere, unwatched: true } as const;
  await ledger.update(({ seals }, at) => seals.set(fresh.snapshotId, { ...fresh, at, original, ...flags }));
  if (!bridge.connection)
    throw new PosternError('bridge_unavailable', 'The bridge is away. Try again when it is back.');
  await bridge.connection.remote.request('sendEdited', { id, seal: factsOf(fresh) });
  return true;
}
