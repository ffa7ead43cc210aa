import type { FileFacts } from '../../../actions/files.ts';

export const ACCOUNT = 'you@practice.test';

export interface Message {
  id: number;
  folder: 'inbox' | 'sent' | 'archive';
  from: string;
  to: string[];
  cc: string[];
  bcc: string[];
  subject: string;
  body: string;
  attachments: FileFacts[];
}

const SAMPLES = [
  {
    from: 'Box Office <tickets@theatre.test>',
    cc: ['groups@theatre.test'],
    subject: 'Your seats for Friday',
    body: 'Hello,\n\nWe are holding two seats in row F for Friday evening. Please confirm by Wednesday, and send us the names for the tickets.\n\nThe Box Office',
  },
  {
    from: 'City Library <loans@library.test>',
    cc: [],
    subject: 'A book is ready to collect',
    body: 'The book you reserved is at the front desk. We will keep it for seven days.',
  },
  {
    from: 'Postern <welcome@practice.test>',
    cc: [],
    subject: 'Welcome to the practice mailbox',
    body: 'This mailbox runs on your own machine, and no mail leaves it.\n\nIts server counts every delivery and removes no duplicates, so a message that was sent twice would show up twice.',
  },
];

export function startingMessages(): Message[] {
  return SAMPLES.map((sample, id) => ({ id, folder: 'inbox', to: [ACCOUNT], bcc: [], attachments: [], ...sample }));
}
