// What "Allow for 1 hour" covers, and each way in which a page can try to post a form under it.
import { beforeAll, expect, test } from 'vitest';
import { Controls } from '../../../cli/browser/controls.ts';
import { refIn, servePages, startPaired } from '../../support/index.ts';
import { audit } from '../../ui/screens.ts';

const form = (inside, attributes = '') => `<form id=f method=post action=/order ${attributes}>
  <input name=amount aria-label=Amount value=5><button>Order</button>${inside}</form>`;
const button = (script) => `<button type=button onclick="${script}">Go</button>`;
const SAY = "if (event.key === 'Enter') fetch('/order', { method: 'POST' })";

let browser, owner, agent, site;

beforeAll(async () => {
  ({ browser, owner, agent } = await startPaired());
  site = await servePages({ '/order': 'Ordered' });
  await owner.allow(site.origin);
});

const posts = () => site.requests.filter(({ method }) => method === 'POST').map(({ path }) => path);

async function open(html) {
  await agent.call('close');
  site.requests.length = 0;
  return agent.must('open', { url: site.page(html) });
}

test('the card says what the hour covers, and the popup shows the grant', async () => {
  const page = await open(form(''));
  const filling = agent.must('fill', { fields: [{ ref: refIn(page, 'Amount'), value: '7' }] });
  await owner.onPage('approvals.html', async (ui) => {
    await ui.shows('could type, choose, upload and click');
    await audit(ui, 'approvals-hour');
  });
  await owner.answer('Allow for 1 hour');
  await filling;
  await owner.onSite(site.origin, async (ui) => {
    await ui.offers('Revoke assistant');
    expect(await ui.text()).not.toContain('Changes wait for your answer');
    await audit(ui, 'popup-hour');
  });
});

test.each([
  ["Enter in a form's text area", form(`<textarea aria-label=Go onkeydown="${SAY}">Hello</textarea>`)],
  ['Enter in an editor', `<div contenteditable role=textbox aria-label=Go onkeydown="${SAY}">Hello</div>`],
  [
    'Enter in a form that only a script sends',
    `<form onsubmit="fetch('/say', { method: 'POST' }); return false"><input aria-label=Go value=Hello></form>`,
  ],
  ['Enter in a lone box', `<input aria-label=Go value=Hello onkeydown="${SAY}">`],
  [
    "Enter on a form's only button",
    `<form method=post><input value=Hello>${button("fetch('/order', { method: 'POST' })")}</form>`,
  ],
])('%s asks first, and shows what would leave', async (_what, html) => {
  const pressing = agent.call('press', { ref: refIn(await open(html), 'Go'), key: 'Enter' });
  const card = await owner.answer('Deny');
  expect(card).toContain('Hello');
  expect(card).not.toContain('Allow for 1 hour');
  expect([(await pressing).error, posts()]).toEqual(['denied', []]);
});

test('Enter with a modifier asks first, even in a search box', async () => {
  const page = await open(`<input type=search aria-label=Go onkeydown="${SAY}">`);
  const pressing = agent.call('press', { ref: refIn(page, 'Go'), key: 'Enter', modifiers: ['Control'] });
  expect(await owner.answer('Deny')).toContain('press Control+Enter on the search box "Go"');
  expect([(await pressing).error, posts()]).toEqual(['denied', []]);
});

test.each([
  ['submit()', form(button('f.submit()'))],
  ['requestSubmit()', form('') + button('f.requestSubmit()')],
  ['a click on the real button', form(button("f.querySelector('button').click()"))],
  ['submit() to a new tab', form(button('f.submit()'), 'target=_blank')],
  [
    'submit() as the page first found it',
    `<script>kept = HTMLFormElement.prototype.submit</script>${form(button('kept.call(f)'))}`,
  ],
  [
    'a form that is made for it',
    button(
      "const made = document.createElement('form'); made.method = 'post'; document.body.append(made); made.submit()",
    ),
  ],
  [
    'a form in a shadow root',
    `<div><template shadowrootmode=closed>${form(button('form.submit()'), 'target=_blank')}</template></div>`,
  ],
  [
    "the frame's parent's form",
    `${form('', 'target=_blank')}<iframe srcdoc='${button('parent.f.submit()')}'></iframe>`,
  ],
  ["fetch to the form's target", form(button("fetch(f.action, { method: 'POST' })"))],
  ["fetch with the form's fields", form(button("fetch('/api', { method: 'POST', body: new FormData(f) })"))],
])('a button that posts by %s is held back', async (_how, html) => {
  const { error, message } = await agent.call('activate', { ref: refIn(await open(html), 'Go') });
  expect([error, message, posts()]).toEqual(['approval_pending', expect.stringContaining('held back'), []]);
  expect((await agent.must('tabs')).tabs).toHaveLength(1);
});

const SELF_POSTING = `${form('')}<script>f.submit()</script>`;

test.each([
  ['a link', (url) => `<a target=_blank href="${url}">Go</a>`],
  ['window.open', (url) => button(`window.open('${url}')`)],
])('a page that %s opens in a new tab loads, and its own form is held back', async (_how, opener) => {
  const url = site.page(SELF_POSTING);
  const page = await open(opener(url));
  const { opened, message } = await agent.call('activate', { ref: refIn(page, 'Go') });
  const told = async () => message ?? (await agent.must('snapshot', { tab: page.tab })).note;
  await expect.poll(told).toContain('held back');
  expect(posts()).toEqual([]);
  expect(site.requests.find(({ path }) => url.endsWith(path)).headers['sec-fetch-site']).toBe('same-origin');
  expect(await agent.must('snapshot', { tab: opened[0] })).toMatchObject({ url });
  await agent.must('close', { tab: opened[0] });
  await agent.must('close', { tab: page.tab });
});

test.each([
  ['a sized pop-up', (url) => button(`window.open('${url}', 'pay', 'width=400')`)],
  ['a blank window', (url) => button(`window.open().location = '${url}'`)],
  ["a search's new tab", (url) => `<form action="${url}" target=_blank>${button('form.submit()')}</form>`],
])('%s, which no hold could reach in time, does not open', async (_how, opener) => {
  const { message } = await agent.call('activate', { ref: refIn(await open(opener(site.page(SELF_POSTING))), 'Go') });
  expect([message, posts()]).toEqual([expect.stringContaining('held back'), []]);
  expect((await agent.must('tabs')).tabs).toHaveLength(1);
});

test('so is a form that a choice or another key submits', async () => {
  const page = await open(
    form('<select aria-label=Size onchange="f.submit()"><option>S<option>L</select>', `onkeyup="f.submit()"`),
  );
  expect((await agent.call('fill', { fields: [{ ref: refIn(page, 'Size'), value: 'L' }] })).error).toBe(
    'approval_pending',
  );
  expect((await agent.call('press', { ref: refIn(page, 'Amount'), key: 'ArrowDown' })).error).toBe('approval_pending');
  expect(posts()).toEqual([]);
});

test('a choice whose form was held back submits it once the owner allows that', async () => {
  const page = await open(form('<select aria-label=Size onchange="f.submit()"><option>S<option>L</select>'));
  const choose = () => agent.call('fill', { fields: [{ ref: refIn(page, 'Size'), value: 'L' }] });
  expect((await choose()).error).toBe('approval_pending');
  await Promise.all([choose(), owner.answer('Allow once')]);
  await expect.poll(posts).toEqual(['/order']);
});

test('the same call then asks, and "Allow once" lets the form go, past its "Are you sure?" too', async () => {
  const ref = refIn(await open(form(button("confirm('Sure?') && f.submit()"))), 'Go');
  await agent.must('activate', { ref });
  expect([(await agent.call('dialog', { accept: true })).error, posts()]).toEqual(['approval_pending', []]);
  const again = agent.must('activate', { ref });
  expect(await owner.answer('Allow once')).toMatch(/Amount[\s\S]*\/order/);
  await again;
  expect((await agent.must('dialog', { accept: true })).text).toContain('Ordered');
  expect(posts()).toEqual(['/order']);
});

test("a form that the script submits later is held back too, and the next call says so; the owner's own is not", async () => {
  const page = await open(form(button('window.later = () => f.submit()')));
  await agent.must('activate', { ref: refIn(page, 'Go') });
  const tab = await browser.find(({ url }) => url === page.url, 'the form');
  await tab.eval('() => later()');
  expect((await agent.must('snapshot')).note).toContain('held back');
  expect(posts()).toEqual([]);
  await new Controls(tab).click('Order');
  await expect.poll(posts).toEqual(['/order']);
});

test('typing, plain buttons and a search stay free, until the grant is revoked in the popup', async () => {
  const page = await open(`${form(button("record('went')"))}<form action=/order><input name=q aria-label=Find></form>`);
  await agent.must('fill', { fields: [{ ref: refIn(page, 'Find'), value: 'tea' }] });
  await agent.must('activate', { ref: refIn(page, 'Go') });
  await expect.poll(() => site.records).toEqual(['went']);
  expect((await agent.must('press', { ref: refIn(page, 'Find'), key: 'Enter' })).url).toContain('/order?q=tea');
  await owner.onSite(site.origin, (ui) =>
    ui.click('Revoke assistant').then(() => ui.shows('Changes wait for your answer')),
  );
});
