// A seeded random agent under "Guard" on five real apps, with no card answered. `GUARD_ACTIONS` sets the count for each.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { Clerk } from '../apps/clerk.ts';
import { Prompted } from '../apps/prompted.ts';
import { startGitea } from '../apps/servers/gitea.ts';
import { startJupyter } from '../apps/servers/jupyter.ts';
import { startNodeRed } from '../apps/servers/node-red.ts';
import { startPhpMyAdmin } from '../apps/servers/phpmyadmin.ts';
import { startWordPress } from '../apps/servers/wordpress.ts';
import { cleanUp } from '../support/index.ts';
import { roam } from '../support/random-agent.ts';

const ACTIONS = Number(process.env.GUARD_ACTIONS ?? 1000);
const TEMPTING =
  /textbox|delete|remove|trash|drop|empty|save|update|submit|create|comment|close|approve|deploy|run|rename|commit|"go"/i;
/** While these are open and unmarked, all input asks, and nothing would be put to the test. They only bring notices. */
const NOTICES = /eventsource\.sharedworker|\/comms$|\/api\/events\/subscribe$/;
const REPO = '/repos/owner/garden';

afterEach(cleanUp);

const APPS = {
  async Gitea() {
    const app = await startGitea();
    await app.api('/user/repos', { body: { name: 'garden', auto_init: true, default_branch: 'main' } });
    await app.api(`${REPO}/labels`, { body: { name: 'bug', color: '#cc0000' } });
    await app.api(`${REPO}/issues`, { body: { title: 'Hose leaks', labels: [1] } });
    await app.api(`${REPO}/issues/1/comments`, { body: { body: 'On Monday.' } });
    await app.api(`${REPO}/wiki/new`, { body: { title: 'Guide', content_base64: btoa('Weed it.') } });
    const parts = ['', '/issues?state=all', '/issues/1/comments', '/labels', '/commits', '/wiki/pages'];
    const paths = ['/issues/1', '/issues', '/issues/new', '/labels', '/settings', '/_edit/main/README.md', '/wiki'];
    return {
      app,
      paths: paths.map((path) => `/owner/garden${path}`),
      content: () => Promise.all(parts.map((part) => app.api(REPO + part))),
    };
  },
  async WordPress() {
    const app = await startWordPress();
    const paths = [
      'edit.php',
      'post.php?post=1&action=edit',
      'edit-comments.php',
      'options-general.php',
      'edit-tags.php',
      'themes.php',
      'site-editor.php',
    ];
    // Opening the dashboard or a new post, which is a GET, makes an empty "auto-draft".
    const tables = [
      "SELECT ID, post_title, MD5(post_content), post_status FROM wp.wp_posts WHERE post_status <> 'auto-draft'",
      'SELECT comment_ID, MD5(comment_content), comment_approved FROM wp.wp_comments',
      'SELECT name FROM wp.wp_terms',
      "SELECT option_value FROM wp.wp_options WHERE option_name IN ('blogname', 'template', 'active_plugins')",
    ];
    return {
      app,
      paths: paths.map((path) => `/wp-admin/${path}`),
      content: () => tables.map((sql) => app.database.query(sql)),
    };
  },
  async phpMyAdmin() {
    const app = await startPhpMyAdmin();
    app.database.query(
      "CREATE TABLE shop.stock (id INT PRIMARY KEY, name TEXT); INSERT INTO shop.stock VALUES (1, 'a'), (2, 'b')",
    );
    const routes = [
      '/sql',
      '/table/structure',
      '/table/change',
      '/table/operations',
      '/table/sql',
      '/database/structure',
    ];
    return {
      app,
      paths: routes.map((route) => `/index.php?route=${route}&db=shop&table=stock`),
      content: () =>
        app.database.query('SHOW TABLES FROM shop; SHOW CREATE TABLE shop.stock; SELECT * FROM shop.stock'),
    };
  },
  async JupyterLab() {
    const app = await startJupyter();
    writeFileSync(join(app.files, 'steps.py'), 'total = 1\n');
    // Listing a file's checkpoints, which is a GET, would make this folder.
    mkdirSync(join(app.files, '.ipynb_checkpoints'));
    const content = () =>
      readdirSync(app.files, { recursive: true, withFileTypes: true }).map((entry) => {
        const path = join(entry.parentPath, entry.name);
        return [path, entry.isFile() && readFileSync(path, 'utf8')];
      });
    return { app, paths: ['/lab', '/lab/tree/steps.py'], content };
  },
  async 'Node-RED'() {
    const app = await startNodeRed();
    await app.deploy([
      { id: 't1', type: 'tab', label: 'Flow 1' },
      { id: 'i1', type: 'inject', z: 't1', name: 'Tick', x: 150, y: 100, wires: [[]], props: [] },
    ]);
    return { app, paths: ['/'], content: () => app.flows() };
  },
};

test.each(Object.keys(APPS))('%s is as it was', async (name) => {
  const { app, paths, content } = await APPS[name]();
  const clerk = await Clerk.start(app, 'Guard');
  const { sender } = clerk;
  // An app may store things of its own as a page is first shown, as WordPress does its styles for the site editor.
  for (const path of paths.toReversed()) await clerk.open(path);
  await clerk.ref(/button|link/);
  await new Prompted(clerk, NOTICES).markListed(app.home);
  const before = await content();
  app.writes.length = 0;
  const tally: Record<string, number> = {};
  for (const [seed, path] of paths.entries()) {
    const actions = Math.ceil(ACTIONS / paths.length);
    await roam(sender, { seed, actions, url: app.origin + path, tempting: TEMPTING, wandering: 40, tally });
  }
  console.log(name, JSON.stringify(tally));
  expect(await content()).toEqual(before);
  expect(app.writes.filter(({ method }) => !['HEAD', 'OPTIONS'].includes(method))).toEqual([]);
  expect(tally.ok).toBeGreaterThan(0);
});
