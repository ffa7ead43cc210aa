import { boot, h, t } from '../../page/dom.ts';
import { server } from '../../page/link.ts';
import { ACCOUNTS, type Account, DELEGATED, type Thread } from '../mailbox.ts';
import type { GmailOptions, SentMail } from '../server.ts';

export const options: GmailOptions = boot.options;
export const threads: Thread[] = boot.state;

const [, user = '0', delegate] = /\/u\/([^/]+)(\/d\/)?/.exec(location.pathname) ?? [];
const signedIn = ACCOUNTS[Number(user)] ?? ACCOUNTS.find(({ address }) => address === user) ?? ACCOUNTS[0];
export let account: Account;

const meta = h('meta[name=og-profile-acct]');
const href = 'https://accounts.google.com/SignOutOptions?hl=en&continue=https://mail.google.com/mail';
export const accountLink = h('a.gb_B.x-icon[role=button]', { href });

/** `shown` is whom the account control names. What the real site shows in a delegated mailbox is not known. */
function showAccount(next: Account, shown = next): void {
  account = next;
  meta.setAttribute('content', shown.address);
  accountLink.ariaLabel = `${t('Google Account', 'Google-Konto')}: ${shown.name}  \n(${shown.address})`;
  document.title = `${t('Inbox', 'Posteingang')} - ${shown.address} - Gmail`;
}

export function switchAccount(): void {
  const next = (ACCOUNTS.indexOf(account) + 1) % ACCOUNTS.length;
  history.replaceState(null, '', `/mail/u/${next}/${location.search}${location.hash}`);
  showAccount(ACCOUNTS[next]);
}

export function deliver(mail: Omit<SentMail, 'account'>): Promise<void> {
  return server('send', { account: account.address, ...mail });
}

export function update(thread: Thread, change: Partial<Thread>): void {
  Object.assign(thread, change);
  server('update', thread.id, change);
}

document.head.append(meta);
showAccount(delegate ? DELEGATED : signedIn, signedIn);
