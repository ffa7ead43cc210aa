// How often the owner is asked under "Guard", beside "Ask". Each job is judged by its app's own data.
import { afterEach, expect, test } from 'vitest';
import { cleanUp, inlineFile } from '../support/index.ts';
import { Clerk } from './clerk.ts';
import { Prompted } from './prompted.ts';
import { startGitea } from './servers/gitea.ts';
import { startPhpMyAdmin } from './servers/phpmyadmin.ts';
import { startWordPress } from './servers/wordpress.ts';

const REPO = '/repos/owner/garden';
const MODES = ['Guard', 'Ask'] as const;

afterEach(cleanUp);

function giteaJobs(gitea, work: Prompted) {
  const { clerk } = work;
  const page = async (path) => (await fetch(gitea.origin + path)).text();
  return {
    async 'an issue with labels, an assignee and a file'() {
      await clerk.open('/owner/garden/issues/new');
      await work.fill(/textbox "Title"/, { value: 'Export is cut' });
      await work.call('upload', async () => ({
        ref: await clerk.ref(/Drop files/),
        files: [inlineFile('log.txt', 'x')],
      }));
      await work.click(/combobox.*gear/);
      for (const line of [/link "bug"/, /link "urgent"/]) await work.click(line);
      await work.click(/combobox.*gear/, -1);
      await work.click(/link "dana/);
      await work.click(/button "Create Issue"/);
      await expect
        .poll(() => gitea.api(`${REPO}/issues`))
        .toMatchObject([
          { title: 'Export is cut', labels: [{}, {}], assignee: { login: 'dana' }, assets: [{ name: 'log.txt' }] },
        ]);
    },
    async 'a comment'() {
      await clerk.open('/owner/garden/issues/1');
      await work.fill(/textbox "Leave a comment"/, { value: 'On Monday.' });
      await work.click(/button "Comment"/);
      await expect.poll(() => gitea.api(`${REPO}/issues/1/comments`)).toMatchObject([{ body: 'On Monday.' }]);
    },
    async 'an edit of a comment'() {
      await clerk.open('/owner/garden/issues/1');
      await work.click(/menu .*icon=kebab/, -1);
      await work.click(/menuitem "Edit"/);
      await work.fill(/textbox .*On Monday/, { value: 'On Friday.' });
      await work.click(/button "Save"/);
      await expect.poll(() => gitea.api(`${REPO}/issues/1/comments`)).toMatchObject([{ body: 'On Friday.' }]);
    },
    async 'an edit of a file'() {
      await clerk.open('/owner/garden/_edit/main/beds.txt');
      await work.fill(/textbox .*leeks/, { replace: 'leeks', value: 'kale' });
      await work.click(/button "Commit Changes"/);
      await expect.poll(() => page('/owner/garden/raw/branch/main/beds.txt')).toBe('kale\n');
    },
    async 'a project'() {
      await clerk.open('/owner/garden/projects/new');
      await work.fill(/textbox "Title"/, { value: 'Q1 board' });
      await work.click(/combobox \[/);
      await work.click(/option "Basic Kanban"/);
      await work.click(/button "Create Project"/);
      await expect.poll(() => page('/owner/garden/projects')).toContain('Q1 board');
    },
    async 'a card moved'() {
      const owner = await clerk.sender.setup.browser.open(`${gitea.origin}/owner/garden/issues/new?project=1`);
      await owner.eval(
        "() => { const { form } = Object.assign(issue_title, { value: 'Mend the gate' }); form.requestSubmit(); }",
      );
      await expect.poll(() => page('/owner/garden/projects/1')).toContain('Mend the gate');
      await owner.close();
      await clerk.open('/owner/garden/projects/1');
      const ends = async () => ({
        ref: await clerk.ref(/clickable "Mend the gate/),
        to: await clerk.ref(/drop target/, -1),
      });
      await work.call('drag', ends, () => clerk.sender.agent.must('navigate', { go: 'reload' }));
      await expect.poll(() => page('/owner/garden/projects/1')).toMatch(/Done[\s\S]*Mend the gate/);
    },
    async 'an issue closed'() {
      await clerk.open('/owner/garden/issues/1');
      await work.click(/button "Close Issue"/);
      await expect.poll(async () => (await gitea.api(`${REPO}/issues/1`)).state).toBe('closed');
    },
    async 'a paragraph of a wiki page'() {
      await clerk.open('/owner/garden/wiki/Guide?action=_edit');
      await work.fill(/textbox "Page content"/, { replace: 'weeded', value: 'fallow' });
      await work.click(/button "Save Page"/);
      await expect
        .poll(async () => atob((await gitea.api(`${REPO}/wiki/page/Guide`)).content_base64))
        .toContain('fallow');
    },
  };
}

test.each(MODES)('eight jobs on Gitea under "%s"', async (mode) => {
  const gitea = await startGitea();
  await gitea.api('/user/repos', { body: { name: 'garden', auto_init: true, default_branch: 'main' } });
  await gitea.api(`${REPO}/collaborators/dana`, { method: 'PUT', body: {} });
  for (const name of ['bug', 'urgent']) await gitea.api(`${REPO}/labels`, { body: { name, color: '#cc0000' } });
  await gitea.api(`${REPO}/contents/beds.txt`, { body: { content: btoa('leeks\n') } });
  await gitea.api(`${REPO}/wiki/new`, { body: { title: 'Guide', content_base64: btoa('Bed 1 is weeded.') } });
  const work = new Prompted(await Clerk.start(gitea, mode), /eventsource|\/attachments$|\/markup/);
  const prompts = {};
  for (const [name, job] of Object.entries(giteaJobs(gitea, work))) prompts[name] = await work.count(job);
  console.log(mode, prompts);
  if (mode === 'Guard') expect(work.cards.length, work.cards.join('\n--\n')).toBeLessThanOrEqual(12);
});

/** The owner marks the job's look-ups the first time. */
async function twice(mode, app, harmless, job: (work: Prompted, round: number) => Promise<unknown>) {
  const work = new Prompted(await Clerk.start(app, mode), harmless);
  const first = await work.count(() => job(work, 1));
  if (mode === 'Guard') await work.markListed(app.home);
  const second = await work.count(() => job(work, 2));
  console.log(mode, { first, second });
  if (mode === 'Guard') expect(second, work.cards.join('\n--\n')).toBeLessThanOrEqual(3);
}

test.each(MODES)('a phpMyAdmin table is read twice under "%s"', async (mode) => {
  const app = await startPhpMyAdmin();
  const names = Array.from({ length: 120 }, (_, at) => `item-${at}-x`);
  app.database.query(
    `CREATE TABLE shop.stock (name VARCHAR(20)); INSERT INTO shop.stock VALUES ${names.map((name) => `('${name}')`)}`,
  );
  await twice(mode, app, /route=\/(sql|navigation|config|version-check|git-revision)/, async (work, round) => {
    const { agent } = work.clerk.sender;
    async function readOn(args) {
      const { text, cursor } = await agent.must('read', args);
      return text + (cursor ? await readOn({ cursor }) : '');
    }
    await work.clerk.open('/index.php?route=/sql&db=shop&table=stock');
    await work.fill(/combobox "Number of rows/, { value: round === 1 ? '250' : '500' }, () =>
      agent.must('navigate', { go: 'reload' }),
    );
    await expect.poll(async () => (await readOn({})).match(/item-\d+-x/g)).toEqual(names);
  });
});

test.each(MODES)('a WordPress post is edited twice under "%s"', async (mode) => {
  const app = await startWordPress();
  const content = '<!-- wp:paragraph -->\n<p>We meet on day 0.</p>\n<!-- /wp:paragraph -->';
  const id = app.php(
    "return wp_insert_post(['post_status' => 'publish', 'post_title' => 'Rules', 'post_content' => $given]);",
    content,
  );
  await twice(mode, app, /heartbeat|users\/me|remove-post-lock/, async (work, round) => {
    await work.clerk.open(`/wp-admin/post.php?post=${id}&action=edit`);
    await work.fill(/textbox .*We meet/, { replace: `day ${round - 1}`, value: `day ${round}` });
    await work.click(/button "Update"/);
    await expect.poll(() => app.php('return get_post($given)->post_content;', id)).toContain(`day ${round}`);
  });
});
