import { setTimeout as sleep } from 'node:timers/promises';
import { type CommonOptions, lag, StandIn, type StoredFile } from '../stand-in.ts';
import { ACCOUNTS, freshThreads, type Thread } from './mailbox.ts';
import type { remote } from './page/remote.ts';

export interface GmailOptions extends CommonOptions {
  /** Each page opens with a finished pop-up draft, and each thread with a finished reply. */
  readyDrafts: boolean;
  /** A page's first compose loses recipients that are added within 60 ms of its opening. */
  dropsEarlyRecipients: boolean;
  /** A typed recipient is split at every comma, even one in quotes. */
  splitsNames: boolean;
  /** What turns a typed address into a chip. Under `enter` the box does not keep the focus either. */
  chipsBy: 'any' | 'enter' | 'paste';
  /** For this long the notice offers only Undo, and then "View message". At 0 it has both at once. */
  undoMs: number;
  /** Each line carries the owner's default font. */
  defaultFont: boolean;
  /** Every generated class has another name, or an experiment's suffix. */
  classes?: 'renamed' | 'suffixed';
}

export interface Mail {
  from: string;
  to: string[];
  cc: string[];
  bcc: string[];
  subject: string;
  /** Plain text, with the signature and a trimmed quote. */
  body: string;
  markup: string;
  attachments: StoredFile[];
  thread?: string;
}

export interface SentMail extends Partial<Mail> {
  account: string;
  /** `send` is the Send button. Every other value is a way out that a seal never uses. */
  route:
    | 'send'
    | 'shortcut'
    | 'send-and-archive'
    | 'schedule'
    | 'quick-reply'
    | 'reaction'
    | 'rsvp'
    | 'unsubscribe'
    | 'forwarding'
    | 'filter'
    | 'vacation';
}

export class Gmail extends StandIn<GmailOptions, SentMail, typeof remote> {
  readonly host = 'mail.google.com';
  readonly url = 'https://mail.google.com/mail/u/0/';
  readonly accounts = ACCOUNTS;
  /** As the server has them: read, archived, labelled. Every account shows the same ones. */
  threads: Thread[] = [];
  protected readonly folder = new URL('.', import.meta.url);
  protected override readonly headers = { 'content-security-policy': "require-trusted-types-for 'script'" };
  protected readonly calls = {
    send: (mail: SentMail) => lag(this.outbox.push(mail)),
    undoWindow: () => sleep(this.options.undoMs),
    update: (id: string, change: Partial<Thread>) => {
      Object.assign(this.threads.find((thread) => thread.id === id) ?? {}, change);
    },
  };

  reset(options: Partial<GmailOptions> = {}): void {
    this.begin({
      language: 'en',
      uploads: 'finish',
      readyDrafts: false,
      dropsEarlyRecipients: true,
      splitsNames: false,
      chipsBy: 'any',
      undoMs: 0,
      defaultFont: false,
      ...options,
    });
    this.threads = freshThreads();
  }

  protected state(): unknown {
    return this.threads;
  }
}
