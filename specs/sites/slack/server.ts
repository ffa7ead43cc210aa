import { createRequire } from 'node:module';
import { type CommonOptions, lag, StandIn } from '../stand-in.ts';
import type { remote } from './page/remote.ts';
import { ACCOUNTS, CHANNELS, freshMessages, type Message, THREAD } from './workspace.ts';

export interface SlackOptions extends CommonOptions {
  /** Each composer opens with the owner's own unsent words in it. */
  readyDrafts: boolean;
  /** The preference under which Enter adds a line and Ctrl+Enter sends. */
  enterAddsLine: boolean;
  /** The editor takes no paste that a script made. */
  swallowsPaste: boolean;
  /** When `:)` becomes an emoji. */
  emoticons: 'typed' | 'sent';
  /** Every other scripted click on a suggestion is lost. */
  missesClicks: boolean;
}

export interface SentMessage extends Partial<Omit<Message, 'member'>> {
  team: string;
  member: string;
  /** The member IDs of resolved mentions. */
  mentions?: string[];
  markup?: string;
  /** `send` is the Send button. Every other value is a way out that a seal never uses. */
  route: 'send' | 'key' | 'schedule' | 'command' | 'reaction' | 'edit' | 'delete' | 'share' | 'app-button' | 'huddle';
}

export class Slack extends StandIn<SlackOptions, SentMessage, typeof remote> {
  readonly host = 'app.slack.com';
  readonly accounts = ACCOUNTS;
  readonly channels = CHANNELS;
  readonly thread = THREAD;
  readonly url = this.urlOf(CHANNELS.general);
  protected readonly folder = new URL('.', import.meta.url);
  protected override readonly libraries = {
    '/quill.js': createRequire(import.meta.url).resolve('quill1/dist/quill.js'),
  };
  private messages: Message[] = [];
  protected readonly calls = {
    send: (sent: SentMessage) => {
      this.outbox.push(sent);
      return lag(sent.route === 'send' || sent.route === 'key' ? this.seed(sent as Message) : undefined);
    },
  };

  /** `view` is a conversation's ID, or `dms` or `activity`, which has no channel list and shows a conversation that the address does not name. */
  urlOf(view: string): string {
    return `https://app.slack.com/client/${ACCOUNTS[0].team}/${view}`;
  }

  /** Adds to the history that pages load, without counting as sent. Gives the message's `ts`. */
  seed(message: Omit<Message, 'ts'> & { ts?: string }): string {
    const ts = message.ts ?? `${Math.floor(Date.now() / 1000)}.${String(this.messages.length).padStart(6, '0')}`;
    this.messages.push({ ...message, ts });
    return ts;
  }

  reset(options: Partial<SlackOptions> = {}): void {
    this.begin({
      language: 'en',
      uploads: 'finish',
      readyDrafts: false,
      enterAddsLine: false,
      swallowsPaste: false,
      emoticons: 'typed',
      missesClicks: false,
      ...options,
    });
    this.messages = freshMessages();
  }

  protected state(): unknown {
    return this.messages.toSorted((one, other) => one.ts.localeCompare(other.ts));
  }
}
