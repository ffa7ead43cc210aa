import { activate, type Case, change, fill, press, snapshot } from './case.ts';

const unreachable = (cause: string): object => ({ error: 'not_reachable', has: [cause] });
const button = (name: string, attributes = ''): string =>
  `<button onclick="record(this.textContent)" ${attributes}>${name}</button>`;
const COVER = `<div id=cover hidden style="position:fixed;inset:0" onpointerdown="record('cover')" onclick="record('cover')"></div>`;

export const POINTING: Case[] = [
  {
    why: 'A target in nested scrollers is brought into view.',
    html: `<div style="height:150vh"></div><div style="height:200px;overflow:auto"><div style="height:900px"></div><div style="width:300px;overflow:auto"><div style="margin-left:2000px">${button('Deep')}</div></div></div>`,
    steps: [activate('Deep')],
    records: ['Deep'],
  },
  {
    why: 'A target is found a gap between a tall sticky bar and a footer.',
    html: `<header style="position:sticky;top:0;height:62vh;background:#ccc" onclick="record('bar')"></header><div style="height:200vh"></div>${button('Mark')}<div style="height:200vh"></div><footer style="position:fixed;inset:auto 0 0;height:12vh;background:#ccc" onclick="record('bar')"></footer>`,
    steps: [activate('Mark')],
    records: ['Mark'],
  },
  {
    why: 'A target that slides in is clicked once it has come to rest.',
    html: `<button id=b style="position:absolute;left:0" onclick="record(offsetLeft)">Late</button><script>change = () => b.animate({ left: ['0px', '600px'] }, { duration: 600, fill: 'forwards' })</script>`,
    steps: [change, activate('Late')],
    records: ['600'],
  },
  {
    why: 'A target that a script moves is clicked once it has come to rest.',
    html: `<button id=b style="position:absolute;left:0" onclick="record(offsetLeft)">Late</button><script>change = () => { b.style.left = b.offsetLeft + 20 + 'px'; if (b.offsetLeft < 400) requestAnimationFrame(change); }</script>`,
    steps: [change, activate('Late')],
    records: ['400'],
  },
  {
    why: 'A target that pulses for ever can be clicked.',
    html: `<style>@keyframes pulse { to { scale: 1.2; translate: 0 3px } } button { animation: pulse .3s infinite alternate }</style>${button('Buy')}`,
    steps: [activate('Buy')],
    records: ['Buy'],
  },
  {
    why: 'A cover that is fading away is waited for.',
    html: `${button('Go')}${COVER}<script>change = () => { cover.hidden = false; cover.animate({ opacity: 0 }, 300).onfinish = () => cover.remove(); }</script>`,
    steps: [change, activate('Go')],
    records: ['Go'],
  },
  {
    why: 'A link that wraps is hit on its text, not in the gap.',
    html: `<p style="text-indent:250px;white-space:pre;line-height:64px" onclick="record(event.target.localName)"><a href="#" onclick="return false">wraps\nhere</a>`,
    steps: [activate('wraps here')],
    records: ['a'],
  },
  {
    why: 'A half-covered, a rotated and a zoomed target are each hit.',
    html: `<div style="position:relative">${button('Half', 'style="width:200px"')}<div style="position:absolute;left:0;top:0;width:140px;height:40px" onclick="record('cover')"></div></div>
      <p style="rotate:40deg;margin:80px;width:100px">${button('Tilted')}<p style="zoom:2.5">${button('Zoomed')}`,
    steps: [activate('Half'), activate('Tilted'), activate('Zoomed')],
    records: ['Half', 'Tilted', 'Zoomed'],
  },
  {
    why: 'What is disabled, hidden or behind a modal is refused with the cause.',
    html: `${button('Off', 'disabled')}${button('Muted', 'aria-disabled=true')}${button('Fading', 'id=f')}${button('Behind')}<dialog id=d aria-label=Cookies>We use some</dialog><script>change = () => { f.hidden = true; d.showModal(); }</script>`,
    steps: [
      activate('Off', unreachable('disabled')),
      activate('Muted', unreachable('disabled')),
      change,
      activate('Fading', { error: ['not_reachable', 'element_changed'] }),
      activate('Behind', unreachable('Cookies')),
      press('Behind', 'Enter', unreachable('Cookies')),
    ],
    records: [],
  },
  {
    why: 'A button that is renamed as the pointer comes over it gets nothing.',
    html: button('Save', `onpointerover="textContent = 'Delete'" onpointerdown="record('pressed')"`),
    steps: [activate('Save', { error: 'element_changed' })],
    records: [],
  },
  {
    why: 'A button that is renamed as it is pressed gets no click.',
    html: button('Save', `onmousedown="textContent = 'Delete'"`),
    steps: [activate('Save', { error: 'element_changed', has: ['held back'] })],
    records: [],
  },
  {
    why: 'A link whose address is swapped as it is pressed is not followed.',
    html: `<a href="/help" onmousedown="href = '/close'" onclick="record(pathname); return false">Help</a>`,
    steps: [activate('Help', { error: 'element_changed' })],
    records: [],
  },
  {
    why: 'A cover that comes up under the pointer gets nothing, and that is said.',
    html: button('Pay', 'onpointerover="cover.hidden = false"') + COVER,
    steps: [activate('Pay', unreachable('held back'))],
    records: [],
  },
  {
    why: 'A button that dodges between press and release is not reported as clicked.',
    html: button('Pay', `onmousedown="style.marginLeft = '300px'"`),
    steps: [activate('Pay', { error: 'outcome_unknown' })],
    records: [],
  },
  {
    why: 'A page that swallows the click before it arrives is not reported as clicked.',
    html: `${button('Pay')}<script>for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) addEventListener(type, (e) => e.stopImmediatePropagation(), true)</script>`,
    steps: [activate('Pay', { error: 'outcome_unknown' })],
    records: [],
  },
  {
    why: 'A menu that opens on the press is success, and its backdrop does not get the release.',
    html: `<button aria-haspopup=menu onmousedown="cover.hidden = false; record('opened')">More</button><div id=cover hidden style="position:fixed;inset:0" onpointerup="record('closed')">Rename</div>`,
    steps: [activate('More', { has: ['Rename'] })],
    records: ['opened'],
  },
  {
    why: 'An option that is picked on the press and then removed is success.',
    html: `<ul role=listbox><li role=option onmousedown="record('picked'); parentNode.remove()">Pear</ul>${button('Underneath')}`,
    steps: [activate('Pear')],
    records: ['picked'],
  },
  {
    why: 'A recycled row is refused.',
    html: `<table><tr><td id=who>Ada<td>${button('Delete')}</table><script>change = () => { who.textContent = 'Grace'; }</script>`,
    steps: [change, activate('Delete', { error: 'element_changed' })],
    records: [],
  },
  {
    why: 'Double, context and hover gestures arrive as a person gives them.',
    html: `<style>#tip { display: none } #h:hover + #tip { display: block }</style><button ondblclick="record('double')" oncontextmenu="record('context')">File</button><button id=h onclick="record('clicked')">Info</button><p id=tip>More about it`,
    steps: [
      activate('File', { gesture: 'double' }),
      activate('File', { gesture: 'context' }),
      activate('Info', { gesture: 'hover', has: ['More about it'] }),
    ],
    records: ['double', 'context'],
  },
  {
    why: "An action's reply holds what its fetch, its timer and its fade-in brought.",
    html: `<button onclick="fetch('/a').then((r) => r.text()).then(() => fetch('/b')).then(() => { out.textContent = 'Fetched'; })">Fetch</button>
      <button onclick="setTimeout(() => { out.textContent = 'Timed'; }, 30)">Time</button>
      <button onclick="out.textContent = 'Faded'; out.animate({ opacity: [0, 0, 1] }, 150)">Fade</button><p id=out>`,
    steps: [
      activate('Fetch', { has: ['Fetched'] }),
      activate('Time', { has: ['Timed'] }),
      activate('Fade', { has: ['Faded'] }),
    ],
    records: [],
  },
  {
    why: 'Keys edit, move the focus, activate and submit.',
    html: `<form onsubmit="record('sent ' + f.value); return false"><input id=f aria-label=Query><button onfocus="record('focused')">Go</button></form><input type=checkbox aria-label=Exact onchange="record('ticked')"><script>addEventListener('keydown', (e) => e.key === 'Escape' && record(e.keyCode))</script>`,
    steps: [
      fill('Query', 'teas'),
      press('Query', 'Backspace'),
      press('Query', 'Enter'),
      press('Query', 'Tab'),
      press('Go', 'Space'),
      press('Exact', 'Space'),
      press('Exact', 'Escape'),
    ],
    records: ['sent tea', 'focused', 'sent tea', 'ticked', '27'],
  },
  {
    why: 'A key never works the button that took the focus from its target.',
    html: `<input aria-label=Early onfocus="b.focus()"><input aria-label=Late onkeydown="b.focus()">${button('Send', 'id=b')}`,
    steps: [press('Early', 'Enter', { error: 'not_reachable' }), press('Late', 'Enter')],
    records: [],
  },
  {
    why: 'No key and no drag touches a secret field.',
    html: `<input type=password aria-label=Password value=sample-fern-12 onkeydown="record('key')" oninput="record('edited')"><input aria-label=Note>`,
    steps: [
      press('Password', 'Backspace', { error: 'secret_field' }),
      { do: 'drag', name: 'Password', onto: 'Note', error: 'secret_field' },
      { do: 'drag', name: 'Note', onto: 'Password', error: 'secret_field' },
    ],
    records: [],
  },
  {
    why: 'A native drag carries its data to a target far below, and one that takes no drop says so.',
    html: `<div role=button draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div><p role=button style="margin:60px">Wall</p><div style="height:200vh"></div>
      <div role=button style="height:80px" ondragover="return false" ondrop="record(event.dataTransfer.getData('text')); return false">Done</div>`,
    steps: [
      { do: 'drag', name: 'Card', onto: 'Wall', error: 'not_reachable' },
      { do: 'drag', name: 'Card', onto: 'Done' },
    ],
    records: ['card'],
  },
  {
    why: 'A drag made of pointer events ends on its target.',
    html: `<div role=button id=card style="width:80px;user-select:none">Card</div><div role=button id=done style="margin:200px;height:80px">Done</div><script>let moves = 0;
      card.onpointerdown = () => { onpointermove = (e) => { moves += e.buttons; }; onpointerup = (e) => record(e.target.id + ' ' + (moves > 2)); }</script>`,
    steps: [{ do: 'drag', name: 'Card', onto: 'Done' }],
    records: ['done true'],
  },
  {
    why: "Scrolling finds an app's main pane, a named list, and the end.",
    html: `<style>html, body { height: 100%; margin: 0; overflow: hidden } div { float: left; height: 100%; overflow: auto } p { height: 500vh }</style>
      <div id=side role=listbox aria-label=Folders tabindex=0 style="width:20%" onscroll="record(id)"><p></div><div id=main style="width:80%" onscroll="record(id)"><p></div>`,
    steps: [
      { do: 'scroll', direction: 'bottom', has: ['"percent":100'] },
      { do: 'scroll', direction: 'down', has: ['"moved":false'] },
      { do: 'scroll', name: 'Folders', direction: 'down', has: ['"moved":true'] },
    ],
    records: ['main', 'side'],
  },
  {
    why: 'Scrolling to an element shows what that loads.',
    html: `<div style="height:300vh"></div><button id=end>End</button><script>new IntersectionObserver(([e]) => e.isIntersecting && end.after('Loaded more')).observe(end)</script>`,
    steps: [snapshot({ lacks: ['Loaded more'] }), { do: 'scroll', name: 'End', has: ['Loaded more'] }],
    records: [],
  },
  {
    why: 'A dialog waits for its answer, and blocks other actions until then.',
    html: `<button onclick="record(confirm('Delete it?'))">Delete</button><button onclick="record(prompt('Name?', 'Untitled')); alert('Done'); this.after('All over')">Rename</button>`,
    steps: [
      activate('Delete', { has: ['"type":"confirm"', 'Delete it?'] }),
      activate('Rename', { error: 'dialog_open' }),
      snapshot({ error: 'dialog_open' }),
      { do: 'dialog', accept: false },
      { do: 'dialog', accept: true, error: 'invalid_request' },
      activate('Delete'),
      { do: 'dialog', accept: true },
      activate('Rename'),
      { do: 'dialog', accept: true, text: 'Plans', has: ['"type":"alert"'] },
      { do: 'dialog', accept: true, has: ['All over'] },
    ],
    records: ['false', 'true', 'Plans'],
  },
  {
    why: 'A dialog that a fill raises is reported, and later fields are left alone.',
    html: `<input aria-label=Name><select aria-label=Plan onchange="record(confirm('Upgrade?'))"><option>Free<option>Pro</select><input aria-label=Note oninput="record('typed')">`,
    steps: [
      { do: 'fill', values: { Name: 'Ada', Plan: 'Pro', Note: 'x' }, error: 'dialog_open', has: ['Upgrade?'] },
      { do: 'dialog', accept: true },
    ],
    records: ['true'],
  },
  {
    why: 'A route change is reported with a new snapshot, and old refs are stale.',
    html: `<button onclick="history.pushState(0, '', 'next'); this.after('Second view')">Next</button>`,
    steps: [activate('Next', { has: ['"navigated":true', 'Second view'] }), activate('Next', { error: 'stale_ref' })],
    records: [],
  },
  {
    why: 'A card is pressed clear of an inner control that has no role, or that nearly fills it.',
    html: `<div role=link aria-label=Plain onclick="record('card')" style="display:grid;place-items:center;width:300px;height:120px"><span id=x style="cursor:pointer;padding:20px">Discard</span></div>
      <div role=link aria-label=Full onclick="record('edge')" style="width:300px;padding:4px"><button style="display:block;width:100%;height:200px" onclick="event.stopPropagation(); record('inner')">Inner</button></div>
      <script>x.addEventListener('click', (e) => { e.stopPropagation(); record('discarded'); })</script>`,
    steps: [activate('Plain'), activate('Full')],
    records: ['card', 'edge'],
  },
  {
    why: 'A link with no box of its own is hit on its content.',
    html: `<a href=# style="display:contents" onclick="record('contents'); return false"><p>Boxless</p></a>
      <a href=# onclick="record('floated'); return false"><span style="float:right">Floated</span></a>
      <svg width=100 height=100><path role=button aria-label=Ring d="M5 5H95V95H5Z" fill=none stroke=black stroke-width=6 onclick="record('ring')"/></svg>`,
    steps: [activate('Boxless'), activate('Floated'), activate('Ring')],
    records: ['contents', 'floated', 'ring'],
  },
  {
    why: 'A target under the sticky column and head of a scrolling table is brought clear.',
    html: `<div style="width:400px;height:160px;overflow:auto" id=s><div style="position:sticky;top:0;left:0;height:90px;background:#ccc" onclick="record('head')"></div><div style="display:flex;width:1500px;margin:400px 0">
      <div style="position:sticky;left:0;flex:0 0 260px;background:#ccc" onclick="record('column')">Name</div><div style="margin-left:500px">${button('Edit')}</div></div></div>`,
    steps: [activate('Edit')],
    records: ['Edit'],
  },
  {
    why: 'A target taller than the window is hit, as is one at the end of a long dialog.',
    html: `${button('Tall', 'style="height:300vh"')}<dialog id=d style="max-height:200px"><p style="height:900px">Terms</p>${button('Agree')}</dialog><script>change = () => d.showModal()</script>`,
    steps: [activate('Tall'), change, snapshot(), activate('Agree')],
    records: ['Tall', 'Agree'],
  },
  {
    why: 'A button that shows only while its row is pointed at can be pressed.',
    html: `<style>li button { opacity: 0 } li:hover button { opacity: 1 }</style><ul><li><a href=#>Invoice</a> ${button('Archive')}</ul>`,
    steps: [activate('Invoice', { gesture: 'hover', has: ['Archive'] }), snapshot(), activate('Archive')],
    records: ['Archive'],
  },
  {
    why: 'A button that grows, or redraws its icon, as the pointer comes is clicked.',
    html: `<button onclick="record('grown')" onmouseenter="style.padding = '20px'; firstChild.replaceWith(firstChild.cloneNode(true))"><b>Grow</b></button>
      <button onclick="record('rippled')" onpointerdown="this.append(Object.assign(document.createElement('span'), { style: 'position:absolute;inset:0' }))" style="position:relative">Ripple</button>
      <button title=Copy onclick="record('tipped')" onmouseenter="dataset.tip = title; removeAttribute('title')"><svg width=16 height=16></svg></button>`,
    steps: [activate('Grow'), activate('Ripple'), activate('Copy')],
    records: ['grown', 'rippled', 'tipped'],
  },
  {
    why: 'A button is clicked though the complaint that leaving a field brings pushes it away.',
    html: `<input aria-label=Name onblur="hint.hidden = false"><p id=hint hidden style="height:60px">Too short</p><div>${button('Save')}</div>`,
    steps: [activate('Name'), activate('Save', { error: 'outcome_unknown', has: ['held back'] }), activate('Save')],
    records: ['Save'],
  },
  {
    why: 'A target that a slow timer moves is not missed.',
    html: `<button id=b style="position:absolute;left:0" onclick="record(offsetLeft)">Late</button><script>document.onclick = (e) => e.target === b || record('missed');
      change = () => { b.style.left = b.offsetLeft + 100 + 'px'; if (b.offsetLeft < 600) setTimeout(change, 100); }</script>`,
    steps: [change, activate('Late')],
    records: ['600'],
  },
  {
    why: 'A target that never stops crossing the page is refused.',
    html: `<style>@keyframes run { to { left: 600px } } button { position: absolute; left: 0; animation: run 1s infinite alternate linear }</style>${button('Catch')}`,
    steps: [activate('Catch', unreachable('keeps moving'))],
    records: [],
  },
  {
    why: 'A slide that a carousel has clipped away is not reached by force.',
    html: `<div style="width:200px;overflow:hidden"><div id=t style="display:flex;width:400px"><div style="width:200px">${button('First')}</div><div>${button('Second')}</div></div></div><script>change = () => { t.style.translate = '-200px'; }</script>`,
    steps: [
      snapshot({ lacks: ['Second'] }),
      change,
      activate('First', { error: 'not_reachable' }),
      snapshot(),
      activate('Second'),
    ],
    records: ['Second'],
  },
  {
    why: 'Of several buttons with one name, the ref keeps its own as the rows are sorted.',
    html: `<ul id=l onclick="record(event.target.parentNode.firstChild.data)"><li>Ada<button>Remove</button><li>Bo<button>Remove</button></ul><script>change = () => l.append(l.firstChild)</script>`,
    steps: [change, activate('Remove', { nth: 1 })],
    records: ['Bo'],
  },
  {
    why: 'A recycled row is refused when rows differ in build, and when only its picture tells.',
    html: `<div><div class=mail><b id=a>Ada</b><i>new</i>${button('Delete')}</div><div class=mail><b>Bo</b><button>Keep</button></div></div>
      <ul><li><img id=c src="data:,1" width=20 height=20>${button('Remove')}</ul>
      <script>change = () => { a.textContent = 'Grace'; c.src = 'data:,2'; }</script>`,
    steps: [change, ...['Delete', 'Remove'].map((name) => activate(name, { error: 'element_changed' }))],
    records: [],
  },
  {
    why: 'A field whose row was recycled is not filled, nor one whose label changed.',
    html: `<table><tr><td id=a>Ada<td><input aria-label=Pay></table><label><span id=b>Note</span><input></label><script>oninput = () => record('typed'); change = () => { a.textContent = 'Bo'; b.textContent = 'Amount'; }</script>`,
    steps: [change, fill('Pay', '1', { error: 'element_changed' }), fill('Note', '1', { error: 'element_changed' })],
    records: [],
  },
  {
    why: 'A button in nested closed roots, behind a slot, is hit, and one in a popover too.',
    html: `<div><template shadowrootmode=closed><p><template shadowrootmode=closed><button onclick="record('slotted')"><slot></slot></button></template><slot></slot></p></template><b>Deep</b></div>
      <button popovertarget=p>Open</button><div id=p popover>${button('Inside')}</div>`,
    steps: [activate('Deep'), activate('Open', { has: ['Inside'] }), snapshot(), activate('Inside')],
    records: ['slotted', 'Inside'],
  },
  {
    why: 'A button that disables, hides or replaces itself as it is clicked is success.',
    html: ['disabled = true', 'hidden = true', "outerHTML = 'Sent'"]
      .map((how, at) => `<button onclick="record(${at}); ${how}">Go</button>`)
      .join(''),
    steps: [0, 1, 2].map((nth) => activate('Go', { nth })),
    records: ['0', '1', '2'],
  },
  {
    why: 'A link within the page moves there, and its refs are given anew.',
    html: `<a href=#end>Skip</a><div style="height:300vh"></div><p id=end>${button('Last')}`,
    steps: [activate('Skip', { has: ['Last'] }), snapshot(), activate('Last')],
    records: ['Last'],
  },
];
