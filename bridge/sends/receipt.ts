import type { Payload } from '../../actions/payload.ts';
import type { Reply } from '../../actions/reply.ts';
import type { Receipt } from '../../actions/tools/sending.ts';
import type { StoredSend } from '../../receipts/sends.ts';

function reasonOf({ state, reason }: StoredSend): string | undefined {
  if (state === 'pending') return 'awaiting_approval';
  return state === 'dispatched' ? 'awaiting_acknowledgement' : (reason ?? undefined);
}

/** The request is the agent's `first`, and the outcome is that of `send`, which may be the owner's edit of it. */
export function receiptOf(first: StoredSend, send: StoredSend): Receipt {
  const { method, path, status } = send;
  return {
    outcome: send.state === 'dispatched' ? 'pending' : send.state,
    reason: reasonOf(send),
    evidence: send.evidence ?? undefined,
    request: method === null || path === null ? undefined : { method, path, status: status ?? undefined },
    edited: send.edits === null ? undefined : true,
    note: send.note ?? undefined,
    idempotency_key: first.key,
    snapshot_id: first.snapshotId,
    digest: first.digest,
    agent: send.agent,
    site: send.site,
    summary: send.summary,
    requested_at: new Date(first.requestedAt).toISOString(),
    settled_at: send.settledAt === null ? undefined : new Date(send.settledAt).toISOString(),
  };
}

function nextStepFor({ state, reason, note }: StoredSend): string | undefined {
  if (state === 'pending') return 'Ask the owner to approve it in Postern, then repeat this same call.';
  if (state === 'dispatched') return 'Repeat this same call.';
  if (reason === 'request_open')
    return 'It may have gone. Do not send it again: repeat this same call to wait for the site.';
  if (state === 'unknown') return 'It may have gone. Do not send it again: ask the owner to settle it in Postern.';
  if (state === 'sent') return undefined;
  if (reason === 'denied') return note ? "Go by the owner's `note`." : 'Ask the owner what they want instead.';
  if (reason === 'owner_checked')
    return 'The owner found no sign of it, but it may still arrive. Ask them before you `seal` and `send` again.';
  return 'Nothing was sent. To try again, check the draft, `seal` it, and `send` under a new key.';
}

/** What only the extension keeps: the page's own words, and what went where the owner edited it. */
interface Content {
  words?: string;
  payload?: Payload;
}

export function replyFor(first: StoredSend, send: StoredSend, { words, payload }: Content): Reply {
  const head = { ...receiptOf(first, send), payload, next: nextStepFor(send) };
  return { head, page: words ?? send.appeared ?? undefined };
}
