import { beforeAll, describe, expect, test } from 'vitest';
import { refIn, servePages, startPaired, stopWorker } from '../../support/index.ts';
import { bodyOf, stage, times } from '../../support/seeing.ts';

let setup, agent, site, show, run;

beforeAll(async () => {
  setup = await startPaired();
  site = await servePages();
  await setup.owner.allow(site.origin, 'Act');
  agent = setup.agent;
  ({ show, run } = stage(setup, site));
});

const GO = `<button id=go onclick="record('pressed')">Go</button>`;

/** Presses the old ref, then a new one, so that the server's record shows that only the new one acted. */
async function expectRefused(ref, error) {
  expect(await agent.call('activate', { ref })).toMatchObject({ error });
  const fresh = refIn(await agent.must('snapshot'), 'Go');
  expect(fresh).not.toBe(ref);
  expect(await agent.call('activate', { ref })).toMatchObject({ error });
  await agent.must('activate', { ref: fresh });
  await expect.poll(() => site.records).toEqual(['pressed']);
}

describe('a ref goes stale', () => {
  test.each([
    ['a pushed route', "history.pushState(0, '', '?b')"],
    [
      'a route that is replaced and put back',
      "const a = location.href; history.replaceState(0, '', '?b'); history.replaceState(0, '', a)",
    ],
    ['a new fragment', "location.hash = 'b'"],
    ['its node being swapped for a twin', 'go.replaceWith(go.cloneNode(true))'],
  ])('after %s', async (_, script) => {
    const ref = refIn(await show(GO), 'Go');
    await run(script);
    await expectRefused(ref, 'stale_ref');
  });

  test('after a reload', async () => {
    const ref = refIn(await show(GO), 'Go');
    await agent.must('navigate', { go: 'reload' });
    await expectRefused(ref, 'stale_ref');
  });

  test('after a return from the back/forward cache', async () => {
    const ref = refIn(
      await show(`${GO}<script>onpageshow = (e) => e.persisted && document.body.append('Restored')</script>`),
      'Go',
    );
    await show('<p>Away');
    await agent.must('navigate', { go: 'back' });
    await agent.must('wait', { text: 'Restored' });
    await expectRefused(ref, 'stale_ref');
  });

  test('in a frame, after the route around it changes', async () => {
    const ref = refIn(
      await show(`<iframe srcdoc="<button onclick=parent.record('pressed')>Go</button>"></iframe>`),
      'Go',
    );
    await run("history.pushState(0, '', '?b')");
    await expectRefused(ref, 'stale_ref');
  });

  test.each([
    ['the worker', () => stopWorker(setup.browser).then(() => setup.owner.inPopup(async () => {}))],
    ['the bridge', () => setup.postern.cli('stop')],
  ])('after %s restarts, and its number is not given again', async (_, restart) => {
    const page = await show(GO);
    await restart();
    await expect.poll(async () => (await agent.call('read', { tab: page.tab })).error).toBeUndefined();
    await expectRefused(refIn(page, 'Go'), 'stale_ref');
  });
});

describe('a ref is refused when what is around it means something else', () => {
  test.each([
    ['a table row', `<table><tr><td id=x>Invoice 1<td>${GO}</table>`],
    [
      'a list item with its buttons in a list',
      `<ul><li><b id=x>Invoice 1</b><ul><li>${GO}<li><button>Keep</button></ul></ul>`,
    ],
    [
      'a row with no role',
      `<div><div><span id=x>Invoice 1</span><div>${GO}</div></div><div><span>Other</span><div><button>B</button></div></div></div>`,
    ],
    ['a row named by a link', `<ul><li><a href=/1 id=x>Invoice 1</a>${GO}</ul>`],
    [
      'a row whose label is in a shadow root',
      `<div role=row><p><template shadowrootmode=open><slot></slot></template><i id=x>Invoice 1</i></p>${GO}</div>`,
    ],
    ['a dialog', `<div role=alertdialog><h2>Sure?</h2><p>Delete <b id=x>Invoice 1</b>?</p>${GO}</div>`],
    ['a dialog with a field', `<dialog open><h2 id=x>Invoice 1</h2><input aria-label=Name>${GO}</dialog>`],
  ])('%s', async (_, html) => {
    const ref = refIn(await show(html), 'Go');
    await run("x.textContent = 'Invoice 2'");
    await expectRefused(ref, 'element_changed');
  });

  test('a move into another row', async () => {
    const ref = refIn(await show(`<ul><li>Same ${GO}<li id=x>Same </ul>`), 'Go');
    await run('x.append(go)');
    await expectRefused(ref, 'element_changed');
  });
});

describe('a ref holds', () => {
  test.each([
    [
      'other rows change and move',
      `<ul id=l><li>One ${GO}<li id=x>Two <button>B</button></ul>`,
      "x.firstChild.data = 'Three'; l.prepend(x); l.prepend(x.cloneNode(true))",
    ],
    [
      'a clock in its row ticks',
      `<ul><li>One <time id=x datetime=2020-01-01>1 min ago</time>${GO}</ul>`,
      "x.textContent = '2 min ago'",
    ],
    [
      'a status in its dialog changes',
      `<dialog open><h2>Note</h2><input aria-label=Text><p id=x>Saving</p>${GO}</dialog>`,
      "x.textContent = 'Saved'",
    ],
    [
      'a line of the page beside it changes',
      `<div><h1>Editor</h1><p id=x>1 word</p>${GO}</div>`,
      "x.textContent = '2 words'",
    ],
    ['a link to a bare # is followed', `<a id=x href=#>More</a>${GO}`, 'x.click()'],
    ['only the history state is replaced', GO, "history.replaceState({ scrolled: 1 }, '')"],
  ])('when %s', async (_, html, script) => {
    const ref = refIn(await show(html), 'Go');
    await run(script);
    expect(refIn(await agent.must('snapshot'), 'Go')).toBe(ref);
    await agent.must('activate', { ref });
    await expect.poll(() => site.records).toEqual(['pressed']);
  });

  test('when a sibling is filled, though a total in the row and its own name follow', async () => {
    const page =
      await show(`<table><tr><td>Fern<td><label><input type=checkbox id=c>Order <input aria-label=Count value=1
      oninput="t.textContent = value * 4"> now</label><td id=t>4<td><button onclick="record([c.checked, t.textContent])">Go</button></table>`);
    const fields = [
      { ref: refIn(page, 'Count'), value: '3' },
      { ref: refIn(page, 'Order 1 now'), value: true },
    ];
    await agent.must('fill', { fields });
    await agent.must('activate', { ref: refIn(page, 'Go') });
    await expect.poll(() => site.records).toEqual([[true, '12']]);
  });
});

// Larger and deeper pages are in specs/long.
describe('an extreme page gets a bounded answer', () => {
  async function expectBounded(...calls) {
    for (const [tool, args] of calls)
      expect(Buffer.byteLength(bodyOf(await agent.must(tool, args)))).toBeLessThanOrEqual(16_384);
  }

  test('50,000 nodes', async () => {
    const { cursor } = await show(times(12_500, (n) => `<p><a href=#>Link ${n}</a> text`));
    await expectBounded(['snapshot', { cursor }], ['read'], ['snapshot', { find: 'Link' }]);
  });

  test('endless mutation', async () => {
    const page = await show(`${GO}<div id=x></div><script>const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => { x.innerHTML = '<p><a href=#>' + Math.random() + '</a>'.repeat(20); port2.postMessage(0) }; port2.postMessage(0)</script>`);
    await expectBounded(['snapshot'], ['read'], ['activate', { ref: refIn(page, 'Go') }]);
    expect(await agent.call('wait', { text: 'never', timeout_ms: 200 })).toMatchObject({ error: 'timeout' });
    await expect.poll(() => site.records).toEqual(['pressed']);
  });

  test('controls named after DOM properties', async () => {
    const names =
      'action method target id name title style role hidden children elements length labels contains firstChild parentNode';
    const page = await show(
      `<form>${names.replace(/\w+/g, '<input type=hidden name=$&>')}<button type=button onclick="record('pressed')">Go</button></form><p>After<img name=body><img name=querySelectorAll>`,
    );
    expect(page.text).toContain('After');
    await agent.must('activate', { ref: refIn(page, 'Go') });
    await expect.poll(() => site.records).toEqual(['pressed']);
  });
});
