// Each `expect` is what a model guessed on first meeting the page.
import { PNG } from 'pngjs';
import { beforeAll, expect, test } from 'vitest';
import { inlineFile, until } from '../support/index.ts';
import { Clerk } from './clerk.ts';
import { startWordPress } from './servers/wordpress.ts';

const AUTOSAVE_MS = 150_000;

let site, clerk, agent;
beforeAll(async () => {
  site = await startWordPress();
  clerk = await Clerk.start(site);
  agent = clerk.sender.agent;
});

const published = (title) =>
  site.php(
    `return array_map(fn ($post) => ['tags' => wp_get_post_tags($post->ID, ['fields' => 'names']), 'hasImage' => has_post_thumbnail($post)],
      get_posts(['title' => $given]));`,
    title,
  );

async function startPost(title) {
  await clerk.open('/wp-admin/post-new.php');
  await clerk.fill(/textbox "Add title"/, title);
}

async function askToPublish() {
  await clerk.click(/button "Publish" \[collapsed\]/);
  return clerk.sender.submit({ ref: await clerk.ref(/button "Publish"$/), expect: 'Post published.' });
}

test('a post with a tag and an image', async () => {
  await startPost('Spring news');
  await clerk.click(/button "Tags"/);
  await clerk.fill(/combobox "Add New Tag"/, 'garden');
  await agent.must('press', { ref: await clerk.ref(/combobox "Add New Tag"/), key: 'Enter' });
  await clerk.click(/button "Featured image"/);
  await clerk.click(/button "Set featured image"/);
  const picture = inlineFile('bed.png', PNG.sync.write(new PNG({ width: 40, height: 40 })));
  await agent.must('upload', { ref: await clerk.ref(/button "Select Files/), files: [picture] });
  await clerk.click(/button "Set featured image"$/, -1);
  await clerk.ref(/button "Replace Image"/);
  expect(await clerk.sender.approve(await askToPublish())).toMatchObject([{ outcome: 'sent' }]);
  expect(published('Spring news')).toEqual([{ tags: ['garden'], hasImage: true }]);
});

test('a post whose owner answers only after the autosave', async () => {
  await startPost('Summer news');
  const sealed = await askToPublish();
  await until(async () => (await agent.must('tabs')).tabs[0].url.includes('action=edit'), 'the autosave', AUTOSAVE_MS);
  expect(await clerk.sender.approve(sealed)).toMatchObject([{ outcome: 'sent' }]);
  expect(published('Summer news')).toHaveLength(1);
});

async function reply(text) {
  await clerk.open('/wp-admin/edit-comments.php');
  await clerk.click(/checkbox "Select comment"/, -1, 'hover');
  await clerk.click(/button "Reply to this comment"/, -1);
  await clerk.fill(/textbox "Comment"/, text);
  return clerk.submit(/button "Reply"/, text);
}

test('a reply to a comment, but not the same reply again', async () => {
  const text = 'Thanks, that helps a lot.';
  expect([(await reply(text)).outcome, (await reply(text)).outcome]).toEqual(['sent', 'unknown']);
  expect(site.php("return count(get_comments(['search' => $given]));", text)).toBe(1);
});

async function askToRename(tagline) {
  await clerk.open('/wp-admin/options-general.php');
  await clerk.fill(/textbox "Tagline"/, tagline);
  return clerk.sender.submit({ ref: await clerk.ref(/button "Save Changes"/), expect: 'Settings saved' });
}

test('settings, but not while the database is stopped', async () => {
  expect(await clerk.sender.approve(await askToRename('We dig'))).toMatchObject([
    { outcome: 'sent', request: { status: 302 } },
  ]);
  const sealed = await askToRename('We dig deeper');
  const receipts = await site.database.whileStopped(() => clerk.sender.approve(sealed));
  expect(receipts).toMatchObject([{ outcome: 'unknown', reason: 'request_failed', request: { status: 500 } }]);
  expect(site.php("return get_option('blogdescription');")).toBe('We dig');
});
