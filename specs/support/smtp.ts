import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ParsedMail, simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { defer } from './cleanup.ts';

const SLOW_MS = 3000;

interface Delivery {
  envelope: { from: string; to: string[] };
  message: ParsedMail;
}

export interface SmtpSink {
  port: number;
  /** What the server kept, in order. */
  delivered: Delivery[];
  /** `drop` keeps the mail and hangs up before confirming. Whatever the mode, `reject@…` is no such user. */
  mode: 'accept' | 'refuse' | 'drop' | 'slow';
}

function refusal(responseCode: number, text: string): Error {
  return Object.assign(new Error(text), { responseCode });
}

export async function startSmtpSink(): Promise<SmtpSink> {
  const sink: SmtpSink = { port: 0, delivered: [], mode: 'accept' };
  const server = new SMTPServer({
    disabledCommands: ['AUTH', 'STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onRcptTo: ({ address }, _session, done) =>
      done(address.startsWith('reject@') ? refusal(550, 'No such user') : null),
    async onData(stream, { id, envelope }, done) {
      const message = await simpleParser(await buffer(stream));
      if (sink.mode === 'refuse') return done(refusal(554, 'Message refused'));
      const to = envelope.rcptTo.map(({ address }) => address);
      sink.delivered.push({ envelope: { from: envelope.mailFrom.address, to }, message });
      if (sink.mode === 'drop') return [...server.connections].find((connection) => connection.id === id).close();
      if (sink.mode === 'slow') await sleep(SLOW_MS);
      done();
    },
  });
  // A client that hangs up is one of the faults under test.
  server.on('error', () => {});
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  defer(() => new Promise((resolve) => server.close(resolve)));
  sink.port = (server.server.address() as AddressInfo).port;
  return sink;
}
