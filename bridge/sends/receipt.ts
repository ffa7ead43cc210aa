import type { Reply } from '../../actions/reply.ts';
import type { Receipt } from '../../actions/tools/sending.ts';
import type { StoredSend } from '../../receipts/sends.ts';

function reasonOf({ state, reason }: StoredSend): string | undefined {
  if (state === 'pending') return 'awaiting_approval';
  return state === 'dispatched' ? 'awaiting_acknowledgement' : (reason ?? undefined);
}

export function receiptOf(send: StoredSend): Receipt {
  return {
    outcome: send.state === 'dispatched' ? 'pending' : send.state,
    reason: reasonOf(send),
    idempotency_key: send.key,
    snapshot_id: send.snapshotId,
    digest: send.digest,
    agent: send.agent,
    site: send.site,
    summary: send.summary,
    requested_at: new Date(send.requestedAt).toISOString(),
    settled_at: send.settledAt === null ? undefined : new Date(send.settledAt).toISOString(),
  };
}

function nextStepFor({ state, reason }: StoredSend): string | undefined {
  if (state === 'pending') return 'Ask the owner to approve it in Postern, then repeat this same call.';
  if (state === 'dispatched') return 'Repeat this same call.';
  if (state === 'unknown') return 'It may have gone. Do not send it again: ask the owner to settle it in Postern.';
  if (state === 'sent') return undefined;
  if (reason === 'denied') return 'Ask the owner what they want instead.';
  return 'Nothing was sent. To try again, check the draft, `seal` it, and `send` under a new key.';
}

export function replyFor(send: StoredSend): Reply {
  return { head: { ...receiptOf(send), next: nextStepFor(send) }, page: send.appeared ?? undefined };
}
