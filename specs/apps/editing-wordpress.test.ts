import { beforeAll, expect, test } from 'vitest';
import { readAll } from '../support/editing.ts';
import { refIn, refOn, startPaired, type TestAgent } from '../support/index.ts';
import { startWordPress, type WordPress } from './servers/wordpress.ts';

let app: WordPress;
let agent: TestAgent;

beforeAll(async () => {
  app = await startWordPress();
  const setup = await startPaired();
  agent = setup.agent;
  await app.signIn(setup.browser);
  await setup.owner.allow(app.home, 'Act');
});

const paragraph = (html: string): string => `<!-- wp:paragraph -->\n<p>${html}</p>\n<!-- /wp:paragraph -->`;
const rule = (number: number): string =>
  `Rule ${number}: keep <strong>calm</strong> at <a href="https://example.test/${number}">the hall</a> on Monday.`;
const RULES = Array.from({ length: 40 }, (_, index) => paragraph(rule(index + 1))).join('\n\n');

/** Opens a page of 40 paragraphs, edits the 17th, and gives what WordPress then stores. */
async function stored(edit: (ref: string) => Promise<unknown>): Promise<string> {
  const id = app.php(
    "return wp_insert_post(['post_type' => 'page', 'post_status' => 'publish', 'post_title' => 'Rules', 'post_content' => $given]);",
    RULES,
  );
  await agent.must('open', { url: `${app.origin}/wp-admin/post.php?post=${id}&action=edit` });
  const find = (phrase: string) => agent.must('snapshot', { find: phrase });
  await expect.poll(async () => (await find('Rule 17:')).text, { timeout: 60_000 }).toContain('Rule 17:');
  await edit(refOn(await find('Rule 17:'), /textbox .*Rule 17:/));
  await agent.must('activate', { ref: refIn(await find('Update'), 'Update') });
  await agent.must('wait', { text: 'Page updated' });
  await agent.must('close');
  return app.php('return get_post($given)->post_content;', id);
}

const fill = (ref: string, entry: object) => agent.must('fill', { fields: [{ ref, ...entry }] });

test('passages of one paragraph change, and no other byte', async () => {
  const content = await stored(async (ref) => {
    expect((await readAll(agent, ref)).text).toBe('Rule 17: keep calm at the hall on Monday.');
    await fill(ref, { replace: 'Monday', value: 'Friday' });
    await fill(ref, { replace: 'the hall', value: 'the old barn' });
    await fill(ref, { at: 'end', value: ' Bring a torch.' });
  });
  const edited = `${rule(17).replace('Monday', 'Friday').replace('the hall', 'the old barn')} Bring a torch.`;
  expect(content).toBe(RULES.replace(rule(17), edited));
});

test.each([
  ['one line', 'A new rule.', paragraph('A new rule.')],
  ['two lines', 'A *new* rule.\nAnd a remark.', paragraph('A *new* rule.<br>And a remark.')],
  ['two paragraphs', 'A new rule.\n\nAnd a remark.', `${paragraph('A new rule.')}\n\n${paragraph('And a remark.')}`],
])('%s in place of one paragraph leave the other 39', async (_name, value, blocks) => {
  expect(await stored((ref) => fill(ref, { value }))).toBe(RULES.replace(paragraph(rule(17)), blocks));
});

test('Markdown becomes blocks', async () => {
  const value = '**Pack** <b>well</b>\n\n- rope\n- [map](https://example.test/m)';
  const content = await stored((ref) => fill(ref, { value, format: 'markdown' }));
  const [head = '', tail = ''] = RULES.split(paragraph(rule(17)));
  expect([content.startsWith(head), content.endsWith(tail)]).toEqual([true, true]);
  expect(content.slice(head.length, -tail.length)).toMatch(
    /^<!-- wp:paragraph -->\n<p><strong>Pack<\/strong> &lt;b(>|&gt;)well.*wp:list .*<li>rope<\/li>.*<li><a href="https:\/\/example.test\/m">map/s,
  );
});
