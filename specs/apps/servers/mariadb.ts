import { execFileSync } from 'node:child_process';
import { userInfo } from 'node:os';
import { temporaryFolder } from '../../support/cleanup.ts';
import { freePort } from '../../support/pages.ts';
import { startServer } from './app.ts';

export interface MariaDb {
  port: number;
  /** Each row's columns, as text. Use `HEX()` for a value that may hold a tab or a line break. */
  query(sql: string): string[][];
  /** Runs `work` while the server is down. */
  whileStopped<Result>(work: () => Promise<Result>): Promise<Result>;
}

export async function startMariaDb(): Promise<MariaDb> {
  const folder = temporaryFolder('mariadb');
  const port = await freePort();
  // As it starts, a server removes every temporary table that it finds, another server's too.
  const common = ['--no-defaults', `--user=${userInfo().username}`, `--tmpdir=${folder}`, `--datadir=${folder}/data`];
  const socket = `--socket=${folder}/socket`;
  const install = [...common, '--auth-root-authentication-method=normal', '--skip-test-db'];
  execFileSync('mariadb-install-db', install, { stdio: 'pipe' });
  const server = ['/usr/sbin/mariadbd', ...common, socket, '--bind-address=127.0.0.1', `--port=${port}`];
  let stop = await startServer(server, folder, port);
  return {
    port,
    query(input) {
      const args = ['--no-defaults', socket, '-uroot', '--default-character-set=utf8mb4', '--batch', '--raw', '-N'];
      const rows = execFileSync('mariadb', args, { input, encoding: 'utf8' }).split('\n').slice(0, -1);
      return rows.map((row) => row.split('\t'));
    },
    async whileStopped(work) {
      await stop();
      try {
        return await work();
      } finally {
        stop = await startServer(server, folder, port);
      }
    },
  };
}
