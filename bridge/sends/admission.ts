// Whether a request may become a send. Each refusal is thrown, and leaves the key unused.
import type { Args } from '../../actions/catalog.ts';
import { PosternError } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { SendStore, StoredSeal, StoredSend } from '../../receipts/sends.ts';

/** The send that this request repeats, if its key is in use. */
export function repeatedSend(store: SendStore, args: Args<'send'>): StoredSend | undefined {
  const send = store.byKey(args.idempotency_key);
  if (!send || (send.snapshotId === args.snapshot_id && send.digest === args.digest)) return send;
  throw new PosternError('idempotency_conflict', 'This key was already used with another `snapshot_id` or `digest`.');
}

export function requestedSeal(store: SendStore, { snapshot_id, digest }: Args<'send'>): StoredSeal {
  const seal = store.seal(snapshot_id) ?? store.dispatchOf(snapshot_id);
  if (!seal) {
    throw new PosternError('invalid_request', 'snapshot_id: there is no such seal, or it is over a day old.', {
      next: 'Call `seal`, and pass on its `snapshot_id` and `digest`.',
    });
  }
  if (seal.digest !== digest) {
    throw new PosternError('digest_mismatch', 'This is not the digest of that seal.', {
      next: 'Pass the `digest` that `seal` gave with this `snapshot_id`.',
    });
  }
  return seal;
}

/** An agent is told the key of its own sends only. */
function describe(store: SendStore, send: StoredSend, agent: string): string {
  return send.agent === agent ? `under the key ${JSON.stringify(store.firstOf(send).key)}` : 'by another agent';
}

/** The unsettled send that has this intent, or had it before the owner's edit. */
export function twinOf(store: SendStore, intent: string): StoredSend | undefined {
  const edits = store.edited(intent).map((send) => store.lastOf(send));
  return store.unsettled().find((send) => send.intent === intent || edits.some(({ id }) => id === send.id));
}

export function refuseDuplicate(store: SendStore, seal: StoredSeal, agent: string): void {
  const twin = twinOf(store, seal.intent);
  if (twin) {
    const standing = twin.state === 'unknown' ? 'may have gone out' : 'is still pending';
    const message = `The same thing was requested ${describe(store, twin, agent)} and ${standing}.`;
    throw new PosternError('unresolved_send', message);
  }
  const edited = store.edited(seal.intent).find(({ snapshotId }) => snapshotId === seal.snapshotId);
  const used = edited ? store.lastOf(edited) : store.dispatchOf(seal.snapshotId);
  if (used) {
    const fate = edited ? 'edited by the owner' : 'dispatched';
    const message = `This seal was already ${fate} ${describe(store, used, agent)}, with the outcome ${used.state}.`;
    const next = used.state === 'sent' ? 'It has gone; do not send it again.' : '`seal` again, then `send` that seal.';
    throw new PosternError('idempotency_conflict', message, { next });
  }
}

export function refuseCrowding(store: SendStore, agent: string): void {
  const waiting = store.unsettled().filter(({ state }) => state === 'pending');
  if (waiting.filter((send) => send.agent === agent).length >= LIMITS.waitingSendsPerAgent) {
    throw new PosternError('too_large', `${LIMITS.waitingSendsPerAgent} of your sends are waiting for the owner.`, {
      next: 'Ask the owner to answer them, then repeat this call.',
    });
  }
}
