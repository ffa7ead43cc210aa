import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from '../../cli/browser/browser.ts';
import { until } from '../../cli/browser/until.ts';
import { spawnTethered, temporaryFolder } from './cleanup.ts';
import { freePort, isListening } from './pages.ts';
import { type SmtpSink, startSmtpSink } from './smtp.ts';

const USERS = ['alice@example.test', 'bob@example.test'] as const;
const PASSWORD = 'test-password';
const WEB_ROOT = '/var/lib/roundcube/public_html';

export interface Roundcube {
  url: string;
  /** Who `signIn` signs in unless told. */
  user: string;
  otherUser: string;
  smtp: SmtpSink;
  /** Holds `roundcube.db` and the mail. */
  folder: string;
  /** Signs in as the owner would, after signing out whoever was. */
  signIn(browser: Browser, user?: string): Promise<void>;
  /** Changes Roundcube's settings for the pages that load next, such as `{ htmleditor: 1 }`. */
  configure(settings: object): void;
  /** Puts a raw message in a user's inbox. */
  receive(raw: string, user?: string): void;
}

async function startDovecot(folder: string): Promise<number> {
  const port = await freePort();
  writeFileSync(join(folder, 'users'), USERS.map((user) => `${user}:{PLAIN}${PASSWORD}\n`).join(''));
  const settings = `protocols = imap
listen = 127.0.0.1
base_dir = ${folder}/run
state_dir = ${folder}/run-state
log_path = ${folder}/logs/dovecot.log
ssl = no
disable_plaintext_auth = no
mail_location = maildir:~/Maildir
passdb {
  driver = passwd-file
  args = ${folder}/users
}
userdb {
  driver = static
  args = uid=nobody gid=nogroup home=${folder}/mail/%n
}
service imap-login {
  inet_listener imap {
    port = ${port}
  }
  inet_listener imaps {
    port = 0
  }
}
`;
  writeFileSync(join(folder, 'dovecot.conf'), settings);
  spawnTethered(['/usr/sbin/dovecot', '-F', '-c', join(folder, 'dovecot.conf')]);
  await until(() => isListening(port), 'Dovecot');
  return port;
}

async function startPhp(config: string): Promise<number> {
  const port = await freePort();
  for (const name of ['defaults.inc.php', 'mimetypes.php']) copyFileSync(`/etc/roundcube/${name}`, join(config, name));
  const loader = "<?php $config = json_decode(file_get_contents(__DIR__ . '/config.json'), true);\n";
  writeFileSync(join(config, 'config.inc.php'), loader);
  const command = ['php', '-d', 'opcache.enable_cli=1', '-S', `127.0.0.1:${port}`, '-t', WEB_ROOT];
  spawnTethered(command, { ROUNDCUBE_CONFIG_DIR: config });
  await until(() => isListening(port), 'PHP');
  return port;
}

async function signIn(browser: Browser, url: string, user: string): Promise<void> {
  await browser.send('Storage.clearCookies');
  const page = await browser.open(url);
  const shows = (selector: string): Promise<unknown> =>
    until(() => page.eval('(s) => !!document.querySelector(s)', selector).catch(() => false), selector);
  await shows('#rcmloginsubmit');
  const submit = `(user, password) => {
    document.querySelector('#rcmloginuser').value = user;
    document.querySelector('#rcmloginpwd').value = password;
    document.querySelector('#rcmloginsubmit').click();
  }`;
  await page.eval(submit, user, PASSWORD);
  await shows('#taskmenu a.compose');
  await page.close();
}

/** Debian's Roundcube and Dovecot on loopback, with a sink for what it sends. Needs root. */
export async function startRoundcube(): Promise<Roundcube> {
  if (!existsSync(WEB_ROOT)) throw new Error('Roundcube is not installed. Run `npm run test:real`, which installs it.');
  const folder = temporaryFolder('roundcube');
  // Dovecot keeps mail as `nobody`, who must be able to enter.
  chmodSync(folder, 0o755);
  for (const name of ['config', 'mail', 'temp', 'logs']) mkdirSync(join(folder, name));
  const giveMailToNobody = (): unknown => execFileSync('chown', ['-R', 'nobody:nogroup', join(folder, 'mail')]);
  giveMailToNobody();

  const smtp = await startSmtpSink();
  const config = {
    db_dsnw: `sqlite:///${folder}/roundcube.db?mode=0640`,
    imap_host: `127.0.0.1:${await startDovecot(folder)}`,
    smtp_host: `127.0.0.1:${smtp.port}`,
    smtp_user: '',
    smtp_pass: '',
    des_key: randomBytes(12).toString('hex'),
    log_dir: join(folder, 'logs'),
    temp_dir: join(folder, 'temp'),
    session_lifetime: 600,
    create_default_folders: true,
    skin: 'elastic',
    language: 'en_US',
    plugins: [],
    keyservers: [],
    enable_spellcheck: false,
  };
  const configure = (settings: object): void =>
    writeFileSync(join(folder, 'config', 'config.json'), JSON.stringify(Object.assign(config, settings)));
  configure({});
  const url = `http://127.0.0.1:${await startPhp(join(folder, 'config'))}/`;

  function receive(raw: string, user: string = USERS[0]): void {
    const maildir = join(folder, 'mail', user.replace(/@.*/, ''), 'Maildir');
    for (const name of ['new', 'cur', 'tmp']) mkdirSync(join(maildir, name), { recursive: true });
    writeFileSync(join(maildir, 'new', `${Date.now()}.${randomBytes(6).toString('hex')}.test`), raw);
    giveMailToNobody();
  }
  const [user, otherUser] = USERS;
  return {
    url,
    folder,
    user,
    otherUser,
    smtp,
    configure,
    receive,
    signIn: (browser, as = user) => signIn(browser, url, as),
  };
}
