import type { StoredFile } from '../stand-in.ts';

export interface Message {
  ts: string;
  channel: string;
  member: string;
  /** As typed: a mention is `@Name`, an emoji `:name:`, and bold text `*text*`. */
  text: string;
  thread?: string;
  alsoToChannel?: boolean;
  files?: StoredFile[];
  reactions?: string[];
  /** An app's message, with a button that answers it. */
  button?: string;
  state?: 'pending' | 'failed';
}

export const ACCOUNTS = [
  { team: 'T01ACME0001', member: 'U01ALICE001' },
  { team: 'T02OTHER002', member: 'U02ALICE002' },
];

export const MEMBERS = {
  U01ALICE001: 'Alice',
  U02ALICE002: 'Alice',
  U01BOB00001: 'Bob',
  U01CAROL001: 'Carol',
  U01CAROL002: 'Carol Ann',
};

export const CHANNELS = { general: 'C01GENERAL1', random: 'C01RANDOM01', Bob: 'D01BOB00001' };

/** The last message of #general, which has a reply. */
export const THREAD = '1700000060.000100';

/** Sixty messages in #general, so that most are off screen, and a few elsewhere. */
export function freshMessages(): Message[] {
  const [alice, , bob, carol] = Object.keys(MEMBERS);
  const general = Array.from(
    { length: 60 },
    (_, index): Message => ({
      ts: `${1700000001 + index}.000100`,
      channel: CHANNELS.general,
      member: [bob, bob, alice, carol][index % 4],
      text: `Note ${index + 1}`,
      reactions: index % 6 === 3 ? ['👍'] : undefined,
      button: index === 55 ? 'Approve' : undefined,
    }),
  );
  return [
    ...general,
    { ts: '1700000061.000100', channel: CHANNELS.general, member: bob, text: 'First reply', thread: THREAD },
    { ts: '1700000062.000100', channel: CHANNELS.random, member: carol, text: 'Lunch?' },
    { ts: '1700000063.000100', channel: CHANNELS.Bob, member: bob, text: 'Got a minute?' },
  ];
}
