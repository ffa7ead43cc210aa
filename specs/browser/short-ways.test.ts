// One call in place of two, with the same checks on each step.
import { beforeAll, describe, expect, test } from 'vitest';
import { inTab, refIn, servePages, until } from '../support/index.ts';
import { Sender } from '../support/sender.ts';
import { audit } from '../ui/screens.ts';

const form = (inside, attributes = '') => `<form method=post action=/order ${attributes}>${inside}</form>`;
const field = (attributes = '') => `<input name=name aria-label=Name ${attributes}>`;
const ORDER = '<button>Order</button>';
const rows = (count) => Array.from({ length: count }, (_, n) => `<li>Crate ${n}. <button>Open ${n}</button>`).join('');

let sender, agent, approvals, site, page;
beforeAll(async () => {
  sender = await Sender.start();
  ({ agent, approvals } = sender);
  site = await servePages({ '/order': '<h1>Thanks</h1>' });
  await sender.setup.owner.allow(site.origin, 'Act');
});

const orders = () => site.requests.filter(({ method }) => method === 'POST').map(({ body }) => body);
const entries = (values) => Object.entries(values).map(([name, value]) => ({ ref: refIn(page, name), value }));
const order = (values = { Name: 'Ada' }) =>
  agent.call('fill', { fields: entries(values), activate: refIn(page, 'Order') });

async function open(html) {
  site.requests.length = 0;
  page = await sender.openAlone(site.page(html));
}

describe('`find` on a load', () => {
  test('gives the one row of a long list, and so does a reload', async () => {
    const found = await agent.must('open', { url: site.page(`<ul>${rows(1000)}</ul>`), find: 'Open 999' });
    const again = await agent.must('navigate', { go: 'reload', find: 'Open 998' });
    expect([found.text.match(/Open \d+/g), again.text.match(/Open \d+/g)]).toEqual([['Open 999'], ['Open 998']]);
    expect((await agent.must('navigate', { url: found.url, find: 'Barrel' })).text).toContain('(no match)');
  });

  test('leaves no later change silent: a panel that a class shows, and a frame that loads slowly', async () => {
    const slow = await servePages({ '/late.js': (_, response) => void setTimeout(() => response.end(), 300) });
    const inner = site.page(`<script src="${slow.origin}/late.js"></script>Two kilos`);
    const html = `<style>body:not(.shown) aside { display: none }</style><aside>Stock ${'<i></i>'.repeat(150)}</aside>
      <p>Left alone</p><button onclick="document.body.className = 'shown'; frames[0].location = '${inner}'">Show</button><iframe></iframe>`;
    const found = await agent.must('open', { url: site.page(html), find: 'Show' });
    const { text } = await agent.must('activate', { ref: refIn(found, 'Show') });
    expect(text).toMatch(/Stock[\s\S]*Two kilos/);
    expect(text).not.toContain('Left alone');
  });
});

describe('`fill` with a click or a key', () => {
  test('submits, also by a button that the fill enables', async () => {
    await open(form(`${field('oninput="go.disabled = false"')}<button id=go disabled>Order</button>`));
    expect(await order()).toMatchObject({ filled: 1, navigated: true, text: expect.stringContaining('Thanks') });
    expect(orders()).toEqual(['name=Ada']);
  });

  test('presses the key in the last field, and lists the changes of both steps', async () => {
    const say = "event.key === 'Enter' && (log.append(this.value), (this.value = ''))";
    await open(
      `${field('oninput="hint.hidden = false"')}<p id=hint hidden>Good name</p><input aria-label=Say onkeydown="${say}"><p id=log></p>`,
    );
    const { text } = await agent.must('fill', { fields: entries({ Name: 'Ada', Say: 'Hello' }), key: 'Enter' });
    expect(text).toMatch(/"Good name"[\s\S]*"Hello"/);
  });

  const clear = "this.value = ''";
  test.each([
    ['refuses it', 'maxlength=2'],
    ['clears it at once', `oninput="${clear}"`],
    ['clears it as it is left', `onblur="${clear}"`],
    ['clears it 900 ms later', `oninput="setTimeout(() => ${clear}, 900)"`],
    ['clears it by one timer after another', `oninput="setTimeout(() => setTimeout(() => ${clear}, 200), 200)"`],
    ['clears it by a timer given as text', `oninput="setTimeout('document.forms[0].reset()', 300)"`],
    ['clears it when its server has answered', `oninput="fetch('/order').then(() => ${clear})"`],
  ])('makes no click if the page %s', async (_how, attributes) => {
    await open(form(field(attributes) + ORDER));
    expect(await order()).toMatchObject({
      error: 'fill_rejected',
      message: expect.stringContaining('click was not made'),
    });
    expect(orders()).toEqual([]);
  });

  test('makes no click if a poll clears it', async () => {
    await open(`${form(field() + ORDER)}<script>setInterval(() => document.forms[0].reset(), 200)</script>`);
    expect([(await order()).error, orders()]).toEqual(['fill_rejected', []]);
  });

  test.each([
    ['the pointer arrives', `${field()}<button onpointermove="form.reset()">Order</button>`],
    ['the press leaves a field that suggests', field(`role=combobox onblur="${clear}"`) + ORDER],
  ])('holds the click back, and names the field, if the value goes as %s', async (_when, html) => {
    await open(form(html));
    const { error, text } = await order();
    expect([error, text, orders()]).toEqual([
      'fill_rejected',
      expect.stringContaining(`${refIn(page, 'Name')} holds ""`),
      [],
    ]);
  });

  test('presses no key if the page puts the value back as it is committed', async () => {
    await open(form(field(`value=old onchange="this.value = 'old'"`)));
    expect([(await agent.call('fill', { fields: entries({ Name: 'Ada' }), key: 'Enter' })).error, orders()]).toEqual([
      'fill_rejected',
      [],
    ]);
  });

  test('makes no click once a field has raised a dialog', async () => {
    await open(form(field('onchange="alert(1)"') + ORDER));
    expect((await order()).error).toBe('dialog_open');
    await agent.must('dialog', { accept: true });
    expect(orders()).toEqual([]);
  });

  test('fills nothing if the control has gone, or if both are given', async () => {
    await open(form(field() + ORDER));
    const both = await agent.call('fill', {
      fields: entries({ Name: 'Ada' }),
      activate: refIn(page, 'Order'),
      key: 'Enter',
    });
    await inTab(sender.setup, page.url, "document.querySelector('button').remove()");
    expect([both.error, (await order()).error]).toEqual([
      'invalid_request',
      expect.stringMatching(/stale_ref|element_changed/),
    ]);
    expect((await agent.must('snapshot')).text).not.toContain('Ada');
  });
});

test('an item and the control that it wraps are one line, and a disabled control says only that', async () => {
  await open(`<style>.deaf { pointer-events: none }</style><ul role=menu>
    <li role=menuitem aria-current=page><a href=#in>Inbox</a><li role=menuitem><button class=deaf disabled>Reply</button>
    <li role=menuitem><a class=deaf href=#out>Leave</a><li role=menuitem>Saved <button>Drop</button></ul>`);
  expect(page.text.match(/(?<=^ +e\w+ ).*/gm)).toEqual([
    'link "Inbox" [current]',
    'button "Reply" [disabled]',
    'menuitem "Leave"',
    'link "Leave" [unreachable: ignores the pointer]',
    'menuitem "Saved Drop"',
    'button "Drop"',
  ]);
});

test('a seal abridges what the agent did not write, and the owner and the server get all', async () => {
  const [before, after] = [
    'Weed it. '.repeat(1500),
    `${'Rake it. '.repeat(700)}Oil the gate. ${'Rake it. '.repeat(700)}`,
  ];
  await open(form(`<textarea name=text aria-label=Text>${before}Mow.${after}</textarea>${ORDER}`));
  await agent.must('fill', { fields: [{ ref: refIn(page, 'Text'), replace: 'Mow.', value: 'Water on Monday.' }] });
  const args = { ref: refIn(page, 'Order'), expect: 'Thanks' };
  const [whole, short] = [await agent.must('seal', args), await agent.must('seal', { ...args, abridge: true })];
  expect([short.abridged, short.digest, short.text.length < 1500]).toEqual([true, whole.digest, true]);
  expect(short.payload.fields[0].value).toMatch(/characters …\].*Water on Monday\..*\[… \d+ characters/);
  const sealed = await sender.submit({ ...args, abridge: true });
  await until(() => approvals.page.eval("() => document.body.textContent.includes('Oil the gate')"), 'all of the text');
  await sender.approve(sealed);
  expect(new URLSearchParams(orders()[0]).get('text')).toBe(`${before}Water on Monday.${after}`);
});

describe('under "Ask"', () => {
  beforeAll(() => sender.setup.owner.setMode(site.origin, 'Ask'));

  async function answer(label, shown) {
    await approvals.shows(shown);
    const text = await approvals.waitingText();
    await approvals.answer(label);
    return text;
  }

  test('one card shows the new values, the other fields and the click', async () => {
    const sizes =
      '<input type=radio name=size value=S aria-label=Small checked><input type=radio name=size value=L aria-label=Large>';
    await open(
      form(
        `${field('value=Bob oninput="go.disabled = false"')}${sizes}<input name=town aria-label=Town value=Ely><button id=go disabled>Order</button>`,
      ),
    );
    const ordering = order({ Name: 'Ada', Large: true });
    await approvals.shows('then click');
    await audit(approvals, 'approvals-fill-then');
    const card = await answer('Allow once', 'then click');
    expect(card).toMatch(
      /fill 2 fields, then click the button "Order"[\s\S]*Name\s+Ada[\s\S]*Town \(unchanged\)\s+Ely/,
    );
    expect(card).not.toMatch(/Bob|Small|1 hour/);
    expect([(await ordering).error, orders()]).toEqual([undefined, ['name=Ada&size=L&town=Ely']]);
  });

  test('the card of a key names the button that it works, and "Deny" fills nothing', async () => {
    await open(form(field() + ORDER));
    const [{ error }, card] = await Promise.all([
      agent.call('fill', { fields: entries({ Name: 'Ada' }), key: 'Enter' }),
      answer('Deny', 'then press'),
    ]);
    expect(card).toMatch(/Enter presses\s+the button "Order"/);
    expect([error, (await agent.must('snapshot')).text.includes('Ada')]).toEqual(['denied', false]);
  });

  test.each([
    ['a total', "total.textContent = 'Total: $90.00'", '$90.00'],
    ['another field', "town.value = 'Hull'", 'Hull'],
    ["the form's target", "form.action = '/other'", undefined],
  ])('the answer does not cover a click after the fill has changed %s', async (_what, script, shown) => {
    await open(
      form(
        `${field(`oninput="${script}"`)}<input id=town aria-label=Town value=Ely><p id=total>Total: $9.00</p>${ORDER}`,
      ),
    );
    const ordering = order();
    await answer('Allow once', 'then click');
    if (shown) await answer('Deny', shown);
    expect(await ordering).toMatchObject({ error: shown ? 'denied' : 'element_changed', filled: 1 });
    expect(orders()).toEqual([]);
  });

  test('under "Guard" only the click asks, and not for a value that went while the owner thought', async () => {
    await sender.setup.owner.setMode(site.origin, 'Guard');
    await open(form(field() + ORDER));
    const ordering = order();
    await approvals.shows('Ada');
    await inTab(sender.setup, page.url, 'document.forms[0].reset()');
    await answer('Allow once', 'Ada');
    expect([(await ordering).error, orders()]).toEqual(['fill_rejected', []]);
    expect((await Promise.all([order({ Name: 'Cy' }), answer('Allow once', 'Cy')]))[0].error).toBeUndefined();
    expect(orders()).toEqual(['name=Cy']);
  });
});
