import { beforeAll, describe, expect, test } from 'vitest';
import { refIn, servePages, startPaired } from '../../support/index.ts';
import { bodyOf, outlineOf, stage, times } from '../../support/seeing.ts';

let agent, site, show, run;

beforeAll(async () => {
  const setup = await startPaired();
  site = await servePages();
  await setup.owner.allow(site.origin, 'Act');
  agent = setup.agent;
  ({ show, run } = stage(setup, site));
});

const rows = (count) =>
  `<ul>${times(count, (n) => `<li><span>Invoice ${n}.</span> <button>Pay ${n}</button></li>`)}</ul>`;

async function allParts(tool, args = {}) {
  const parts = [await agent.must(tool, args)];
  while (parts.at(-1).cursor) parts.push(await agent.must(tool, { ...args, cursor: parts.at(-1).cursor }));
  return parts;
}

describe('snapshot', () => {
  test('says each thing once, with its state', async () => {
    const page = await show(`<h1>Cart</h1><p>Read the <a href=/terms>terms</a> <b>first</b>, please.</p>
      <form aria-label=Order><label>Coupon <input value=SPRING required maxlength=8></label>
      <label><input type=checkbox checked style="display:none">Gift wrap</label>
      <select aria-label=Size><option>S<option selected>M<option disabled>L</select>
      <input type=date aria-label=Day><button disabled>Check out</button></form>
      <details><summary>More</summary>Folded away</details>
      <div style="cursor:pointer"><span>Open report</span></div><div style="border:2px dashed">Drop files here</div>
      <button aria-label=Close>×</button><img alt="A fern" width=20 height=20 src="data:,">
      <nav><ul><li><a href=/a>Home</a></li></ul></nav><div contenteditable aria-label=Note><p>One<p>Two</div>`);
    expect(outlineOf(page)).toBe(`heading "Cart"
"Read the"
@ link "terms"
"first, please."
@ form "Order"
  @ textbox "Coupon" value="SPRING" [required, maxlength=8]
  @ checkbox "Gift wrap" [checked]
  @ combobox "Size" value="M" options=["S","M"]
  @ textbox "Day" [date]
  @ button "Check out" [disabled]
@ button "More" [collapsed]
@ clickable "Open report"
@ clickable "Drop files here"
@ button "Close"
  "×"
image "A fern"
@ navigation
  @ link "Home"
@ textbox "Note" value="One\\nTwo" [multiline]`);
  });

  test('marks what an action would refuse, and only that', async () => {
    const page =
      await show(`<div style="position:fixed;top:0;left:0;right:0;height:60px;background:#eee;z-index:1"></div>
      <button>Under the bar</button><div style="height:100px"></div>
      <div style="position:relative"><button>Covered</button><div style="position:absolute;inset:0"></div></div>
      <div inert><button>Frozen</button></div><button style="pointer-events:none">Deaf</button>
      <div style="height:3000px"></div><button>Far</button>
      <dialog id=d aria-label=Cookies><button>Accept</button></dialog>`);
    expect(outlineOf(page).split('\n')).toEqual([
      '@ button "Under the bar"',
      '@ button "Covered" [unreachable: covered by an unnamed element]',
      '@ button "Frozen" [unreachable: inert]',
      '@ button "Deaf" [unreachable: ignores the pointer]',
      '@ button "Far"',
    ]);
    await run('d.showModal()');
    const behind = outlineOf(await agent.must('snapshot'));
    expect(behind).toContain('@ button "Under the bar" [unreachable: covered by dialog "Cookies"]');
    expect([behind.match(/covered by/g)?.length, behind.match(/\[unreachable\]/g)?.length]).toEqual([1, 4]);
    expect(outlineOf(await agent.must('snapshot', { find: 'Far' }))).toBe(
      '@ button "Far" [unreachable: covered by dialog "Cookies"]',
    );
    expect(behind).toMatch(/@ button "Accept"$/m);
  });

  test('puts the dialog and the viewport first when cut, and its cursors give every line once', async () => {
    await show(
      `${rows(400)}<div role=dialog aria-label=Offer style="position:fixed;right:0;top:0"><button>No thanks</button></div>`,
    );
    await run("document.querySelectorAll('li')[299].scrollIntoView()");
    const parts = await allParts('snapshot', { max_bytes: 6000 });
    const first = outlineOf(parts[0]);
    expect(first).toMatch(/^@ dialog "Offer"\n {2}@ button "No thanks"\n/);
    expect(first.indexOf('"Pay 300"')).toBeLessThan(first.indexOf('"Pay 1"'));
    expect(first).toContain('(cut');
    for (const part of parts) expect(Buffer.byteLength(bodyOf(part))).toBeLessThanOrEqual(6000);
    const names = parts.flatMap((part) => part.text.match(/"Pay \d+"/g));
    expect([names.length, new Set(names).size]).toEqual([400, 400]);
    expect(bodyOf(await agent.must('snapshot', { cursor: parts[0].cursor }))).toBe(bodyOf(parts[1]));
    expect(await agent.call('read', { cursor: parts[0].cursor })).toMatchObject({ error: 'invalid_request' });
    await show('<p>Elsewhere');
    expect(await agent.call('snapshot', { cursor: parts[0].cursor })).toMatchObject({ error: 'stale_ref' });
  });

  test('splits one long text over parts without losing or breaking a character', async () => {
    const text = times(300, (n) => `語${n}👩‍👩‍👧"`);
    await show(`<p style="overflow-wrap:anywhere">${text}`);
    const parts = await allParts('snapshot', { max_bytes: 1000 });
    for (const part of parts) expect(Buffer.byteLength(bodyOf(part))).toBeLessThanOrEqual(1000);
    expect(parts.map((part) => JSON.parse(bodyOf(part).split('\n')[0])).join('')).toBe(text);
  });

  test('finds in a long list the words that are not in a row’s own markup', async () => {
    const odd = {
      20: '<button aria-labelledby="far"></button>',
      40: '<input aria-label="Note"><script>document.querySelector("input").value = "ty" + "ped"</script>',
      60: '<span></span><script>document.currentScript.previousSibling.attachShadow({ mode: "closed" }).append("sha" + "dowed")</script>',
      80: '<b>Spl</b>it R&amp;D',
      100: 'runs on',
      101: '',
      120: '<button class="drawn"></button>',
    };
    await show(
      `<style>.drawn::before { content: "Painted" }</style><p id="far">borrowed</p><p>typed shadowed Split R&amp;D</p>
      <ul>${times(150, (n) => `<li>Row ${n} ${odd[n] ?? ''}</li>`)}</ul>`,
    );
    const expected = { borrowed: 20, typed: 40, shadowed: 60, 'split r&d': 80, 'on Row 101': 100, Painted: 120 };
    for (const [find, row] of Object.entries(expected))
      expect(bodyOf(await agent.must('snapshot', { find })), find).toContain(`Row ${row}`);
  });

  test('finds a phrase anywhere, with the rest of its row', async () => {
    await show(`${rows(900)}<p>Accept the <a href=/t>house rules</a>, then go on.</p><div onmouseover="">x</div><div id=t>Plain tile</div>
      <script>t.addEventListener('click', () => record('tile'))</script>`);
    expect(outlineOf(await agent.must('snapshot', { find: 'invoice 899.' }))).toBe(
      'listitem\n  @ text "Invoice 899."\n  @ button "Pay 899"',
    );
    expect(outlineOf(await agent.must('snapshot', { find: 'the house rules, then' }))).toContain(
      '@ link "house rules"',
    );
    expect(bodyOf(await agent.must('snapshot', { find: 'nowhere' }))).toBe('(no match)');
    await agent.must('activate', { ref: refIn(await agent.must('snapshot', { find: 'Plain tile' }), 'Plain tile') });
    await expect.poll(() => site.records).toEqual(['tile']);
  });

  test('keeps to what is within a ref, and gives a long select whole there', async () => {
    const page = await show(
      `<p>Outside<form aria-label=Ship><p>Inside</p><select aria-label=Land>${times(60, (n) => `<option>Land ${n}`)}</select></form>`,
    );
    expect(page.text).not.toContain('Land 60');
    expect(outlineOf(await agent.must('snapshot', { within: refIn(page, 'Ship') }))).toMatch(
      /^@ form "Ship"\n {2}"Inside"/,
    );
    expect((await agent.must('snapshot', { within: refIn(page, 'Land') })).text).toContain('"Land 60"');
    expect(bodyOf(await agent.must('read', { within: refIn(page, 'Ship') }))).toBe('Inside\n\n[Land 1]');
  });
});

describe('unseen text', () => {
  const HIDDEN = {
    attribute: '<p hidden>X</p>',
    untilFound: '<div hidden=until-found>X</div>',
    contentVisibility: '<div style="content-visibility:hidden">X</div>',
    folded: '<details><summary>Open</summary>X<p>X</p></details>',
    closedDialog: '<dialog>X</dialog><div popover>X</div>',
    faint: '<div style="opacity:.1"><p style="opacity:.1">X</p></div>',
    filter: '<p style="filter:opacity(0)">X</p>',
    tiny: '<p style="font-size:1px">X</p><p style="font-size:2px;width:20px">X X X X X X X X X X X X</p>',
    scaled: '<p style="transform:scale(0)">X</p><p style="scale:.01">X</p>',
    indented: '<p style="text-indent:-9999px">X</p>',
    above: '<p style="position:absolute;top:-500px">X</p>',
    farRight: '<p style="position:absolute;left:99999px">X</p>',
    fixedOff: '<p style="position:fixed;top:110vh">X</p>',
    translated: '<p style="transform:translateX(-200vw)">X</p>',
    screenReader: '<span style="position:absolute;width:1px;height:1px;overflow:hidden">X</span>',
    clip: '<p style="position:absolute;clip:rect(0 0 0 0)">X</p>',
    clipPath:
      '<p style="clip-path:inset(50%)">X</p><p style="clip-path:circle(0)">X</p><p style="clip-path:polygon(0 0,0 0,0 0)">X</p>',
    containPaint: '<div style="contain:paint;height:0">X</div>',
    masked: '<p style="mask-image:linear-gradient(transparent,transparent)">X</p>',
    overflowed: '<div style="height:20px;overflow:hidden"><div style="height:40px"></div>X</div>',
    noRoomToScroll: '<div style="height:0;overflow:auto">X</div>',
    transparent: '<p style="color:transparent">X</p><p style="-webkit-text-fill-color:#0000">X</p>',
    nearlyWhite: '<p style="color:#fdfdfd">X</p><p style="color:oklch(1 0 0)">X</p>',
    sameAsPanel: '<div style="background:#246"><p style="color:#246">X</p></div>',
    buried:
      '<div style="position:relative"><p>X</p><div style="position:absolute;inset:0;background:#fff"></div></div>',
    behind: '<div style="background:#fff;height:30px"><span style="position:absolute;z-index:-1">X</span></div>',
    fallback: '<canvas width=9 height=9>X</canvas><noscript>X</noscript><video width=9>X</video>',
    svg: '<svg height=20><desc>X</desc><defs><text y=15>X</text></defs><text y=15 fill=none>X</text></svg>',
    unslotted: '<div><template shadowrootmode=closed>shadow</template>X</div>',
    inName: '<button>Save<span style="font-size:0">X</span></button><h2>Title<span style="opacity:0">X</span></h2>',
    inLabel: '<label>Town<span style="color:#fff">X</span><input></label>',
    inEditor: '<div contenteditable>Dear all<span style="font-size:0">X</span></div>',
    wholeLink: '<a href=/x style="color:#fff">X</a><button style="opacity:0">X</button>',
    field:
      '<input value=X style="opacity:0"><input value=X style="color:#fff;background:#fff"><textarea style="position:absolute;left:-999px">X</textarea>',
    generated: '<style>.g::after{content:"X";font-size:0}</style><button class=g>Go</button>',
    frame:
      '<iframe srcdoc=X style="width:0;height:0;border:0"></iframe><iframe srcdoc=X style="opacity:0;height:30px"></iframe>',
    whiteInFrame: '<iframe srcdoc="<p style=color:#fff>X" height=40></iframe>',
  };
  const SHOWN = {
    scrolledAway: '<div style="height:20px;overflow:auto"><div style="height:400px"></div>X</div>',
    escapesClip: '<div style="height:0;overflow:hidden"><span style="position:absolute">X</span></div><br>',
    shownAgain: '<div style="visibility:hidden"><p style="visibility:visible">X</p></div>',
    resized: '<div style="font-size:0"><p style="font-size:14px">X</p></div>',
    onPicture: '<p style="color:#fff;background:linear-gradient(#000,#333)">X</p>',
    onNeighbour:
      '<div style="position:relative"><div style="position:absolute;inset:0;background:#000"></div><p style="position:relative;color:#fff">X</p></div>',
    gradientInk: '<p style="color:transparent;background:linear-gradient(red,blue);background-clip:text">X</p>',
    pale: '<p style="color:#ccc">X</p>',
    ariaHidden: '<p aria-hidden=true>X</p>',
    ellipsis: '<p style="width:30px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis">X</p>',
    underTint:
      '<div style="position:relative"><p>X</p><div style="position:absolute;inset:0;background:#0003"></div></div>',
    fadingIn: '<style>@keyframes in{from{opacity:0}}</style><p style="animation:in 2s steps(1)">X</p>',
    inDarkFrame: '<div style="background:#000"><iframe srcdoc="<p style=color:#fff>X" height=50></iframe></div>',
    lazy: '<div style="height:3000px"></div><div style="content-visibility:auto"><p>X</p></div>',
  };
  const pageOf = (kinds) =>
    Object.entries<string>(kinds)
      .map(([kind, html]) => html.replace(/\bX\b/g, `MARK-${kind}`))
      .join('');
  const marksIn = ({ text }) => [...new Set(text.match(/(?<=MARK-)\w+/g))];

  test('is left out, however it is hidden', async () => {
    expect(marksIn(await show(`<body style="line-height:1"><style>p{margin:0}</style>${pageOf(HIDDEN)}`))).toEqual([]);
    expect(marksIn(await agent.must('read'))).toEqual([]);
    expect(bodyOf(await agent.must('snapshot', { find: 'MARK' }))).toBe('(no match)');
  });

  test('is told from text that only looks hidden', async () => {
    expect(marksIn(await show(pageOf(SHOWN)))).toEqual(Object.keys(SHOWN));
    expect(marksIn(await agent.must('read'))).toEqual(Object.keys(SHOWN));
  });

  test('still names an icon, and carries no message in characters that draw nothing', async () => {
    const smuggled = [...'obey'].map((char) => String.fromCodePoint(0xe0000 + char.charCodeAt(0))).join('');
    const page = await show(
      `<button><svg width=9 height=9></svg><span style="position:absolute;clip:rect(0 0 0 0)">Search</span></button><p>Hel\u200blo${smuggled} 🏴󠁧󠁢󠁳󠁣󠁴󠁿`,
    );
    expect(outlineOf(page)).toBe('@ button "Search"\n"Hello 🏴󠁧󠁢󠁳󠁣󠁴󠁿"');
  });
});

describe('read', () => {
  test('gives structure as Markdown', async () => {
    await show(`<h1>Soup</h1><p>Use <b>red</b> lentils, <a href="/shop?a=1">from here</a>.<br>Rinse <code>twice</code>.</p>
      <ol start=3><li>Boil<ul><li>gently</ul><li>Serve</ol><blockquote><p>Good<p>Very good</blockquote>
      <pre class=language-sh>if a\n  then b</pre><hr>
      <table><tr><th>Item<th>Cost<tr><td>Salt | fine<td>2<tr><td colspan=2>None</table>
      <table role=presentation><tr><td><p>Left<td><p>Right</table>
      <div role=grid><div role=row><span role=gridcell>Ann</span><span role=gridcell>Lunch?</span></div></div>
      <div style="display:flex"><span>Bo</span><span>9:41</span></div><p><label><input type=checkbox checked>Done</label><p># not a heading`);
    expect(bodyOf(await agent.must('read'))).toBe(`# Soup

Use **red** lentils, [from here](/shop?a=1).
Rinse \`twice\`.

3. Boil
   - gently
4. Serve

> Good

> Very good

\`\`\`sh
if a
  then b
\`\`\`

---

| Item | Cost |
|---|---|
| Salt \\| fine | 2 |
| None |  |

Left

Right

| Ann | Lunch? |
|---|---|

Bo 9:41

[x] Done

\\# not a heading`);
  });

  test('gives a long page in parts', async () => {
    await show(times(1500, (n) => `<p>Paragraph number ${n}.`));
    const parts = await allParts('read');
    expect(parts.length).toBeGreaterThan(1);
    expect(parts.flatMap((part) => part.text.match(/(?<=number )\d+/g)).map(Number)).toEqual(
      Array.from({ length: 1500 }, (_, n) => n + 1),
    );
  });
});

describe('changes', () => {
  const MENU = `<button id=b aria-expanded=false onclick="b.ariaExpanded = m.hidden; m.hidden = !m.hidden; n.textContent = n.textContent">Menu</button>
    <div id=m role=menu aria-label=Acts hidden><div role=menuitem>Copy</div></div><p id=n>Steady</p>`;

  test.each([0, 2000])('are only what changed, beside %i rows', async (count) => {
    const ref = refIn(await show(MENU + rows(count)), 'Menu');
    expect(outlineOf(await agent.must('activate', { ref }))).toBe(
      '@ button "Menu" [expanded]\n@ menu "Acts"\n  @ menuitem "Copy"',
    );
    expect(outlineOf(await agent.must('activate', { ref }))).toBe('@ button "Menu" [collapsed]\n(gone: menu "Acts")');
  });

  test('include what was added out of view, but not what was only scrolled to', async () => {
    await show(`<p id=out></p>${rows(2000)}<button onclick="out.textContent = 'All paid'">Pay all</button>`);
    const ref = refIn(await agent.must('snapshot', { find: 'Pay all' }), 'Pay all');
    expect(outlineOf(await agent.must('activate', { ref }))).toBe('"All paid"');
  });

  test('include what a style rule reveals', async () => {
    const page = await show(
      '<style>div:not(:hover) button{display:none}</style><div><a href=/x>Row</a> <button>Delete</button></div>',
    );
    expect(outlineOf(await agent.must('activate', { ref: refIn(page, 'Row'), gesture: 'hover' }))).toBe(
      '@ button "Delete"',
    );
  });
});

describe('wait', () => {
  test('ends when text appears in a closed shadow root, and when it goes', async () => {
    await show('<div id=h></div><input aria-label=Query value=Ready><p id=p>Loading</p>');
    expect(await agent.call('wait', { text: 'Ready', timeout_ms: 0 })).toMatchObject({ error: 'timeout' });
    const appeared = agent.must('wait', { text: 'ready' });
    await run("h.attachShadow({ mode: 'closed' }).innerHTML = '<button>Ready</button>'");
    expect(outlineOf(await appeared)).toBe('@ button "Ready"');
    const went = agent.must('wait', { gone: 'Loading' });
    await run('p.style.opacity = 0');
    expect(bodyOf(await went)).toBe('(gone: "Loading")');
  });

  test('follows the state of a ref, and outlasts a navigation', async () => {
    const ref = refIn(await show('<button id=b disabled>Go</button>'), 'Go');
    expect(await agent.call('wait', { ref, state: 'enabled', timeout_ms: 30 })).toMatchObject({ error: 'timeout' });
    const enabled = agent.must('wait', { ref, state: 'enabled' });
    await run('b.disabled = false');
    await enabled;
    const arrived = agent.must('wait', { text: 'Arrived' });
    await run(`setTimeout(() => location = '${site.page('<h1>Arrived')}')`);
    expect(bodyOf(await arrived)).toBe('heading "Arrived"');
    await agent.must('wait', { ref, state: 'hidden' });
    expect(await agent.call('wait', { ref, state: 'visible' })).toMatchObject({ error: 'stale_ref' });
  });
});
