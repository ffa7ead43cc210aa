import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../../support/cleanup.ts';
import { freePort } from '../../support/pages.ts';
import { type App, serveFront, startServer } from './app.ts';
import { type MariaDb, startMariaDb } from './mariadb.ts';

export interface PhpMyAdmin extends App {
  /** The browser works in it as `clerk`, who has every right on the database `shop`. */
  database: MariaDb;
}

export async function startPhpMyAdmin(): Promise<PhpMyAdmin> {
  const folder = temporaryFolder('phpmyadmin');
  const [database, port] = await Promise.all([startMariaDb(), freePort()]);
  database.query(`CREATE DATABASE shop CHARACTER SET utf8mb4;
    CREATE USER clerk@localhost, clerk@'127.0.0.1'; GRANT ALL ON shop.* TO clerk@localhost, clerk@'127.0.0.1'`);
  const root = join(folder, 'site');
  // Debian links some files to packages that are optional, so `cp` complains of those.
  spawnSync('cp', ['-rL', '/usr/share/phpmyadmin', root]);
  mkdirSync(join(folder, 'temp'));
  const paths = join(root, 'libraries', 'vendor_config.php');
  const ownPaths = readFileSync(paths, 'utf8')
    .replace(/'configFile' => .*/, `'configFile' => '${root}/config.inc.php',`)
    .replace(/'tempDir' => .*/, `'tempDir' => '${folder}/temp/',`);
  writeFileSync(paths, ownPaths);
  const config = {
    blowfish_secret: 'x'.repeat(32),
    VersionCheck: false,
    SendErrorReports: 'never',
    SessionSavePath: join(folder, 'temp'),
    Servers: {
      1: { auth_type: 'config', host: '127.0.0.1', port: database.port, user: 'clerk', AllowNoPassword: true },
    },
  };
  writeFileSync(join(root, 'config.inc.php'), `<?php $cfg = json_decode('${JSON.stringify(config)}', true);`);
  await startServer(['php', '-d', 'opcache.enable_cli=1', '-S', `127.0.0.1:${port}`, '-t', root], folder, port);
  const front = await serveFront(port);
  return { ...front, database, home: `${front.origin}/`, signIn: async () => {} };
}
