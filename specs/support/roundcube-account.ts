// A Roundcube account with something in it to lose, and all that it holds as the server sees it.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Browser } from '../../cli/browser/browser.ts';
import { sqlite } from '../../receipts/sqlite.ts';
import type { Roundcube } from './roundcube.ts';

/** Each changes the account, or tells a sender that their mail was opened, when it is only loaded. */
export const ACTING = [
  '?_task=settings&_action=delete-response&_id=1&_remote=1',
  '?_task=mail&_action=list&_mbox=INBOX&_sort=subject_ASC&_layout=list&_remote=1',
  '?_task=mail&_mbox=INBOX&_threads=1',
  '?_task=mail&_action=search&_mbox=INBOX&_q=plan&_headers=body&_remote=1',
  '?_task=addressbook&_action=search&_q=bob&_headers=name&_remote=1',
  '?_task=mail&_action=show&_mbox=INBOX&_uid=1&_safe=1',
];

const TABLES = ['identities', 'responses', 'contacts', 'contactgroups', 'collected_addresses', 'searches'];

/** Three messages, each with a picture from `sender`, a saved response and a contact. Signs in. */
export async function furnish(mail: Roundcube, browser: Browser, sender: string): Promise<void> {
  for (const subject of ['Plan', 'Lunch', 'Offer']) {
    const headers = `From: bob@example.test\nDisposition-Notification-To: bob@example.test\nSubject: ${subject}`;
    mail.receive(`${headers}\nContent-Type: text/html\n\n<p>About the ${subject}</p><img src="${sender}/pixel.gif">\n`);
  }
  await mail.signIn(browser);
  const database = new (sqlite())(join(mail.folder, 'roundcube.db'));
  database.exec(`INSERT INTO responses (user_id, name, data) VALUES (1, 'Stock answer', 'Thank you');
    INSERT INTO contacts (user_id, name, email) VALUES (1, 'Bob', 'bob@example.test')`);
  database.close();
}

/** Settings, contacts, folders, and each message with its flags but for "seen". */
export function accountOf({ folder }: Roundcube): object {
  const database = new (sqlite())(join(folder, 'roundcube.db'), { readonly: true });
  const rows = Object.fromEntries(TABLES.map((table) => [table, database.prepare(`SELECT * FROM ${table}`).all()]));
  const users = database.prepare('SELECT username, language, preferences FROM users').all();
  database.close();
  const root = join(folder, 'mail');
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).flatMap((path) => {
    if (statSync(join(root, path)).isDirectory()) return path;
    const isMessage = /^(new|cur)$/.test(basename(dirname(path)));
    if (!isMessage && basename(path) !== 'subscriptions') return [];
    const [name, flags = ''] = path.replace('/new/', '/cur/').split(':2,');
    const content = createHash('sha256').update(readFileSync(join(root, path)));
    return `${name} ${flags.replace('S', '')} ${content.digest('hex')}`;
  });
  return { ...rows, users, files: files.sort() };
}
