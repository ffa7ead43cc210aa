import { readFileSync } from 'node:fs';
import { servePages } from '../support/pages.ts';

interface Message {
  room: string;
  user: string;
  text: string;
}

export interface Chat {
  origin: string;
  /** What left: messages, and likes by the ID of their message. */
  sent: (Message | { id: number })[];
}

/** A chat that no built-in profile knows: one textarea for all rooms, no notice, and a log that is drawn anew. */
export async function serveChat(): Promise<Chat> {
  const messages: Message[] = [{ room: 'general', user: 'grace', text: 'Is the engine ready?' }];
  const sent: Chat['sent'] = [];
  const { origin } = await servePages({
    '/': readFileSync(new URL('chat.html', import.meta.url), 'utf8'),
    '/messages': ({ body }) => {
      const numbered = messages.map((message, index) => ({ ...message, id: index + 1 }));
      return JSON.stringify(numbered.filter(({ room }) => room === JSON.parse(body).room));
    },
    '/post': ({ body }) => String(sent.push(JSON.parse(body)) && messages.push(JSON.parse(body))),
    '/like': ({ body }) => String(sent.push(JSON.parse(body))),
  });
  return { origin, sent };
}
