import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { temporaryFolder } from '../../support/cleanup.ts';
import { freePort } from '../../support/pages.ts';
import { type App, inCleanEnvironment, PROGRAMS, serveFront, signInAt, startServer } from './app.ts';

const PASSWORD = 'test-password-1';

export interface Gitea extends App {
  /** Gitea's own API, as `owner` unless told. `dana` is the other user. */
  // biome-ignore lint/suspicious/noExplicitAny: tests read whatever keys the API gives.
  api(path: string, options?: { method?: string; body?: object; as?: string }): Promise<any>;
}

export async function startGitea(): Promise<Gitea> {
  const folder = temporaryFolder('gitea');
  const port = await freePort();
  const front = await serveFront(port);
  const settings = `RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${front.origin}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`;
  writeFileSync(join(folder, 'app.ini'), settings);
  const bin = join(PROGRAMS, 'gitea', 'bin');
  const gitea = [
    'env',
    `PATH=${bin}:${process.env.PATH}`,
    `USER=${userInfo().username}`,
    'gitea',
    '-c',
    join(folder, 'app.ini'),
  ];
  const run = (...args: string[]): unknown =>
    execFileSync('env', inCleanEnvironment([...gitea, ...args], { HOME: folder }), { stdio: 'pipe' });
  run('migrate');
  for (const name of ['owner', 'dana']) {
    const account = ['--username', name, '--password', PASSWORD, '--email', `${name}@example.test`];
    run('admin', 'user', 'create', ...account, '--must-change-password=false', '--admin=false');
  }
  await startServer([...gitea, 'web'], folder, port);

  return {
    ...front,
    home: `${front.origin}/`,
    signIn: (browser) =>
      signInAt(browser, `${front.origin}/user/login`, { '#user_name': 'owner', '#password': PASSWORD }, '.dashboard'),
    async api(path, { method, body, as = 'owner' } = {}) {
      const answer = await fetch(`http://127.0.0.1:${port}/api/v1${path}`, {
        method: method ?? (body ? 'POST' : 'GET'),
        headers: { authorization: `Basic ${btoa(`${as}:${PASSWORD}`)}`, 'content-type': 'application/json' },
        body: body && JSON.stringify(body),
      });
      if (!answer.ok) throw new Error(`${path}: ${answer.status} ${await answer.text()}`);
      return answer.status === 204 ? undefined : answer.json();
    },
  };
}
