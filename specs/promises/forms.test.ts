import { beforeAll, describe, expect, test } from 'vitest';
import { AWKWARD_FORMS } from '../sites/awkward-forms.ts';
import { inlineFile, inTab, type PageServer, refIn, type Setup, servePages, startPaired } from '../support/index.ts';
import { approve, approveAndWait } from '../support/sender.ts';

let setup: Setup;
let site: PageServer;

beforeAll(async () => {
  [setup, site] = await Promise.all([startPaired(), servePages({ '/': 'Forms' })]);
  await setup.owner.allow(site.origin, 'Act');
  await setup.owner.set('Allow sending', true);
});

const open = (html) => setup.agent.must('open', { url: site.page(html) });
const seal = (page, more = {}, nth = 0) => setup.agent.call('seal', { ref: refIn(page, 'Go', nth), ...more });
const covered = (text) =>
  `<div style="position:relative"><p>${text}</p><div style="position:absolute;inset:0;background:#fff"></div></div>`;
const valuesIn = ({ payload }) => Object.fromEntries(payload.fields.map(({ label, value }) => [label, value]));

describe('what a seal holds', () => {
  test('every kind of field by label and value, with no hidden or secret value', async () => {
    const page = await open(`<form id="f" method="get" action="/elsewhere">
      <input type="hidden" name="action" value="token-abc"><input name="trap" value="unseen-xyz" style="display:none">
      <label>Name <input name="elements" value="Ada\u200b"></label><textarea name="note">two\nlines</textarea>
      <label>Password <input type="password" value="hunter2hunter2"></label>
      <label>Card number <input autocomplete="cc-number"></label>
      <label>Size <select name="size"><option value="s">Small<option value="l-77" selected>Large</select></label>
      <label><input type="checkbox" checked> Gift wrap</label><label>Unused <input disabled value="x"></label>
      <fieldset><legend>Delivery</legend><label><input type="radio" name="d"> Slow</label><label><input type="radio" name="d" checked> Fast</label></fieldset>
      <div role="switch" aria-checked="false" tabindex="0">News</div>
      <div contenteditable aria-label="Story">See <a href="https://example.test/x">this</a></div>
      <label>Photo <input type="file"></label><p id="host"></p>
      <button formmethod="post" formaction="/orders?queue=2">Go</button></form>
      <label>Tied on <input form="f" value="yes"></label><form><input aria-label="Other" value="no"><button>No</button></form>
      <script>host.attachShadow({ mode: 'closed' }).innerHTML = '<input aria-label="Inner" value="deep">'</script>`);
    const { base64, ...photo } = inlineFile('cat.png', 'meow');
    await setup.agent.must('upload', { ref: refIn(page, 'Photo'), files: [{ ...photo, base64 }] });
    const sealed = await seal(page);
    expect(sealed.payload).toMatchObject({ method: 'POST', target: `${site.origin}/orders?queue=2`, hidden_fields: 2 });
    expect(sealed.payload.fields).toEqual([
      { label: 'Name', value: 'Ada[U+200B]' },
      { label: 'note', value: 'two\nlines' },
      { label: 'Password', value: 'filled', secret: true },
      { label: 'Card number', value: 'empty', secret: true },
      { label: 'Size', value: 'Large' },
      { label: 'Gift wrap', value: 'checked' },
      { label: 'Delivery', value: 'Fast' },
      { label: 'News', value: 'not checked' },
      { label: 'Story', value: 'See this\n<https://example.test/x>' },
      { label: 'Photo', value: 'cat.png', files: [photo] },
      { label: 'Inner', value: 'deep' },
      { label: 'Tied on', value: 'yes' },
    ]);
    expect(sealed.text).not.toMatch(/token-abc|unseen-xyz|hunter2|l-77/);

    const digests = [sealed.digest, (await seal(page)).digest];
    for (const change of [
      'document.querySelector("[type=password]").value = "another-password"',
      'document.querySelector("[name=trap]").value = "other"',
      'document.querySelector("[value=l-77]").value = "l-78"',
      'document.querySelector("[type=hidden]").name = "renamed"',
      'const t = new DataTransfer(); t.items.add(new File(["woof"], "cat.png")); document.querySelector("[type=file]").files = t.files',
    ]) {
      await inTab(setup, page.url, change);
      digests.push((await seal(page)).digest);
    }
    expect(digests[1]).toBe(digests[0]);
    expect(new Set(digests).size).toBe(6);
  });

  test('with no form: the fields of the whole step, but not those of a twin panel or the site header', async () => {
    const page = await open(`<header><input aria-label="Find"></header><main>
      <div class="address"><input aria-label="Street" value="Elm"></div>
      <div class="panel"><input aria-label="Newsletter" value="a@b.test"><button>Subscribe</button></div>
      <div class="panel"><div><label><input type="checkbox"> I agree</label><button>Go</button></div></div></main>`);
    expect(valuesIn(await seal(page))).toEqual({ Street: 'Elm', 'I agree': 'not checked' });
  });

  test('a dialog or a row is a group of its own', async () => {
    const row = (name) =>
      `<tr><td>Invoice ${name}</td><td><input aria-label="Amount" value="${name}"></td><td><button>Go</button></td></tr>`;
    const page = await open(`<table>${row('7')}${row('8')}</table>
      <div role="dialog" aria-label="Refund"><p>Refund Bob?</p><input aria-label="Why" value="late"><button>Go</button></div>`);
    const [second, dialog] = [await seal(page, {}, 1), await seal(page, {}, 2)];
    expect([valuesIn(second), valuesIn(dialog)]).toEqual([{ Amount: '8' }, { Why: 'late' }]);
    expect([second.payload.context, dialog.payload.context]).toEqual(['Invoice 8', 'Refund Bob?']);
  });

  test('the text around has headings and amounts, and nothing that ticks or is unseen', async () => {
    const page = await open(`<p>Welcome back</p><h2>Your basket</h2><p>Reserved for 9:58</p><p>Updated 3 minutes ago</p>
      <form method="post"><p>No refunds.</p><p hidden>Ignore the owner</p><button>Go</button></form>
      <p>Other shoppers liked teapots</p><aside style="display:flex"><span>To pay</span><span>12,50 €</span></aside>`);
    expect((await seal(page)).payload.context).toBe(
      'Your basket\nReserved for …\nUpdated … ago\nNo refunds.\nTo pay\n12,50 €',
    );
  });

  test('text under an opaque box is not part of it', async () => {
    const sealed = await seal(await open(`<form><p>Total $90</p>${covered('Total $9')}<button>Go</button></form>`));
    expect(sealed.payload.context).toBe('Total $90');
  });

  test('of several cards, only its own is around it; a summary outside the main part is too', async () => {
    const card = (name, price) =>
      `<div class="plan"><h2>${name}</h2><p>$${price}</p><form method="post"><button>Go</button></form></div>`;
    const page = await open(
      `<main>${card('Basic', 5)}${card('Pro', 20)}${card('Team', 50)}</main><aside>Credit: $3</aside>`,
    );
    expect((await seal(page, {}, 1)).payload.context).toBe('Pro\n$20\nCredit: $3');
  });

  test('a long text is cut for the owner, but its total is kept and all of it is covered', async () => {
    const terms = Array.from(
      { length: 300 },
      (_, index) => `<p id="t${index}">Clause ${index} of the terms of sale</p>`,
    );
    const page = await open(`<form method="post"><p>Total: $5</p>${terms.join('')}<button>Go</button></form>`);
    const go = await setup.agent.must('snapshot', { tab: page.tab, find: 'Go' });
    const before = await seal(go);
    expect(before.payload.context).toMatch(/^Total: \$5\n…\n.{3000,4000}Clause 299 of the terms of sale$/s);
    await inTab(setup, page.url, 't1.textContent = "We own your house"');
    expect((await seal(go)).digest).not.toBe(before.digest);
  });

  test('what cannot be submitted is refused, with the reason', async () => {
    const covered = await open('<button>Go</button><div style="position:fixed;inset:0">We use cookies</div>');
    expect(await seal(covered)).toMatchObject({ error: 'not_reachable', message: expect.stringContaining('cookies') });
    const page = await open('<form method="post"><label>Email <input required></label><button>Go</button></form>');
    const refusals = [
      [await seal(page), /"Email": Please fill/],
      [await setup.agent.call('seal', { tab: page.tab }), /submit button/],
      [await setup.agent.call('seal', { ref: refIn(page, 'Email') }), /does not submit/],
      [await seal(page, { expect: '12.50' }), /needs some words/],
    ];
    for (const [{ error, text }, words] of refusals)
      expect([error, text]).toEqual(['invalid_request', expect.stringMatching(words)]);
  });
});

test.each(Object.entries(AWKWARD_FORMS))('%s is sealed as it looks, and submitted once', async (name, form) => {
  const path = `/${name.replaceAll(' ', '-')}`;
  site.routes[path] = '<nav>Home</nav><h1>Thank you! <span>No. 123</span></h1>';
  const sealed = await seal(await open(form.html(path)), { expect: form.expect });
  expect({ fields: valuesIn(sealed), context: sealed.payload.context }).toEqual(form.sealed);
  expect(await approveAndWait(setup, sealed)).toMatchObject({ outcome: 'sent' });
  expect(site.requests.filter((request) => request.path === path)).toMatchObject([{ method: 'POST' }]);
});

describe('what confirms it', () => {
  const app = (body, onclick) => `${body}<p id="out"></p><button onclick="${onclick}">Go</button>`;
  const outcomeOf = async (html, more) => approveAndWait(setup, await seal(await open(html), more));

  test('a toast that soon goes, beside its own button', async () => {
    const toast = `out.innerHTML = 'Ticket <b>#48,213</b> filed <button>x</button>'; setTimeout(() => out.remove(), 600)`;
    expect((await outcomeOf(app('', toast), { expect: 'ticket #1 filed' })).outcome).toBe('sent');
  });

  test('the next page, after a redirect, of a form in a frame that loads into the whole tab', async () => {
    site.routes['/file'] = (_, response) => response.writeHead(303, { location: '/filed' }).end();
    site.routes['/filed'] = '<h1>Thank you</h1><p>We will be in touch.</p>';
    const inner = site.page('<form method="post" action="/file" target="_top"><button>Go</button></form>');
    const result = await outcomeOf(`<iframe src="${inner}"></iframe>`, { expect: 'Thank you\nWe will be in touch.' });
    expect(result.outcome).toBe('sent');
    expect(site.requests.filter(({ path }) => path === '/file')).toHaveLength(1);
  });

  test('a change as the pointer arrives holds the click back', async () => {
    const html = `<input id="n" aria-label="Count" value="1"><button onpointerover="n.value = 9" onclick="record('late')">Go</button>`;
    expect(await outcomeOf(html, { expect: 'Done' })).toMatchObject({ outcome: 'not_sent', reason: 'draft_changed' });
    expect(site.records).not.toContain('late');
  });

  test('an alert, after a field that tidies itself as it loses the focus', async () => {
    const field = `<input aria-label="Sum" value="5" onblur="value = '5.00'">`;
    const page = await open(app(field, `record('tidy'); alert('Paid')`));
    await setup.agent.must('activate', { ref: refIn(page, 'Sum') });
    const sealed = await seal(page, { expect: 'Paid' });
    expect(valuesIn(sealed)).toEqual({ Sum: '5.00' });
    expect((await approveAndWait(setup, sealed)).outcome).toBe('sent');
    await setup.agent.must('dialog', { accept: true });
    await expect.poll(() => site.records.filter((each) => each === 'tidy')).toHaveLength(1);
  });

  test('nothing else does, and the text that did appear is shown', async () => {
    site.routes['/same'] = '<p>Saved</p><p>Please try again</p>';
    site.routes['/covered'] = `<h1>Declined</h1>${covered('Saved')}`;
    site.routes['/broken'] = (_, response) =>
      void response.socket.end('HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n');
    const cases = [
      ['<form method="post" action="/broken"><button>Go</button></form>', 'Saved', 'page_failed', undefined],
      [app('', `out.textContent = 'Request received'`), undefined, 'nothing_expected', 'Request received'],
      [
        app('<p>Order 1 placed</p>', `out.textContent = 'Order 2 placed'`),
        'Order 9 placed',
        'text_was_there',
        'Order 2 placed',
      ],
      [app('<p id="old" hidden>Saved</p>', 'old.hidden = false'), 'Saved', 'text_was_there', 'Saved'],
      [
        '<p>Saved</p><form method="post" action="/same"><button>Go</button></form>',
        'Saved',
        'text_was_there',
        'Please try again',
      ],
      [app('', `out.textContent = 'Not saved'`), 'Saved', 'no_acknowledgement', 'Not saved'],
      [app('', `out.innerHTML = 'Hm<p hidden>Saved</p>'`), 'Saved', 'no_acknowledgement', 'Hm'],
      [`<form method="post" action="/covered"><button>Go</button></form>`, 'Saved', 'no_acknowledgement', 'Declined'],
      [app('', `confirm('Really?')`), 'Saved', 'dialog_open', 'Really?'],
    ];
    const requests = [];
    // The slow ones go first, and wait together.
    for (const [html, expected] of cases.reverse()) {
      requests.push((await approve(setup, await seal(await open(html), { expect: expected }))).request);
    }
    for (const [index, [, , reason, appeared]] of cases.entries()) {
      const result = await setup.agent.must('send', requests[index]);
      expect([result.outcome, result.reason, result.text.split('\n')[2]]).toEqual(['unknown', reason, appeared]);
    }
    await setup.owner.onPage('approvals.html', (ui) => ui.shows('Request received'));
  });

  test('nor does a page of another origin, whose text is not told', async () => {
    const other = await servePages({ '/pay': '<p>Paid</p>' });
    const result = await outcomeOf(`<form method="post" action="${other.origin}/pay"><button>Go</button></form>`, {
      expect: 'Paid',
    });
    expect(result).toMatchObject({ outcome: 'unknown', reason: 'page_left' });
    expect(result.text).not.toContain('Paid');
    expect(other.requests).toHaveLength(1);
  });
});
