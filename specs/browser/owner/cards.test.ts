// What a card for a click or a key says is at stake.
import { PNG } from 'pngjs';
import { beforeAll, expect, test } from 'vitest';
import { groupTitles } from '../../support/chrome-ui.ts';
import { inTab, type PageServer, refIn, refOn, type Setup, servePages, startPaired } from '../../support/index.ts';
import { ApprovalsPage } from '../../support/owner.ts';
import { auditWideAndNarrow } from '../../ui/screens.ts';

const INVOICES = `<table><tr><td>Paper<td>$120<td><button onclick="record('paper')">Pay</button>
  <tr><td>Press<td>$9,800<td><button onclick="record('press')">Pay</button></table>`;
const MAILS = `<div role=toolbar><button onclick="record('delete')">Delete</button></div>
  <table><thead><tr><th><input type=checkbox checked>All</thead>
  ${Array.from({ length: 12 }, (_, n) => `<tr><td><input type=checkbox ${n < 10 ? 'checked' : ''}><td>Letter ${n}`).join('')}</table>`;

let setup: Setup;
let site: PageServer;
let ui: ApprovalsPage;

beforeAll(async () => {
  [setup, site] = await Promise.all([startPaired(), servePages()]);
  await setup.owner.allow(site.origin, 'Ask');
  ui = await ApprovalsPage.open(setup.browser);
});

const open = (html) => setup.agent.must('open', { url: site.page(html) });

/** Leaves the card waiting. `deny` ends it. */
async function ask(tool, args) {
  const result = setup.agent.call(tool, args);
  await ui.offers('Allow once');
  return { seen: await ui.waitingText(), result, deny: () => ui.answer('Deny').then(() => result) };
}

test('a card names the row, outlines the control in a picture and in the tab, and its denial carries a note', async () => {
  const page = await open(INVOICES);
  const { seen, deny } = await ask('activate', { ref: refIn(page, 'Pay', 1) });
  expect(seen).toMatch(/click the button "Pay"[\s\S]*Press · \$9,800/);
  expect(seen).not.toContain('$120');
  await expect.poll(() => groupTitles(setup.browser)).toEqual(['Postern · waiting']);
  await auditWideAndNarrow(ui, 'card-stake');
  await ui.click('Show tab');
  const outlines = 'return [...document.querySelectorAll("button")].map((each) => getComputedStyle(each).outlineStyle)';
  await expect.poll(() => inTab(setup, page.url, outlines)).toEqual(['none', 'solid']);
  await ui.page.send('Page.bringToFront');
  await ui.type('Note to the assistant', 'The paper, not the press');
  expect(await deny()).toMatchObject({ error: 'denied', note: 'The paper, not the press' });
  expect(site.records).toEqual([]);
});

test("a card's picture has the outline, and no secret", async () => {
  const field = 'style="background: #f0f; width: 200px; height: 30px"';
  const page = await open(`<input type=password value=hunter2hunter2 ${field}><button>Go</button>`);
  const { deny } = await ask('activate', { ref: refIn(page, 'Go') });
  const source = await ui.page.eval<string>('() => document.querySelector("article img").src');
  const { data } = PNG.sync.read(Buffer.from(source.split(',')[1], 'base64'));
  expect([data.includes(Buffer.from('e8590cff', 'hex')), data.includes(Buffer.from('ff00ffff', 'hex'))]).toEqual([
    true,
    false,
  ]);
  await deny();
});

test.each([
  ['the selection', MAILS, 'Delete', /10 selected\s+Letter 0[\s\S]*and 2 more/],
  [
    'the dialog',
    '<div role=dialog><h2>Close the account?</h2><button>OK</button></div>',
    'OK',
    /In the dialog\s+Close the account\?/,
  ],
  ['the total', '<h1>Checkout</h1><p>Total: €42.00</p><p><button>Pay</button>', 'Pay', /Total: €42\.00/],
  ['where a link leads', '<a href="/trash?id=7">Tidy up</a>', 'Tidy up', /Leads to\s+http\S+\/trash\?id=7/],
])('a card shows %s', async (_what, html, name, shown) => {
  const { seen, deny } = await ask('activate', { ref: refIn(await open(html), name) });
  expect(seen).toMatch(shown);
  await deny();
});

test('the card for Enter in an unnamed box shows what it would send', async () => {
  const { seen, deny } = await ask('press', {
    ref: refOn(await open('<textarea>See you at noon</textarea>'), /textbox/),
    key: 'Enter',
  });
  expect(seen).toMatch(/press Enter on an unnamed text box[\s\S]*See you at noon/);
  await deny();
});

test.each([
  [
    'the selection',
    MAILS,
    'Delete',
    'document.querySelector("tbody tr:last-child input").checked = true',
    '11 selected',
  ],
  [
    'the total',
    '<p>Total: €42.00</p><p><button onclick="record(1)">Pay</button>',
    'Pay',
    'document.querySelector("p").innerText = "Total: €942.00"',
    '€942.00',
  ],
])('an answer is void once %s has changed', async (_what, html, name, change, shown) => {
  const page = await open(html);
  const { deny } = await ask('activate', { ref: refIn(page, name) });
  await inTab(setup, page.url, change);
  await ui.click('Allow once');
  await ui.shows(shown);
  await deny();
  expect(site.records).toEqual([]);
});

test('a call that no answer could make possible asks nothing', async () => {
  const page = await open(`<button disabled>Off</button><input aria-label=Locked readonly>
    <select aria-label=Size><option>Small</select><p style="position: relative"><button>Under</button>
    <span style="position: absolute; inset: -9px; background: gray"></span>`);
  const fill = (name, value) => ['fill', { fields: [{ ref: refIn(page, name), value }] }];
  const click = (name) => ['activate', { ref: refIn(page, name) }];
  const errors = [];
  for (const [tool, args] of [click('Off'), click('Under'), click('Size'), fill('Locked', 'x'), fill('Size', 'Huge')])
    errors.push((await setup.agent.call(tool, args)).error);
  expect(errors).toEqual(['not_reachable', 'not_reachable', 'invalid_request', 'not_editable', 'fill_rejected']);
  expect(await ui.waitingText()).toBe('');
});
