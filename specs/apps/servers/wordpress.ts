import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../../support/cleanup.ts';
import { freePort } from '../../support/pages.ts';
import { type App, serveFront, signInAt, startServer } from './app.ts';
import { type MariaDb, startMariaDb } from './mariadb.ts';

const PASSWORD = 'test-password-1';

export interface WordPress extends App {
  database: MariaDb;
  /** Runs PHP statements inside WordPress, and gives what they return. `$given` holds the second argument. */
  // biome-ignore lint/suspicious/noExplicitAny: tests read whatever WordPress gives.
  php(statements: string, given?: unknown): any;
}

export async function startWordPress(): Promise<WordPress> {
  const folder = temporaryFolder('wordpress');
  const [database, port] = await Promise.all([startMariaDb(), freePort()]);
  const front = await serveFront(port);
  const root = join(folder, 'site');
  // Debian links some files to packages that are optional, so `cp` complains of those.
  execFileSync(
    'sh',
    ['-c', 'cp -rL /usr/share/wordpress "$0"; cp -rL /var/lib/wordpress/wp-content/themes "$0/wp-content/"', root],
    { stdio: 'pipe' },
  );
  database.query('CREATE DATABASE wp');
  const constants = {
    DB_NAME: 'wp',
    DB_USER: 'root',
    DB_PASSWORD: '',
    DB_HOST: `127.0.0.1:${database.port}`,
    DB_CHARSET: 'utf8mb4',
    WP_HOME: front.origin,
    WP_SITEURL: front.origin,
    WP_HTTP_BLOCK_EXTERNAL: true,
    DISABLE_WP_CRON: true,
    AUTOMATIC_UPDATER_DISABLED: true,
  };
  const config = `<?php
foreach (json_decode('${JSON.stringify(constants)}') as $name => $value) define($name, $value);
function wp_mail() {}
$table_prefix = 'wp_';
defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require ABSPATH . 'wp-settings.php';`;
  writeFileSync(join(root, 'wp-config.php'), config);
  const run = (code: string, input = ''): string =>
    execFileSync('php', ['-r', code], { cwd: root, input, encoding: 'utf8', stdio: 'pipe' });
  run(`define('WP_INSTALLING', true); require 'wp-load.php'; require 'wp-admin/includes/upgrade.php';
    wp_install('Team blog', 'owner', 'owner@example.test', 0, '', '${PASSWORD}');
    update_option('show_avatars', 0); update_option('permalink_structure', '');
    $editor = ['core/edit-post' => ['welcomeGuide' => false], '_modified' => date('c')];
    update_user_meta(1, 'wp_persisted_preferences', $editor);`);
  await startServer(['php', '-d', 'opcache.enable_cli=1', '-S', `127.0.0.1:${port}`, '-t', root], folder, port);

  const account = { '#user_login': 'owner', '#user_pass': PASSWORD };
  return {
    ...front,
    database,
    home: `${front.origin}/wp-admin/profile.php`,
    signIn: (browser) => signInAt(browser, `${front.origin}/wp-login.php`, account, '#wpadminbar'),
    php(statements, given = null) {
      const code = `require 'wp-load.php'; wp_set_current_user(1);
        echo json_encode((function ($given) { ${statements} })(json_decode(file_get_contents('php://stdin'), true)));`;
      return JSON.parse(run(code, JSON.stringify(given)));
    },
  };
}
