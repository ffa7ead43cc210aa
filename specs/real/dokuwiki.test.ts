import { beforeAll, expect, test } from 'vitest';
import { startDokuWiki, type Wiki } from '../sites/dokuwiki.ts';
import { inTab, refIn, type Setup, startPaired } from '../support/index.ts';
import { approve, approveAndWait } from '../support/sender.ts';

let setup: Setup;
let wiki: Wiki;

beforeAll(async () => {
  [setup, wiki] = await Promise.all([startPaired(), startDokuWiki()]);
  await setup.owner.allow(`${wiki.origin}/doku.php`, 'Act');
  await setup.owner.set('Allow sending', true);
});

async function edit(id, text, expected) {
  const { agent } = setup;
  const page = await agent.must('open', { url: `${wiki.origin}/doku.php?id=${id}&do=edit` });
  // The editor is the only text box with no name.
  const [body] = /e\w+(?= textbox(?! "))/.exec(page.text) ?? [];
  const fields = [
    { ref: body, value: text },
    { ref: refIn(page, 'Edit summary'), value: 'First version' },
  ];
  await agent.must('fill', { fields });
  return { page, seal: await agent.must('seal', { ref: refIn(page, 'Save'), expect: expected }) };
}

test('a page is saved once, as sealed', async () => {
  const text = '====== Minutes ======\n\nWe agreed on tea. Grüße ✓';
  const { seal } = await edit('minutes', text, 'We agreed on tea. Grüße ✓');
  expect(seal.payload).toMatchObject({
    method: 'POST',
    control: 'Save',
    fields: [{ value: text }, { value: 'First version' }],
  });
  expect(seal.payload.hidden_fields).toBeGreaterThan(5);
  expect(wiki.stored('minutes').revisions).toEqual([]);

  const { request, seen } = await approve(setup, seal);
  expect(seen).toContain('We agreed on tea.');
  const repeats = await Promise.all(Array.from({ length: 5 }, () => setup.agent.must('send', request)));
  expect(repeats.map(({ outcome }) => outcome)).toEqual(Array(5).fill('sent'));
  expect(wiki.stored('minutes')).toEqual({ text, revisions: ['First version'] });
});

test('nothing is saved when the hidden page name changes after sealing', async () => {
  const { page, seal } = await edit('notes', 'Some notes', 'Some notes');
  await inTab(setup, page.url, 'document.querySelector("#dw__editform [name=id]").value = "start"');
  expect(await approveAndWait(setup, seal)).toMatchObject({ outcome: 'not_sent', reason: 'draft_changed' });
  expect([wiki.stored('notes').revisions, wiki.stored('start').revisions]).toEqual([[], []]);
});

test('with no `expect`, the saved page confirms it', async () => {
  const receipt = await approveAndWait(setup, (await edit('plans', 'Build a shed')).seal);
  expect(receipt).toMatchObject({ outcome: 'sent', evidence: 'echo', text: expect.stringContaining('Build a shed') });
  expect(wiki.stored('plans').revisions).toHaveLength(1);
});
