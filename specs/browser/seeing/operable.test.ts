// Whatever a person can point at has a ref, and an answer says what came of it.
import { beforeAll, describe, expect, test } from 'vitest';
import { refOn } from '../../support/agent.ts';
import { refIn, servePages, startPaired } from '../../support/index.ts';
import { stage } from '../../support/seeing.ts';

let setup, site, agent, show, run;
beforeAll(async () => {
  [setup, site] = await Promise.all([startPaired(), servePages()]);
  await setup.owner.allow(site.origin, 'Act');
  ({ agent } = setup);
  ({ show, run } = stage(setup, site));
});

const icon = (name) => `<svg class="${name}" aria-hidden=true width=16 height=16><circle cx=8 cy=8 r=6 /></svg>`;
const LISTENS = `<script>it.addEventListener('click', () => record('it'))</script>`;
const DELEGATES = `<script>document.addEventListener('click', ({ target }) => record(target.closest('[id]')?.id))</script>`;
const SQUARE = '<div id=it style="width:40px;height:40px;background:teal"></div>';
const contentOf = ({ text }) =>
  text
    .split('\n')
    .slice(2, -1)
    .join('\n')
    .replace(/^( *)e\w+ /gm, '$1@ ');
const row = (hiding) => `<style>${hiding}</style><ul><li>Ash <span class=acts><button id=other>Edit ash</button></span>
  <li>Birch <span class=acts><button id=it>Edit birch</button></span></ul>${DELEGATES}`;

test.each([
  ['a square with only a listener', SQUARE + LISTENS, /clickable \[color=#008080\]/],
  ['one whose handler is a property', `${SQUARE}<script>it.onclick = () => record('it')</script>`, /color=#008080/],
  [
    'a shape in a drawing that listens',
    `<svg onclick="record(event.target.id)"><rect id=it width=30 height=30 fill=blue /><circle cx=150 cy=75 r=40 /><text y=60>7</text></svg>`,
    /rect, color=#0000ff/,
  ],
  [
    'a swatch in a bar that listens',
    `<div onclick="record(event.target.id)">${SQUARE}${SQUARE.replace('id=it', '').replace('teal', 'red')}</div>`,
    /#008080/,
  ],
  [
    'a day in a table that listens',
    '<table onclick="record(event.target.id)"><tr><td id=it>14<td>15<td>16</table>',
    /clickable "14"|cell "14"/,
  ],
  ['an anchor with no href', `<a id=it title=Later>Later</a>${LISTENS}`, /"Later"/],
  [
    'one of two words under one pointer cursor',
    `<div style="cursor:pointer"><span>Reply</span> <span id=it>Forward</span></div>${LISTENS}`,
    /clickable "Forward"/,
  ],
  [
    'a shape',
    `<svg><rect width=30 height=30 /><circle id=it cx=60 cy=20 r=9 fill=red /></svg>${LISTENS}`,
    /\[circle, color=#ff0000\]/,
  ],
  [
    'a listener in a frame',
    `<iframe srcdoc="<p id=it>Pick</p><script>it.addEventListener('click', () => parent.record('it'))</script>"></iframe>`,
    /clickable "Pick"/,
  ],
  [
    'a word whose cursor comes on hover',
    `<style>#it:hover { cursor: pointer }</style><span id=it>Pick</span>${DELEGATES}`,
    /clickable "Pick"/,
  ],
  [
    'an icon in a clickable row',
    `<ul><li style="cursor:pointer"><span>Ash</span><i id=it class=icon-star style="display:inline-block;width:16px;height:16px"></i></ul>${DELEGATES}`,
    /icon=star/,
  ],
  [
    'a menu that shows only an icon',
    `<div id=it role=menu tabindex=0 aria-label=Actions aria-expanded=false style="width:24px">${icon('more')}</div>${DELEGATES}`,
    /menu "Actions"/,
  ],
  ['a button that hover displays', row('.acts { display: none } li:hover .acts { display: inline }'), /Edit birch/],
  [
    'a button that hover fades in',
    row('.acts { opacity: 0; transition: opacity .1s } li:hover .acts { opacity: 1 }'),
    /Edit birch/,
  ],
  ['a button that is hidden without hover', row('li:not(:hover) .acts { visibility: hidden }'), /Edit birch/],
  [
    'a button that hover brings in, by a nested rule',
    row('.acts { position: relative; left: -9999em; li:hover & { position: static } }'),
    /Edit birch/,
  ],
  [
    'a button whose tooltip names it on arrival',
    `<button id=it data-tip="Edit it" onmouseover="this.ariaLabel = this.dataset.tip">${icon('edit')}</button>${LISTENS}`,
    /icon=edit/,
  ],
  [
    'a drop-down under its own value',
    `<div id=it style="position:relative;width:120px"><span><input role=combobox aria-label=Tree style="opacity:0;width:100%"></span><b style="position:absolute;inset:0 -9px">Oak</b></div>${DELEGATES}`,
    /combobox "Tree"/,
  ],
])('%s has a ref that clicks it', async (_name, html, line) => {
  await agent.must('activate', { ref: refOn(await show(html), line) });
  await expect.poll(() => site.records).toEqual(['it']);
});

test('what no hover would show has no ref, and neither has a container that listens for its content', async () => {
  const hidden = await show(row('.acts { display: none } li:hover .acts { opacity: 1 }'));
  expect(hidden.text).not.toContain('Edit');
  expect(contentOf(await show(`<div id=it style="height:95vh"><p>Words</p></div>${LISTENS}`))).toBe('"Words"');
});

test('listeners are found in a page that loaded before the owner shared it', async () => {
  const page = await setup.browser.open(site.page(SQUARE + LISTENS));
  await page.send('Page.bringToFront');
  await setup.owner.inPopup((ui) => ui.click('Share this tab').then(() => ui.offers('Take this tab back')));
  const { tab } = (await agent.must('tabs')).tabs.at(-1);
  expect(contentOf(await agent.must('snapshot', { tab }))).toBe('@ clickable [color=#008080]');
  await page.close();
  await expect.poll(async () => (await agent.must('tabs')).tabs).toHaveLength(1);
  await agent.must('snapshot', { tab: (await agent.must('tabs')).tabs[0].tab });
});

test.each([
  ['keep', 'keep'],
  ['erase', 'erase'],
  ['or', 'all'],
])('the ref that a search gives for %j clicks those words', async (find, id) => {
  await show(
    `<p id=all style="width:max-content"><b id=erase>Erase the draft and all its past</b> or <b id=keep>keep</b> it.</p>${DELEGATES}`,
  );
  await agent.must('activate', { ref: refOn(await agent.must('snapshot', { find }), /text/) });
  await expect.poll(() => site.records).toEqual([id]);
});

test('and so it does in a sentence that listens for its words', async () => {
  await show(
    '<p style="width:max-content" onclick="record(event.target.textContent)"><b>keep</b> or <b>erase</b> this file</p>',
  );
  await agent.must('activate', { ref: refOn(await agent.must('snapshot', { find: 'keep' }), /keep/) });
  await expect.poll(() => site.records).toEqual(['keep']);
});

test('an empty column has a ref, a light label on a dark bar is text, and a list is not covered by its options', async () => {
  const page = await show(`<section aria-label=Done style="height:80px"></section>
    <svg><rect width=90 height=30 fill="#124"/><rect y=40 width=9 height=9 /><g /><g /><text x=9 y=20 fill="#fff">481</text><text x=200 y=20 fill="#fff">Unseen</text></svg>
    <div role=listbox aria-label=State><div role=option>Ohio</div></div>`);
  expect(contentOf(page)).toBe('@ region "Done" [empty]\n"481"\n@ listbox "State"\n  @ option "Ohio"');
});

describe('an answer tells of', () => {
  const TREES = '<ul id=trees><li>Ash<li>Birch<li>Cedar<li>Elm</ul>';
  const go = (script, more = '') => `<button onclick="${script}" ${more}>Go</button>`;
  const ORDER = '(in a new order:)\n"Cedar"\n"Birch"\n"Ash"';

  test.each([
    [
      'a tick',
      `<style>a:not(.a) svg { visibility: hidden }</style><div role=listbox><a href=# onclick="this.className = 'a'; return false">${icon('icon-check')}Go</a></div>`,
      'link "Go" [icon=check]',
    ],
    [
      'a mark in no list',
      `<style>a:not(.a) svg { display: none }</style><a href=# onclick="this.className = 'a'; return false">${icon('x')}Go</a>`,
      '(a mark has appeared in the link "Go")',
    ],
    ['a new colour', go("this.style.color = 'gold'"), '(the button "Go" looks different)'],
    ['a new look', go("this.className = 'is-selected'"), '(the button "Go" now looks selected)'],
    ['rows that were moved', go('trees.prepend(...[...trees.children].slice(0, 3).reverse())') + TREES, ORDER],
    ['rows that were drawn anew', go("trees.innerHTML = '<li>Cedar<li>Birch<li>Ash<li>Elm'") + TREES, ORDER],
    ['a menu that comes late', go("setTimeout(() => this.after('Archive'), 300)", 'aria-haspopup=menu'), '"Archive"'],
    [
      'a button that became a field',
      go(
        '',
        `onfocus="const field = Object.assign(document.createElement('textarea'), { ariaLabel: 'Text' }); this.onfocus = null; this.after(field); field.focus(); this.remove()"`,
      ),
      'textbox "Text"',
    ],
    ['the print dialog', go('print()'), 'print dialog, which Postern did not open. To print, call `handoff`'],
    ["a frame's print dialog", `${go('frames[0].print()')}<iframe srcdoc=Receipt></iframe>`, 'print dialog'],
    [
      'a permission prompt',
      go('navigator.geolocation.getCurrentPosition(() => {})'),
      "permission to know the owner's location",
    ],
    [
      'HTTP authentication',
      '<a href=/staff>Go</a>',
      "HTTP authentication, in a dialog of Chrome's own. Call `handoff`",
    ],
  ])('%s', async (_name, html, words) => {
    site.routes['/staff'] = (_request, response) =>
      void response.writeHead(401, { 'www-authenticate': 'Basic realm="Staff"' }).end();
    expect((await agent.must('activate', { ref: refIn(await show(html), 'Go') })).text).toContain(words);
  });

  test('nothing when rows are drawn anew as they were', async () => {
    const page = await show(`${go("trees.innerHTML += ''")}<ul id=trees><li>Ash<li>Oak<li>Ash</ul>`);
    expect((await agent.must('activate', { ref: refIn(page, 'Go') })).text.split('\n')).toHaveLength(1);
  });

  test('a page that prints as it loads, one that wants a password, and one that is still fetching', async () => {
    expect((await show('<h1>Receipt</h1><script>print()</script>')).note).toContain('print dialog');
    expect((await agent.call('navigate', { url: `${site.origin}/staff` })).text).toMatch(
      /HTTP authentication.*handoff/,
    );
    const asked = new Promise((resolve) => {
      site.routes['/slow'] = (_request, response) => resolve(response);
    });
    await show('<p>Orders');
    await run("void fetch('/slow')");
    const response = await asked;
    await expect.poll(async () => (await agent.must('snapshot', { find: 'Total' })).loading).toBe(true);
    response.end();
    await expect.poll(async () => (await agent.must('snapshot', { find: 'Total' })).loading).toBeUndefined();
  });
});

test.each([
  [
    'a link that opens a menu',
    '<a href="#more" onclick="menu.hidden = false">Go</a><p id=menu hidden>All</p>',
    undefined,
  ],
  ['an autosave', `<button onclick="history.replaceState(0, '', '?draft=5')">Go</button>`, undefined],
  ['a link to a route', '<a href="#/two">Go</a>', 'stale_ref'],
  [
    'a link whose fragment shows another record',
    `<a href="#two">Go</a><p id=who>Ann</p><script>onhashchange = () => { who.textContent = 'Bob' }</script>`,
    'stale_ref',
  ],
  [
    'a rewritten address that shows another record',
    `<button onclick="history.replaceState(0, '', '?user=2'); who.textContent = 'Bob'">Go</button><p id=who>Ann</p>`,
    'stale_ref',
  ],
])('only a new route ends other refs: %s', async (_name, html, error) => {
  const page = await show(`${html}<button>Delete</button>`);
  await agent.must('activate', { ref: refIn(page, 'Go') });
  expect((await agent.call('activate', { ref: refIn(page, 'Delete') })).error).toBe(error);
});
