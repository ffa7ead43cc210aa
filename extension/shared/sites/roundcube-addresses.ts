import type { AddressRule, SiteProfile } from '../../../actions/profile.ts';

const ANY = '.*';
const FLAG = '[01]?';
const NUMBER = '\\d*';
/** A message's number, alone, with its folder, or with a part's number. */
const UID = '(\\d+(-.+|(\\.\\d+)*))?';
const MAIL = { _task: '(mail)?', _mbox: ANY, _search: '\\w*' };

/** It can be installed in any folder. */
function page(query: Record<string, string>): AddressRule {
  return { path: '(?!.*/installer/).*/(index\\.php)?', query: { _framed: FLAG, _extwin: FLAG, ...query } };
}

/**
 * Roundcube checks no token on a GET, so most of its actions work from the address bar. Parameters act too, and these are
 * left out on purpose: `_safe` loads a sender's pictures, and `_threads`, `_sort` and `skin` are saved as preferences.
 */
export const roundcubeAddresses: SiteProfile['addresses'] = {
  // PHP reads a dot in a name as an underscore, and drops spaces before it.
  recognise: '\\s*[_.](task|action)(\\W.*)?',
  // Its one script is index.php. A path with no such ending may be its folder, which the server redirects into.
  neverAt: '(?!.*\\.php)[^%;]*\\.(html?|aspx?|jsp|cgi|do)',
  showing: [
    page({ ...MAIL, _page: NUMBER, _uid: UID, _scope: '(base|sub|all)?' }),
    page({ ...MAIL, _action: 'show|preview|print|viewsource', _uid: UID, _format: '(html|text)?', _caps: '[\\w=,]*' }),
    page({ ...MAIL, _action: 'get', _uid: UID, _part: '[\\d.]+', _frame: FLAG }),
    page({
      _task: 'addressbook',
      _action: '(show|edit|add)?',
      _source: '\\w*',
      _gid: '\\w*',
      _cid: '[\\w=-]*',
      _page: NUMBER,
      _search: '\\w*',
    }),
    page({ _task: 'settings', _action: '(preferences|folders|identities|responses|about)?' }),
    page({ _task: 'settings', _action: 'edit-prefs', _section: '\\w+' }),
    page({ _task: 'settings', _action: '(add|edit)-identity', _iid: NUMBER }),
    page({ _task: 'settings', _action: '(add|edit)-response', _id: '[\\w-]*' }),
    page({ _task: 'settings', _action: '(add|edit)-folder', _mbox: ANY }),
    page({ _task: 'login' }),
  ],
  composing: [
    page({
      ...MAIL,
      _action: 'compose',
      _id: '\\w*',
      ...Object.fromEntries(['_to', '_cc', '_bcc', '_subject', '_body'].map((name) => [name, '[^]*'])),
      ...Object.fromEntries(['_uid', '_draft_uid', '_reply_uid', '_forward_uid'].map((name) => [name, UID])),
      _all: '(1|all|list)?',
      _attachment: FLAG,
    }),
  ],
};
