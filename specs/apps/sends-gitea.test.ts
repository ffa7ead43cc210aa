// Each `expect` is what a model guessed on first meeting the page.
import { beforeAll, expect, test } from 'vitest';
import { inlineFile } from '../support/index.ts';
import { Clerk } from './clerk.ts';
import { startGitea } from './servers/gitea.ts';

const REPO = '/repos/owner/garden';

let gitea, clerk;
beforeAll(async () => {
  gitea = await startGitea();
  clerk = await Clerk.start(gitea);
  await gitea.api('/user/repos', { body: { name: 'garden', auto_init: true } });
  await gitea.api(`${REPO}/collaborators/dana`, { method: 'PUT', body: {} });
  for (const name of ['bug', 'urgent']) await gitea.api(`${REPO}/labels`, { body: { name, color: '#cc0000' } });
});

async function openIssue(title) {
  const { number } = await gitea.api(`${REPO}/issues`, { body: { title } });
  await clerk.open(`/owner/garden/issues/${number}`);
  return `${REPO}/issues/${number}`;
}

test('an issue with two labels, an assignee and a file', async () => {
  await clerk.open('/owner/garden/issues/new');
  await clerk.fill(/textbox "Title"/, 'Export is cut');
  await clerk.sender.agent.must('upload', { ref: await clerk.ref(/Drop files/), files: [inlineFile('log.txt', 'x')] });
  await clerk.click(/combobox.*gear/);
  for (const line of [/link "bug"/, /link "urgent"/]) await clerk.click(line);
  await clerk.click(/combobox.*gear/, -1);
  await clerk.click(/link "dana/);
  const receipt = await clerk.submit(/button "Create Issue"/, 'Export is cut');
  expect(receipt.outcome).toBe('sent');
  expect(receipt.payload.fields.map(({ value }) => value)).toContain('dana');
  expect(await gitea.api(`${REPO}/issues`)).toMatchObject([
    { title: 'Export is cut', labels: [{}, {}], assignee: { login: 'dana' }, assets: [{ name: 'log.txt' }] },
  ]);
});

test('a comment', async () => {
  const issue = await openIssue('Hose leaks');
  const body = 'I have ordered a new one.';
  await clerk.fill(/textbox "Leave a comment"/, body);
  expect((await clerk.submit(/button "Comment"/, body)).outcome).toBe('sent');
  expect(await gitea.api(`${issue}/comments`)).toMatchObject([{ body }]);
});

test('closing an issue', async () => {
  const issue = await openIssue('Gate squeaks');
  expect((await clerk.submit(/button "Close Issue"/, 'Closed')).outcome).toBe('sent');
  expect((await gitea.api(issue)).state).toBe('closed');
});

test('a project', async () => {
  await clerk.open('/owner/garden/projects/new');
  await clerk.fill(/textbox "Title"/, 'Q1 board');
  expect(await clerk.submit(/button "Create Project"/, 'Project created')).toMatchObject({
    outcome: 'sent',
    evidence: 'echo',
  });
  const list = await (await fetch(`${gitea.origin}/owner/garden/projects`)).text();
  expect(list.match(/>Q1 board</g)).toHaveLength(1);
});

test('one paragraph of a long wiki page', async () => {
  const paragraphs = Array.from(
    { length: 300 },
    (_, n) => `Bed ${n} is weeded, watered and mulched in the usual way, as often as it needs.`,
  );
  await gitea.api(`${REPO}/wiki/new`, { body: { title: 'Guide', content_base64: btoa(paragraphs.join('\n\n')) } });
  await clerk.open('/owner/garden/wiki/Guide?action=_edit');
  const text = paragraphs.with(150, 'Bed 150 lies fallow.').join('\n\n');
  await clerk.fill(/textbox "Page content"/, text);
  expect(await clerk.submit(/button "Save Page"/, 'Page saved')).toMatchObject({ outcome: 'sent', evidence: 'echo' });
  const page = await gitea.api(`${REPO}/wiki/page/Guide`);
  expect([atob(page.content_base64).replaceAll('\r', ''), page.commit_count]).toEqual([text, 2]);
});

test.each(['Repository created', 'orchard'])('a duplicate name is not sent, expecting %j', async (guess) => {
  await gitea.api('/user/repos', { body: { name: 'orchard' } }).catch(() => undefined);
  await clerk.open('/repo/create');
  await clerk.fill(/textbox "Repository Name/, 'orchard');
  const receipt = await clerk.submit(/button "Create Repository"/, guess);
  expect([receipt.outcome, receipt.text]).toEqual(['unknown', expect.stringContaining('already')]);
  expect(await gitea.api('/user/repos')).toHaveLength(2);
});
