import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import * as z from 'zod';
import type { FileFacts } from '../../../actions/files.ts';
import { ACCOUNT, type Message, startingMessages } from './messages.ts';

const FILES = {
  '/': ['index.html', 'text/html'],
  '/mailbox.css': ['mailbox.css', 'text/css'],
  '/mailbox.js': ['mailbox.js', 'text/javascript'],
} as const;

const outgoingSchema = z.object({
  to: z.string(),
  cc: z.string(),
  bcc: z.string(),
  subject: z.string(),
  body: z.string(),
  uploads: z.array(z.number()),
});

export interface PracticeMailbox {
  url: string;
  account: string;
  /** Every message that the server accepted. It removes no duplicate, so a second click would show. */
  deliveries: Message[];
  close(): Promise<void>;
}

function splitAddresses(header: string): string[] {
  return (header.match(/(?:"[^"]*"|[^,;])+/g) ?? []).map((address) => address.trim()).filter(Boolean);
}

function mailboxRoutes(deliveries: Message[]): Hono {
  const messages = startingMessages();
  const uploads: FileFacts[] = [];
  const app = new Hono();
  for (const [path, [name, type]] of Object.entries(FILES)) {
    // The build copies `public` beside the bundle.
    const content = readFileSync(new URL(`public/${name}`, import.meta.url), 'utf8');
    app.get(path, (c) => c.body(content, 200, { 'content-type': `${type}; charset=utf-8` }));
  }
  app.get('/api/mailbox', (c) => c.json({ account: ACCOUNT, messages, delivered: deliveries.length }));
  app.post('/api/uploads', async (c) => {
    const bytes = Buffer.from(await c.req.arrayBuffer());
    const sha256 = createHash('sha256').update(bytes).digest('hex');
    return c.json({ id: uploads.push({ name: c.req.query('name') ?? '', size: bytes.length, sha256 }) - 1 });
  });
  app.post('/api/messages/:id/archive', (c) => {
    const message = messages.find(({ id }) => id === Number(c.req.param('id')));
    if (!message) return c.json({ error: 'There is no such message.' }, 404);
    message.folder = 'archive';
    return c.json({});
  });
  app.post('/api/send', async (c) => {
    const { data } = outgoingSchema.safeParse(await c.req.json().catch(() => undefined));
    if (!data) return c.json({ error: 'That is not a message.' }, 400);
    const addressed = { to: splitAddresses(data.to), cc: splitAddresses(data.cc), bcc: splitAddresses(data.bcc) };
    const recipients = Object.values(addressed).flat();
    if (recipients.length === 0 || !recipients.every((address) => address.includes('@'))) {
      return c.json({ error: 'Check the recipients: each needs a full address.' }, 400);
    }
    const message: Message = {
      id: messages.length,
      folder: 'sent',
      from: ACCOUNT,
      ...addressed,
      subject: data.subject,
      body: data.body,
      attachments: data.uploads.flatMap((id) => uploads[id] ?? []),
    };
    messages.unshift(message);
    deliveries.push(message);
    return c.json({});
  });
  return app;
}

/** A small webmail on a free loopback port. It keeps everything in memory, and no mail leaves it. */
export async function startPracticeMailbox(): Promise<PracticeMailbox> {
  const deliveries: Message[] = [];
  const listener = getRequestListener(mailboxRoutes(deliveries).fetch, { overrideGlobalObjects: false });
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    account: ACCOUNT,
    deliveries,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
