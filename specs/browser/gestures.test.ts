// Points, modifiers, selections, sliders, the wheel and drags, each judged by what the page recorded.
import { beforeAll, describe, expect, test } from 'vitest';
import { refOn } from '../support/agent.ts';
import { refIn, servePages, startPaired } from '../support/index.ts';
import { stage } from '../support/seeing.ts';

let setup, site, other, agent, show;
beforeAll(async () => {
  [setup, site, other] = await Promise.all([startPaired(), servePages(), servePages()]);
  await setup.owner.allow(site.origin, 'Act');
  ({ agent } = setup);
  ({ show } = stage(setup, site));
});

const recorded = (...values) => expect.poll(() => site.records).toEqual(values);

describe('a point', () => {
  const canvas = (size, handlers) => `<canvas role=img aria-label=Map ${size} ${handlers}></canvas>`;

  test('is clicked, far outside the viewport too', async () => {
    const ref = refIn(
      await show(canvas('width=400 height=4000', 'onclick="record([event.offsetX, event.offsetY])"')),
      'Map',
    );
    for (const at of [
      [0.25, 0.9],
      [1, 0],
    ])
      await agent.must('activate', { ref, at });
    await recorded([100, 3600], [399, expect.toBeOneOf([0, 1])]);
  });

  test('is dragged to another in the same element, along the way between', async () => {
    const follows = 'onmousemove="event.buttons && (window.path ??= []).push(event.offsetX)" onmouseup="record(path)"';
    const ref = refIn(await show(canvas('width=400 height=100', follows)), 'Map');
    await agent.must('drag', { ref, to: ref, at: [0.25, 0.5], to_at: [0.55, 0.5] });
    await recorded([120, 140, 160, 180, 200, 220]);
  });

  test.each([
    ['another control', () => '<button onclick="record(1)">Pay</button>'],
    ['a secret field', () => '<input type=password onfocus="record(1)">'],
    [
      'a frame of a site that is not allowed',
      () => `<iframe src="${other.page('<body onclick="record(1)" style="height:100vh">')}"></iframe>`,
    ],
  ])('on %s is refused', async (_name, inner) => {
    const page = await show(`<style>#it * { width: 50%; height: 100% }</style>
      <div id=it aria-label=Board tabindex=0 style="width:400px;height:90px" onmousedown="record('board')">${inner()}Board</div>`);
    const ref = refIn(page, 'Board');
    const refusal = { error: 'not_reachable', reason: 'other_target' };
    expect(await agent.call('activate', { ref, at: [0.2, 0.5] })).toMatchObject(refusal);
    expect(await agent.call('drag', { ref, to: ref, at: [0.9, 0.5], to_at: [0.2, 0.5] })).toMatchObject(refusal);
    await agent.must('activate', { ref, at: [0.9, 0.5] });
    await recorded('board');
    expect(other.records).toEqual([]);
  });

  test('in pixels is refused by name', async () => {
    expect((await agent.call('activate', { ref: 'e111', at: [120, 40] })).message).toContain('not pixels');
  });
});

test.each([
  ['covered', '<button>Go</button><div style="position:fixed;inset:0">Wait</div>'],
  ['disabled', '<button disabled>Go</button>'],
])('an element that is %s says so as its reason', async (reason, html) => {
  expect(await agent.call('activate', { ref: refIn(await show(html), 'Go') })).toMatchObject({
    error: 'not_reachable',
    reason,
  });
});

describe('modifiers', () => {
  test('reach the page with a click and with a key', async () => {
    const page = await show(`<button onclick="record([event.shiftKey, event.altKey])">Row</button>
      <input aria-label=Name value=Ann onkeydown="record([event.key, event.code, event.ctrlKey])" onselect="record(selectionEnd - selectionStart)">`);
    await agent.must('activate', { ref: refIn(page, 'Row'), modifiers: ['Shift'] });
    await agent.must('press', { ref: refIn(page, 'Name'), key: 'a', modifiers: ['Control'] });
    await recorded([true, false], ['a', 'KeyA', true], 3);
  });

  test("work neither the clipboard nor Chrome's own shortcuts", async () => {
    const page = await show(`<input aria-label=Name onpaste="record('pasted')"><a href="${site.page('Next')}">Next</a>
      <form action=/found><button>Find</button></form>`);
    const [ref, { tab }] = [refIn(page, 'Name'), page];
    const chords = [
      ['v', 'Control'],
      ['C', 'Meta'],
      ['x', 'Control', 'Shift'],
      ['Delete', 'Shift'],
      ['a', 'Shift'],
    ];
    for (const [key, ...modifiers] of chords)
      expect((await agent.call('press', { ref, key, modifiers })).error).toBe('invalid_request');
    const before = (await setup.browser.targets()).length;
    for (const [key, ...modifiers] of [
      ['w', 'Control'],
      ['t', 'Control'],
      ['ArrowLeft', 'Alt'],
    ])
      await agent.must('press', { ref, key, modifiers });
    expect(await setup.browser.targets()).toHaveLength(before);
    const { opened, download } = await agent.must('activate', { ref: refIn(page, 'Next'), modifiers: ['Alt'] });
    expect([opened.length, download]).toEqual([1, undefined]);
    await agent.must('close', { tab: opened[0] });
    site.routes['/found'] = 'Found';
    expect(await agent.must('activate', { ref: refIn(page, 'Find'), modifiers: ['Shift'] })).toMatchObject({
      tab,
      navigated: true,
    });
    expect(site.records).toEqual([]);
  });
});

test.each([
  ['a text area', '<textarea aria-label=Text>One two three</textarea>', /textbox/],
  ['an editor', '<div contenteditable aria-label=Text>One <i>tw</i>o three</div>', /textbox/],
  ['plain text', '<article>One <i>tw</i>o three<p hidden>two</p></article>', /article/],
])('a passage of %s is selected', async (_name, html, line) => {
  const page = await show(`${html}<button onmousedown="record(String(getSelection()))">Mark</button>`);
  const ref = refOn(page, line);
  expect(await agent.call('activate', { ref, select: 'e' })).toMatchObject({ error: 'invalid_request', count: 3 });
  await agent.must('activate', { ref, select: 'two' });
  await agent.must('activate', { ref: refIn(page, 'Mark') });
  await recorded('two');
});

test('an ARIA slider takes a number, and says what it holds when its steps miss it', async () => {
  const page =
    await show(`<div id=it role=slider aria-label=Price tabindex=0 aria-valuemin=0 aria-valuemax=500 aria-valuenow=100 style="height:20px"></div>
    <script>it.onkeydown = ({ key }) => { it.ariaValueNow -= { ArrowRight: 2, ArrowLeft: -2, PageUp: -50, PageDown: 50 }[key] ?? 0; }</script>`);
  const fill = (value) => agent.call('fill', { fields: [{ ref: refIn(page, 'Price'), value }] });
  expect(await fill(262)).toMatchObject({ filled: 1 });
  expect((await agent.must('snapshot')).text).toContain('value="262"');
  expect(await fill(501)).toMatchObject({ error: 'fill_rejected', next: 'Give a number from 0 to 500.' });
  expect((await fill(33)).text).toMatch(/fill_rejected[\s\S]*"3[24]"/);
});

test('a list that listens for the wheel scrolls, and says when it has reached its end', async () => {
  const page =
    await show(`<div id=list role=listbox aria-label=Years style="height:120px;overflow:hidden"><div role=option>0</div></div>
    <script>list.addEventListener('wheel', (event) => { event.preventDefault(); if (event.deltaY > 0) list.innerHTML = '<div role=option>5</div>'; })</script>`);
  const ref = refIn(page, 'Years');
  expect((await agent.must('scroll', { ref, direction: 'up' })).moved).toBe(false);
  expect(await agent.must('scroll', { ref, direction: 'down' })).toMatchObject({
    moved: true,
    text: expect.stringContaining('option "5"'),
  });
});

describe('a card on a board that sorts as it is dragged over', () => {
  const BOARD = `<div style="display:flex">${['Backlog', 'Next', 'Doing']
    .map(
      (
        name,
        at,
      ) => `<div style="width:250px"><h2 style="cursor:pointer">${name}</h2><div class=cards id=${name} style="height:300px">
      ${at ? '' : '<div id=card draggable=true style="height:120px">Fix export</div>'}</div></div>`,
    )
    .join('')}</div><script>
    for (const list of document.querySelectorAll('.cards')) list.ondragover = (event) => { event.preventDefault(); if (card.parentNode !== list) list.append(card); };
    card.ondragend = () => record(card.parentNode.id);</script>`;

  test('lands in its target, and the answer says where', async () => {
    const page = await show(BOARD);
    const { text } = await agent.must('drag', { ref: refIn(page, 'Fix export'), to: refOn(page, /drop target/, -1) });
    expect(text).toContain('(what was dragged is now in "Doing")');
    await recorded('Doing');
  });

  test('stays where it was if the target takes no drop', async () => {
    const page = await show(BOARD);
    const result = await agent.call('drag', { ref: refIn(page, 'Fix export'), to: refIn(page, 'Doing') });
    expect(result).toMatchObject({ error: 'not_reachable', reason: 'no_drop' });
    await recorded('Backlog');
  });
});
