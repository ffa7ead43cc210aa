import { boot, h, t } from '../../page/dom.ts';
import { server } from '../../page/link.ts';
import type { SentMessage, SlackOptions } from '../server.ts';
import { ACCOUNTS, CHANNELS, MEMBERS, type Message } from '../workspace.ts';

export const options: SlackOptions = boot.options;
export const messages: Message[] = boot.state;

const [, , team, view] = location.pathname.split('/');
export const account = { ...(ACCOUNTS.find((one) => one.team === team) ?? ACCOUNTS[0]) };
/** What is on screen, which the address need not say. */
export const shown: { channel: string; thread?: string } = {
  channel: Object.values(CHANNELS).includes(view) ? view : CHANNELS.Bob,
};

const avatar = h('img.c-base_icon--image.x-icon[alt=]');
const status = h('img.c-emoji.x-icon[alt=]', {
  src: 'https://a.slack-edge.com/production-standard-emoji-assets/1f334.png',
});
export const userButton = h(
  'button[data-qa=user-button]',
  { 'aria-label': t('User: Alice', 'Benutzer: Alice') },
  status,
  avatar,
);

export function showAccount(next: Partial<typeof account>): void {
  Object.assign(account, next);
  avatar.setAttribute('src', `https://ca.slack-edge.com/${account.team}-${account.member}-g0123456789a-48`);
}

/** Switching workspace does not reload the page. */
export function switchAccount({ keepUrl = false } = {}): void {
  showAccount(ACCOUNTS.find((one) => one.team !== account.team) ?? {});
  if (!keepUrl) history.replaceState(null, '', `/client/${account.team}/${shown.channel}`);
}

export function nameOf(id: string): string {
  return (MEMBERS as Record<string, string>)[id] ?? Object.entries(CHANNELS).find(([, one]) => one === id)?.[0] ?? id;
}

/** Gives the new message's `ts`. */
export function deliver(sent: Omit<SentMessage, 'team' | 'member'>): Promise<string> {
  return server('send', { ...account, ...sent });
}

export function messagesChanged(): void {
  dispatchEvent(new Event('messages'));
}

export function openThread(thread: string | undefined): void {
  shown.thread = thread;
  dispatchEvent(new Event('thread'));
}

export function openChannel(channel: string): void {
  shown.channel = channel;
  history.pushState(null, '', `/client/${account.team}/${channel}`);
  dispatchEvent(new Event('channel'));
}

showAccount({});
