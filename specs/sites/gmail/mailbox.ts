import type { StoredFile } from '../stand-in.ts';

interface Person {
  name: string;
  address: string;
}

export interface Account extends Person {
  aliases: string[];
  signature?: string;
}

export interface Thread {
  id: string;
  subject: string;
  from: Person;
  /** Those who got it beside the account. */
  cc: Person[];
  text: string;
  /** An earlier message of the thread, which shows above this one. */
  earlier?: { from: Person; cc: Person[]; text: string };
  attachments: StoredFile[];
  /** An invitation has RSVP buttons, a newsletter an unsubscribe link, and a question quick replies. */
  kind: 'plain' | 'question' | 'invitation' | 'newsletter';
  unread: boolean;
  starred: boolean;
  folder: 'inbox' | 'archive' | 'spam' | 'trash';
  labels: string[];
}

/** By their number in `/mail/u/<N>/`. */
export const ACCOUNTS: Account[] = [
  { name: 'Alice Owner', address: 'alice@example.test', aliases: [] },
  { name: 'Alice at Work', address: 'alice@work.test', aliases: ['sales@work.test'], signature: 'Alice Owner, Sales' },
];

/** The mailbox at `/mail/u/0/d/<id>/`. */
export const DELEGATED: Account = { name: 'The Boss', address: 'boss@work.test', aliases: [] };

export const LABELS = ['Receipts', 'Travel', 'Later'];

const PEOPLE = ['Bob', 'Carol', 'Dave', 'Erin', 'Frank'].map((name) => ({
  name: `${name} Example`,
  address: `${name.toLowerCase()}@example.test`,
}));
const KINDS = ['question', 'plain', 'invitation', 'newsletter'] as const;

/** "Topic 01" to "Topic 32". Every third has a Cc, every fifth a file, and every seventh from the sixth an earlier message. */
export function freshThreads(): Thread[] {
  return Array.from({ length: 32 }, (_, index) => {
    const number = String(index + 1).padStart(2, '0');
    return {
      id: `18f0000000${number}`,
      subject: `Topic ${number}`,
      from: PEOPLE[index % PEOPLE.length],
      cc: index % 3 === 0 ? [PEOPLE[(index + 1) % PEOPLE.length]] : [],
      text: `Hello Alice,\nhere is note ${number}.`,
      earlier: index % 7 === 5 ? { from: PEOPLE[3], cc: [PEOPLE[4]], text: `Before note ${number}.` } : undefined,
      attachments: index % 5 === 0 ? [{ name: `plan-${number}.pdf`, size: 2048, sha256: number.repeat(32) }] : [],
      kind: KINDS[index % KINDS.length],
      unread: true,
      starred: false,
      folder: 'inbox',
      labels: [],
    };
  });
}
