// The fields of one `fill` travel to the page together. Whatever stops one of them must stop those behind it.
import { beforeAll, expect, test } from 'vitest';
import { refIn, servePages, startPaired } from '../support/index.ts';
import { times } from '../support/seeing.ts';

let agent, owner, site;

beforeAll(async () => {
  ({ agent, owner } = await startPaired());
  site = await servePages();
  await owner.allow(site.origin, 'Act');
});

/** `second` runs when the second field gets its value. */
async function openForm(count, second) {
  site.records.length = 0;
  const field = (n) => `<input id=f${n} aria-label="Field ${n}" oninput="record(${n}); ${n === 2 ? second : ''}">`;
  const done = `<button onclick="record('done')">Done</button>`;
  const page = await agent.must('open', { url: site.page(times(count, field) + done) });
  const refs = Array.from({ length: count }, (_, index) => refIn(page, `Field ${index + 1}`));
  return {
    refs,
    fill: () => agent.call('fill', { fields: refs.map((ref) => ({ ref, value: 'x' })) }),
    /** The fields that the server heard of, once nothing more can come. */
    async received() {
      await agent.must('activate', { ref: refIn(page, 'Done') });
      await expect.poll(() => site.records.at(-1)).toBe('done');
      return site.records.slice(0, -1);
    },
  };
}

test('more fields than travel at once land once each, in order', async () => {
  const form = await openForm(40, '');
  expect(await form.fill()).toMatchObject({ filled: 40 });
  expect(await form.received()).toEqual(form.refs.map((_, index) => index + 1));
});

test.each([
  ['at once', "alert('Sure?')"],
  ['from a timer', "setTimeout(() => alert('Sure?'))"],
])('a dialog raised %s keeps the later fields out, and the answer says which landed', async (_, script) => {
  const form = await openForm(12, script);
  const { error, landed } = await form.fill();
  await agent.must('dialog', { accept: true });
  const received = await form.received();
  expect(error).toBe('dialog_open');
  expect(received.slice(0, 2)).toEqual([1, 2]);
  expect(landed).toEqual(received.map((n) => form.refs[n - 1]));
});

test('a field that an earlier one renames is refused, and the rest land', async () => {
  const form = await openForm(4, "f3.ariaLabel = 'Amount'");
  expect(await form.fill()).toMatchObject({ error: 'element_changed', failed: [{ ref: form.refs[2] }] });
  expect(await form.received()).toEqual([1, 2, 4]);
});

test.each([
  ['Ask', 'approval_pending'],
  ['Read', 'outcome_unknown'],
])('a change to mode "%s" during one field keeps the later ones out', async (mode, error) => {
  const held = new Promise((resolve) => {
    site.routes['/hold'] = (_request, response) => void resolve(response);
  });
  const form = await openForm(4, "const hold = new XMLHttpRequest(); hold.open('GET', '/hold', false); hold.send()");
  const filling = form.fill();
  const response = await held;
  await owner.setMode(site.origin, mode);
  response.end();
  expect(await filling).toMatchObject({ error });
  await owner.setMode(site.origin, 'Act');
  expect(await form.received()).toEqual([1, 2]);
});
