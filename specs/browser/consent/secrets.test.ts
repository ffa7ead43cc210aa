// Secrets by their words, their shape and their echoes, and wherever a tab takes them.
import { beforeAll, describe, expect, test } from 'vitest';
import { plantSecrets } from '../../sites/planted-secrets.ts';
import { CARD_LABELS, CODE_LABELS, PLAIN_LABELS } from '../../sites/secret-labels.ts';
import { refIn, refOn, servePages, startPaired, stopWorker } from '../../support/index.ts';
import { expectNoSecretShown, redPixels } from '../../support/planted.ts';
import { bodyOf, times } from '../../support/seeing.ts';

const PASSWORD = 'made up&plum-9';
const SIGN_IN = (attributes = '', value = PASSWORD) =>
  `<form action=/in ${attributes}><input type=password name=p aria-label=Word value="${value}"><button>Enter</button></form>`;

let browser, owner, agent, postern, site;

beforeAll(async () => {
  ({ browser, owner, agent, postern } = await startPaired());
  const echo = ({ path }) =>
    `<p style="color:red">Wrong: ${new URL(path, 'http://x').searchParams.get('p').replace('&', '&amp;')}`;
  site = await servePages({ '/in': echo });
  await owner.allow(site.origin, 'Act');
});

async function looking(html, work = (page) => page) {
  const page = await agent.must('open', { url: site.page(html) });
  return Promise.resolve(work(page)).finally(() => agent.must('close'));
}

const fieldsUnder = (labels) =>
  labels.map((label, index) => `<p><label>${label} <input value=7${10000 + index}></label>`).join('');
const linesOf = (page) =>
  bodyOf(page)
    .split('\n')
    .filter((line) => / (textbox|spinbutton)/.test(line));

// The last has a box for each character of a password, its space included.
test.each([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 232])('generated page %i shows no secret in any output', (seed) =>
  expectNoSecretShown(agent, site, seed),
);

test('a generated page does draw its secrets in red', async () => {
  const page = await browser.open(site.page(plantSecrets(0).html));
  const { data } = await page.send('Page.captureScreenshot');
  expect(redPixels(Buffer.from(data, 'base64'))).toBeGreaterThan(1000);
  await page.close();
});

describe('a field', () => {
  test('under the label of a secret is neither shown nor filled', () =>
    looking(fieldsUnder([...CODE_LABELS, ...CARD_LABELS]), async (page) => {
      expect(linesOf(page).filter((line) => !line.includes('[secret, filled]'))).toEqual([]);
      const fields = [{ ref: refIn(page, 'Bestätigungscode'), value: '123456' }];
      expect((await agent.call('fill', { fields })).error).toBe('secret_field');
    }));

  test('under the label of any other code is shown and filled', () =>
    looking(`<h1>Verify your order</h1>${fieldsUnder(PLAIN_LABELS)}`, async (page) => {
      expect(linesOf(page).filter((line) => !/value="7\d{5}"/.test(line))).toEqual([]);
      const fields = PLAIN_LABELS.slice(0, 40).map((label) => ({ ref: refIn(page, label), value: '481516' }));
      expect(await agent.must('fill', { fields })).toMatchObject({ filled: 40 });
    }));

  const boxes = (attributes, count = 6) =>
    times(count, (index) => `<input style="width:30px" ${attributes} aria-label="Digit ${index}">`);
  test.each([
    ['"Code" in a sign-in step', true, '<h1>Two-step verification</h1><label>Code <input></label>'],
    ['"Code" for six digits', true, '<label>Code <input inputmode=numeric maxlength=6></label>'],
    ['empty boxes beside other fields', true, `<form>${boxes('maxlength=1')}<p>Or <input type=checkbox></form>`],
    ['a card number under "Bank card"', true, '<label>Bank card <input value=4111111111111111></label>'],
    ['an editor for a card number', true, '<div contenteditable aria-label="Card number">4111 1111 1111 1111</div>'],
    [
      'any short number in a sign-in step',
      true,
      '<h1>Two-factor</h1><label>From your key <input inputmode=numeric maxlength=6></label>',
    ],
    ['"Authenticator"', true, '<label>Authenticator <input></label>'],
    ['"Code" beside a card number', true, '<label>Card number <input></label><label>Code <input maxlength=3></label>'],
    ['a dialling code', false, '<h1>Verify your address</h1><label>Code <input value=+44></label>'],
    [
      'a product code of six digits',
      false,
      '<h1>New product</h1><label>Code <input inputmode=numeric maxlength=6></label>',
    ],
    [
      'a loyalty card or a tariff',
      false,
      '<label>Loyalty card number <input></label><label>6-digit HS code <input></label>',
    ],
    ['"PIN code" alone', true, '<form><label>PIN code <input></label></form>'],
    ['"PIN code" in an address', false, '<form><label>PIN code <input></label><label>City <input></label></form>'],
    ['"Code" in a list of products', false, '<h1>New product</h1><label>Code <input></label>'],
    ['a postal code in boxes', false, `<fieldset><legend>Postal code</legend>${boxes('maxlength=1', 5)}</fieldset>`],
    ['a date in boxes', false, `<p>Born</p><div>${boxes('maxlength=2', 2)}${boxes('maxlength=4', 1)}</div>`],
    ['quantities', false, times(5, () => '<p>Tea <input style="width:30px" value=1 aria-label=Quantity></p>')],
    [
      'a grid of letters',
      false,
      `<table>${times(5, () => `<tr>${times(5, () => '<td><input maxlength=1>')}`)}</table>`,
    ],
  ])('that is %s is secret: %s', async (_what, isSecret, html) => {
    const lines = linesOf(await looking(html));
    expect(new Set(lines.map((line) => line.includes('[secret')))).toEqual(new Set([isSecret]));
  });
});

describe('a password that a form puts in an address', () => {
  async function expectUnseen(tab, by = agent) {
    await expect.poll(async () => (await by.call('tabs')).text).toContain('/in?p=');
    const picture = await by.must('screenshot', { tab });
    for (const { text } of [await by.must('tabs'), await by.must('snapshot', { tab }), picture])
      expect(text).not.toContain('plum');
    expect(bodyOf(await by.must('snapshot', { tab, find: 'plum' }))).toBe('(no match)');
    expect(redPixels(picture.image)).toBe(0);
    await by.must('close', { tab });
  }

  test('stays out of a new tab', async () => {
    const page = await agent.must('open', { url: site.page(SIGN_IN('target=_blank')) });
    const { opened } = await agent.must('activate', { ref: refIn(page, 'Enter') });
    await agent.must('close', { tab: page.tab });
    await expectUnseen(opened[0]);
  });

  test('stays out after the worker restarts', async () => {
    const page = await agent.must('open', { url: site.page(SIGN_IN()) });
    await agent.must('activate', { ref: refIn(page, 'Enter') });
    await stopWorker(browser);
    await owner.inPopup((ui) => ui.shows('Connected'));
    await expectUnseen(page.tab);
  });

  test('stays out when the page met it before the tab was shared, and when the tab is handed on', async () => {
    const bea = await postern.agent('bea');
    const page = await browser.open(site.page(`<title>Errand</title>${SIGN_IN()}`));
    await owner.inPopup((ui) => ui.click('Send page to assistant').then(() => ui.shows('Sent')));
    await page.eval('() => document.forms[0].submit()');
    await owner.inPopup(async (ui) => {
      await ui.click('Share this tab');
      await ui.offers('Take this tab back');
    });
    await expectUnseen((await bea.must('tabs')).tabs[0].tab, bea);
    await page.close();
  });

  test('stays out when the owner signs in on a shared tab that no agent has read', async () => {
    const page = await browser.open(site.page(SIGN_IN('', '')));
    await owner.inPopup((ui) => ui.click('Share this tab').then(() => ui.offers('Take this tab back')));
    const [{ tab }] = (await agent.must('tabs')).tabs;
    await page.eval('(value) => { document.forms[0].p.value = value; document.forms[0].submit(); }', PASSWORD);
    await expectUnseen(tab);
    await page.close();
  });
});

test("a link's token is masked, so its address cannot be opened, and the link itself still works", () =>
  looking('<a href="/in?p=1&_id=5f1e2d3c4b5a69788796&_token=Zk3x9QpL0aB7cD2e">Out</a>', async (page) => {
    const [, address] = /\((.*)\)/.exec(bodyOf(await agent.must('read')));
    expect(address).toBe('/in?p=1&_id=5f1e2d3c4b5a69788796&_token=[secret]');
    expect((await agent.call('navigate', { url: site.origin + address })).message).toContain('kept from agents');
    expect((await agent.must('activate', { ref: refOn(page, /Out/) })).url).toBe(site.origin + address);
    expect(site.requests.at(-1).path).toContain('_token=Zk3x9QpL0aB7cD2e');
  }));

test("a seal does not show the token in its form's target", () =>
  looking('<form method=post action="/in?p=1&_token=Zk3x9QpL0aB7cD2e"><button>Pay</button></form>', async (page) => {
    const { payload } = await agent.must('seal', { ref: refIn(page, 'Pay'), expect: 'Paid' });
    expect(payload.target).toBe(`${site.origin}/in?p=1&_token=[secret]`);
  }));
