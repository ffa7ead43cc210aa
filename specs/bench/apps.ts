// What is raced on real apps. A task that reads must show words that only the server has, and one that writes is judged by the app's data.
import type { Browser } from '../../cli/browser/browser.ts';
import { startGitea } from '../apps/servers/gitea.ts';
import { startWordPress } from '../apps/servers/wordpress.ts';
import { startRoundcube } from '../support/roundcube.ts';
import type { Contender, Target } from './contender.ts';
import { readOutcome, refsOf } from './looking.ts';
import { measureTask, type Taken, type TaskName } from './stages.ts';

export interface RacedApp {
  home: string;
  signIn(browser: Browser): Promise<void>;
  tasks: Record<string, (contender: Contender) => Promise<Taken>>;
}

interface Job {
  url: string;
  /** Words of the job that lead to all its controls. */
  find?: string;
  /** The field, and what goes in it. */
  fill?: [Target, string];
  /** Without it, Enter is pressed. */
  click?: Target;
  outcome: string;
}

const ITEMS = Array.from({ length: 50 }, (_, index) => index + 1);
const REPO = '/repos/owner/garden';
let lastSerial = 0;

function run(name: TaskName, contender: Contender, { url, find, fill, click, outcome }: Job): Promise<Taken> {
  return measureTask(name, contender, async () => {
    const targets = [fill?.[0], click].filter((each) => each !== undefined);
    const [first = '', ref] = await refsOf(contender, await contender.open(url, find), targets, find);
    const answer = await (fill ? contender.fillThen([[first, fill[1]]], { ref }) : contender.click(first));
    await readOutcome(contender, answer, outcome);
  });
}

async function roundcube(): Promise<RacedApp> {
  const app = await startRoundcube();
  for (const n of ITEMS) {
    const date = `Mon, 1 Jun 2026 10:${String(n).padStart(2, '0')}:00 +0000`;
    const head = [
      `From: Sender ${n} <s${n}@example.test>`,
      `To: ${app.user}`,
      `Subject: Order ${n} has shipped`,
      `Date: ${date}`,
    ];
    app.receive(`${head.join('\r\n')}\r\n\r\nParcel ${n} weighs two kilos.\r\n`);
  }
  app.configure({ message_sort_col: 'date' });
  const url = `${app.url}?_task=mail&_mbox=INBOX`;
  const mail = {
    role: 'link',
    name: 'Order 45 has shipped',
    selector: '#messagelist tbody tr:nth-child(6) .subject a',
  };
  const box = { role: 'textbox', name: 'Search terms', selector: 'body:has(#messagelist tbody tr) #mailsearchform' };
  return {
    home: app.url,
    signIn: app.signIn,
    tasks: {
      'open a mail': (contender) =>
        run('openMail', contender, { url, find: mail.name, click: mail, outcome: 'Parcel 45 weighs' }),
      search: (contender) =>
        run('searchMail', contender, { url, fill: [box, 'Order 17'], outcome: 'Messages 1 to 1 of 1' }),
    },
  };
}

async function gitea(): Promise<RacedApp> {
  const app = await startGitea();
  await app.api('/user/repos', { body: { name: 'garden', auto_init: true, default_branch: 'main' } });
  const addIssue = (title: string, body: string): Promise<{ number: number }> =>
    app.api(`${REPO}/issues`, { body: { title, body } });
  for (const n of ITEMS.slice(0, 20)) await addIssue(`Bed ${n} is dry`, `Give bed ${n} two cans a day.`);
  const issues = `${app.origin}/owner/garden/issues`;
  const issue = { role: 'link', name: 'Bed 15 is dry', selector: '#issue-list a[href$="/15"]' };
  const box = { role: 'textbox', name: 'Leave a comment', selector: '#comment-form textarea' };
  const button = { role: 'button', name: 'Comment', selector: '#comment-button' };
  return {
    ...app,
    tasks: {
      'read an issue': (contender) =>
        run('readIssue', contender, { url: issues, find: issue.name, click: issue, outcome: 'Give bed 15 two cans' }),
      async comment(contender) {
        const text = `Watered on day ${++lastSerial}.`;
        const { number } = await addIssue('The hose leaks', 'At the tap.');
        const taken = await run('comment', contender, {
          url: `${issues}/${number}`,
          fill: [box, text],
          click: button,
          outcome: 'Author',
        });
        const comments: { body: string }[] = await app.api(`${REPO}/issues/${number}/comments`);
        if (comments.map(({ body }) => body).join() !== text) throw new Error('Gitea does not have the comment, once');
        return taken;
      },
    },
  };
}

async function wordPress(): Promise<RacedApp> {
  const app = await startWordPress();
  app.php(
    "foreach ($given as $n) wp_insert_post(['post_title' => \"Notes of week $n\", 'post_status' => 'publish']);",
    ITEMS,
  );
  const admin = `${app.origin}/wp-admin`;
  const box = { role: 'searchbox', name: 'Search Posts:', selector: '#post-search-input' };
  const name = { role: 'textbox', name: 'Name', selector: '#tag-name' };
  const button = { role: 'button', name: 'Add New Tag', selector: '#submit' };
  return {
    ...app,
    tasks: {
      'search the posts': (contender) =>
        run('searchPosts', contender, {
          url: `${admin}/edit.php`,
          find: box.name,
          fill: [box, 'week 17'],
          outcome: 'Notes of week 17',
        }),
      async 'add a tag'(contender) {
        const serial = ++lastSerial;
        const url = `${admin}/edit-tags.php?taxonomy=post_tag`;
        const taken = await run('addTag', contender, {
          url,
          fill: [name, `Crop ${serial}`],
          click: button,
          outcome: `crop-${serial}`,
        });
        const isThere = app.php(
          "$tag = get_term_by('name', $given, 'post_tag'); return $tag && wp_delete_term($tag->term_id, 'post_tag');",
          `Crop ${serial}`,
        );
        if (!isThere) throw new Error('WordPress does not have the tag');
        return taken;
      },
    },
  };
}

export const APPS = { roundcube, gitea, wordpress: wordPress };
