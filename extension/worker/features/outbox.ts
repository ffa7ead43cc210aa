// Searches the Outbox for the owner, and tells an agent what went in place of a send that the owner edited.
import type { OutboxEntry } from '../../../actions/outbox.ts';
import type { Payload } from '../../../actions/payload.ts';
import { forgetEnded } from '../../../authz/around-sends.ts';
import { titleOf } from '../../shared/send-words.ts';
import type { State } from '../state/state.ts';

const PRUNE_ALARM = 'prune-outbox';
const PRUNE_EVERY_MINUTES = 60;

function folded(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
}

function wordsIn({ agent, payload }: OutboxEntry): string {
  if (payload.type === 'SubmitForm') {
    const { site, control, context, fields } = payload;
    return [agent, site, control, context, ...fields.map(({ value }) => value)].join('\n');
  }
  const { site, to, cc, bcc, channel, channel_name, subject, body, attachments } = payload;
  const files = attachments.map(({ name }) => name);
  return [agent, site, to, cc, bcc, channel, channel_name, subject, body, files].flat().join('\n');
}

/** Newest first. An entry is found if it has each of the words. */
export async function searchOutbox(
  { outbox }: State,
  { search, limit }: { search: string; limit: number },
): Promise<{ entries: OutboxEntry[]; total: number }> {
  const wanted = folded(search).match(/\S+/g) ?? [];
  function isFound(entry: OutboxEntry): boolean {
    const words = wanted.length > 0 ? folded(wordsIn(entry)) : '';
    return wanted.every((word) => words.includes(word));
  }
  const found = (await outbox.past()).filter(isFound).sort((one, other) => (other.endedAt ?? 0) - (one.endedAt ?? 0));
  return { entries: found.slice(0, limit), total: found.length };
}

export async function clearOutbox({ outbox, deeds, ledger }: State): Promise<void> {
  const [ended] = await Promise.all([outbox.past(), deeds.write()]);
  const seals = ended.map(({ snapshotId }) => snapshotId);
  await Promise.all([outbox.clear(), ledger.update((draft) => forgetEnded(draft, seals))]);
}

/** The agent could have read the same in the tab, for as long as the site is allowed. */
export async function editedPayload(
  { outbox, policy }: State,
  request: { id: string; requestedAt: number },
): Promise<{ payload?: Payload }> {
  const entry = await outbox.find(request);
  if (!entry?.isEdited || !entry.result || entry.result.outcome === 'not_sent') return {};
  policy.permit({ effect: 'observe', agent: entry.agent, origin: entry.payload.site });
  return { payload: entry.payload };
}

export function keepOutbox({ outbox, deeds, ready }: State): void {
  outbox.added.on(({ id, payload, isEdited }) =>
    deeds.note(id, `${titleOf(payload)}${isEdited ? ', as you corrected it,' : ''}`),
  );
  chrome.alarms.onAlarm.addListener(({ name }) => name === PRUNE_ALARM && ready.then(() => outbox.prune()));
  void chrome.alarms.get(PRUNE_ALARM).then(async (alarm) => {
    if (alarm) return;
    await chrome.alarms.create(PRUNE_ALARM, { periodInMinutes: PRUNE_EVERY_MINUTES });
    await ready.then(() => outbox.prune());
  });
}
