import { expect, test } from 'vitest';
import { classOfAddress, profileOfAddress } from '../../../authz/addresses.ts';
import { BUILT_IN_PROFILES } from './built-in.ts';
import { roundcube } from './roundcube.ts';

function classOf(address: string, bound?: string, profiles = BUILT_IN_PROFILES) {
  const url = new URL(address, 'https://mail.example.test/rc/');
  return classOfAddress(profileOfAddress(profiles, bound, url), url);
}

test.each([
  ['', 'showing'],
  ['index.php?_task=mail&_mbox=Entw%C3%BCrfe&_page=2#top', 'showing'],
  ['?_uid=7&_action=show&_mbox=INBOX&_caps=pdf%3D1%2Cwebp%3D1', 'showing'],
  ['?_task=mail&_action=print&_uid=7&_mbox=INBOX&_extwin=1', 'showing'],
  ['?_task=mail&_action=print&_uid=7&_safe=1', 'unknown'],
  ['?_task=mail&_action=compose&_draft_uid=3&_mbox=Drafts', 'composing'],
  ['?_task=mail&_action=compose&_body=One%0ATwo', 'composing'],
  ['?_task=mail&_action=show&_uid=7&_safe=1', 'unknown'],
  ['?_task=mail&_action=show&_action=purge', 'unknown'],
  ['?_task=mail&_action=show&.action=purge', 'unknown'],
  ['?_task=mail&_action=show%0Apurge', 'unknown'],
  ['?_task=mail&_mbox=a;_action=purge', 'unknown'],
  ['?_task=mail&constructor=', 'unknown'],
  ['?_task=logout', 'unknown'],
  ['installer/', 'unknown'],
  ['other.php', 'unknown'],
])('on Roundcube, "%s" is %s', (address, expected) => {
  expect(classOf(address, 'roundcube')).toBe(expected);
});

test.each([
  ['https://mail.google.com', 'showing'],
  ['https://mail.google.com/mail/u/1/?tab=rm&ogbl#search/from%3Abob', 'showing'],
  ['https://mail.google.com/mail/u/0/#inbox?compose=new', 'composing'],
  ['https://mail.google.com/mail/?view=cm&fs=1&to=bob@example.test', 'composing'],
  ['https://mail.google.com/mail/u/0/?logout', 'unknown'],
  ['https://mail.google.com/mail/vf-confirmation', 'unknown'],
  ['https://app.slack.com/client/T01/C02/thread/C02-1700000000.000100', 'showing'],
  ['https://app.slack.com/api/chat.postMessage?text=hi', 'unknown'],
  ['https://wiki.example.test/?do=delete&action=x', 'showing'],
  ['/board.aspx?_task=17', 'showing'],
  ['/webmail?_task=logout', 'unknown'],
  ['/index.php/a.html?_task=logout', 'unknown'],
  ['?%5Ftask=settings&+.action=delete-response', 'unknown'],
])('with no profile bound yet, %s is %s', (address, expected) => {
  expect(classOf(address)).toBe(expected);
});

test('a profile without `addresses` leaves them free, unless it replaces a built-in that has them', () => {
  const { addresses: _, ...older } = roundcube;
  expect(classOf('?_task=logout', 'own', [{ ...older, id: 'own' }, ...BUILT_IN_PROFILES])).toBe('showing');
  expect(classOf('?_task=logout', 'roundcube', [older, ...BUILT_IN_PROFILES])).toBe('unknown');
});

test("the address that `draft` opens is a composer's, listed or not", () => {
  const bare = { ...roundcube, addresses: { showing: [] } };
  expect(classOf('?_task=mail&_action=compose', 'roundcube', [bare])).toBe('composing');
});
