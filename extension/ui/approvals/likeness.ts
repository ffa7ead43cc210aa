// What differs between two messages, and which waiting ones are so alike that their text need show only once.
import { type ChangeObject, diffWordsWithSpace } from 'diff';
import type { Payload, SendExternal } from '../../../actions/payload.ts';
import type { SendCard } from '../../shared/view.ts';
import type { Range } from './formatting.ts';

export type Difference = ChangeObject<string>[];

/** In words and spaces. It bounds the time that a comparison takes. */
const MOST_EDITS = 400;
const LEAST_SHARED = 0.5;

export interface Likeness {
  /** By card: the earlier one that it is like. */
  models: Map<string, SendCard & { payload: SendExternal }>;
  /** By such an earlier card: where the others' text differs from its own. */
  marks: Map<string, Range[]>;
}

/** Texts that have little in common count as replaced whole. */
export function differenceOf(before: string, after: string): Difference {
  const whole = (value: string, added: boolean): ChangeObject<string> => ({ value, added, removed: !added, count: 1 });
  return diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }) ?? [whole(before, false), whole(after, true)];
}

/** All that a card leaves to its model to show. The tags stand for the formatting. */
function commonPartOf({ agent, payload }: SendCard & { payload: SendExternal }): string {
  const { to, channel, channel_name, thread, subject, body, markup, attachments, ...rest } = payload;
  return JSON.stringify([agent, rest, attachments.length, markup?.match(/<\/?\w+/g)]);
}

function isMessage(card: SendCard): card is SendCard & { payload: SendExternal } {
  return card.payload.type === 'SendExternal' && !card.isEdited && !card.original;
}

function rangesOf(difference: Difference, side: 'added' | 'removed'): Range[] {
  let end = 0;
  return difference.flatMap((part) => {
    if (part[side] || !(part.added || part.removed)) end += part.value.length;
    return part[side] ? { start: end - part.value.length, end } : [];
  });
}

/** In the later text. */
export function addedRanges(difference: Difference): Range[] {
  return rangesOf(difference, 'added');
}

export function likenessOf(cards: SendCard[]): Likeness {
  const likeness: Likeness = { models: new Map(), marks: new Map() };
  const whole: (SendCard & { payload: SendExternal })[] = [];
  for (const card of cards.filter(isMessage)) {
    const { body } = card.payload;
    const model = whole.find((earlier) => {
      if (commonPartOf(earlier) !== commonPartOf(card)) return false;
      const difference = differenceOf(earlier.payload.body, body);
      const shared = difference.reduce(
        (sum, { value, added, removed }) => sum + (added || removed ? 0 : value.length),
        0,
      );
      if (shared < LEAST_SHARED * Math.max(body.length, earlier.payload.body.length)) return false;
      likeness.marks.set(earlier.id, [...(likeness.marks.get(earlier.id) ?? []), ...rangesOf(difference, 'removed')]);
      return true;
    });
    if (model) likeness.models.set(card.id, model);
    else whole.push(card);
  }
  return likeness;
}

/** Each part of a payload that an owner can edit, as text. */
function partsOf(payload: Payload): Map<string, string> {
  if (payload.type === 'SubmitForm') {
    const parts = new Map([['Page says', payload.context]]);
    for (const { label, value, files = [] } of payload.fields) {
      const text = files.map(({ name }) => name).join(', ') || value;
      parts.set(label, parts.has(label) ? `${parts.get(label)}\n${text}` : text);
    }
    return parts;
  }
  const { from, to, cc, bcc, reply_to, followup_to, channel_name, channel, subject, body, options = [] } = payload;
  const parts = {
    From: from,
    To: to,
    Cc: cc,
    Bcc: bcc,
    'Reply-To': reply_to,
    'Followup-To': followup_to,
    Channel: channel_name ?? channel,
    'Also to the channel': payload.also_to_channel ? 'yes' : undefined,
    Subject: subject,
    Message: body,
    Attachments: payload.attachments.map(({ name }) => name),
    ...Object.fromEntries(options.map(({ label, value }) => [label, value])),
  };
  return new Map(Object.entries(parts).map(([label, value]) => [label, [value ?? []].flat().join(', ')]));
}

export function changesBetween(before: Payload, after: Payload): { label: string; difference: Difference }[] {
  const [old, now] = [partsOf(before), partsOf(after)];
  return [...new Set([...now.keys(), ...old.keys()])].flatMap((label) => {
    const [then = '', text = ''] = [old.get(label), now.get(label)];
    return then === text ? [] : { label, difference: differenceOf(then, text) };
  });
}
