import { activate, type Case, change, fill, press, snapshot, waitFor } from './case.ts';

const rejected = { error: 'fill_rejected' };
const RECORD_CHANGES = `<script>addEventListener('change', (e) => record(e.target.ariaLabel + '=' + e.target.value))</script>`;
const field = (name: string, attributes = ''): string => `<p><input aria-label="${name}" ${attributes}>`;

export const FILLING: Case[] = [
  {
    why: 'Every native input type takes its value and announces it once.',
    html:
      ['date', 'time', 'datetime-local', 'month', 'week', 'color', 'range', 'number', 'email', 'url', 'tel']
        .map((type) => field(type, `type=${type}`))
        .join('') + RECORD_CHANGES,
    steps: [
      {
        do: 'fill',
        values: {
          date: '2031-02-28',
          time: '09:30',
          'datetime-local': '2031-02-28T09:30',
          month: '2031-02',
          week: '2031-W09',
          color: '#FF8800',
          range: 70,
          number: -1.5,
          email: 'ada@example.test',
          url: 'https://example.test/a?b=c',
          tel: '+44 20 7946 0000',
        },
        has: ['"filled":11'],
      },
    ],
    records: [
      'date=2031-02-28',
      'time=09:30',
      'datetime-local=2031-02-28T09:30',
      'month=2031-02',
      'week=2031-W09',
      'color=#ff8800',
      'range=70',
      'number=-1.5',
      'email=ada@example.test',
      'url=https://example.test/a?b=c',
      'tel=+44 20 7946 0000',
    ],
  },
  {
    why: 'A value that a native type cannot hold is refused, and the old one stays.',
    html: `${field('Day', 'type=date value=2030-01-01')}${field('Count', 'type=number value=4')}${field('Level', 'type=range step=10')}${field('Tint', 'type=color')}${RECORD_CHANGES}`,
    steps: [
      fill('Day', '31/12/2031', { ...rejected, has: ['2031-12-31'] }),
      fill('Day', '2031-02-30', rejected),
      fill('Count', 'four', rejected),
      fill('Level', 55, rejected),
      fill('Level', 110, rejected),
      fill('Tint', 'orangeish', rejected),
      snapshot({ has: ['2030-01-01', 'value="4"'] }),
    ],
    records: [],
  },
  {
    why: 'A mask that reformats a value is success, and the landed value is reported.',
    html:
      field('Phone', `oninput="value = value.replace(/\\D/g, '').replace(/(...)(...)(.*)/, '($1) $2-$3')"`) +
      RECORD_CHANGES,
    steps: [fill('Phone', '5550100199', { has: ['holds "(555) 010-0199"'] })],
    records: ['Phone=(555) 010-0199'],
  },
  {
    why: 'A filter that drops characters is a rejection.',
    html:
      field('Digits', `oninput="value = value.replace(/\\D/g, '')"`) +
      field('Cut', 'oninput="value = value.slice(0, 3)"'),
    steps: [
      fill('Digits', 'A17', { ...rejected, has: ['holds "17"'] }),
      fill('Digits', '12.50', rejected),
      fill('Cut', 'abcdef', rejected),
    ],
    records: [],
  },
  {
    why: 'A mask that takes one key at a time is typed into.',
    html: `${field('Shelf', 'id=f')}<button onclick="record(kept)">Save</button><script>let kept = '';
      f.onkeypress = (e) => { e.preventDefault(); f.value = kept += e.key; };
      f.oninput = () => { f.value = kept; };</script>`,
    steps: [fill('Shelf', '40a7'), activate('Save')],
    records: ['40a7'],
  },
  {
    why: 'A value that is put back when the field is left is a rejection.',
    html: field('Code', `value=old onblur="value = 'old'"`),
    steps: [fill('Code', 'new', rejected)],
    records: [],
  },
  {
    why: 'A value that a standing timer puts back is a rejection.',
    html: `${field('Code', 'id=f value=old')}<script>setInterval(() => { f.value = 'old'; }, 100)</script>`,
    steps: [fill('Code', 'new', rejected)],
    records: [],
  },
  {
    why: "A value that the server's answer puts back is a rejection.",
    html: field('Code', `value=old oninput="fetch('/check').then((r) => r.text()).then(() => { value = 'old'; })"`),
    steps: [fill('Code', 'new', rejected)],
    records: [],
  },
  {
    why: 'A form that is drawn anew is judged by its new field.',
    html: `<div id=box></div><script>const draw = (a) => { box.innerHTML = '<input aria-label=Kept value="' + a + '"><input aria-label=Lost value=old>'; };
      box.oninput = () => queueMicrotask(() => draw(box.firstChild.value)); draw('')</script>`,
    steps: [fill('Kept', 'new'), snapshot(), fill('Lost', 'new', rejected)],
    records: [],
  },
  {
    why: 'With several fields, the result says which landed and which did not.',
    html:
      field('First') + field('Locked', 'readonly') + field('Secret', 'type=password') + field('Last') + RECORD_CHANGES,
    steps: [
      {
        do: 'fill',
        values: { First: 'a', Locked: 'b', Secret: 'c', Last: 'd' },
        error: 'not_editable',
        has: ['2 of 4 fields landed', '"error":"secret_field"'],
      },
    ],
    records: ['First=a', 'Last=d'],
  },
  {
    why: 'A later field that wipes an earlier one makes that one a rejection.',
    html: field('City', 'id=city') + field('Country', `oninput="city.value = ''"`),
    steps: [{ do: 'fill', values: { City: 'Oslo', Country: 'Norway' }, ...rejected, has: ['1 of 2 fields landed'] }],
    records: [],
  },
  {
    why: 'A field that an earlier one enables is filled in the same call.',
    html:
      field('Gift', 'type=checkbox value=on onchange="note.disabled = !checked"') +
      field('Note', 'id=note disabled') +
      RECORD_CHANGES,
    steps: [{ do: 'fill', values: { Gift: true, Note: 'Enjoy' } }],
    records: ['Gift=on', 'Note=Enjoy'],
  },
  {
    why: 'A line break never submits a form, and is kept in a text area.',
    html: `<form onsubmit="record('submitted'); return false" onkeydown="if (event.key === 'Enter') record('Enter')">${field('Line')}<textarea aria-label=Lines></textarea><button>Go</button></form>${RECORD_CHANGES}`,
    steps: [fill('Line', 'one\ntwo', rejected), fill('Line', '\n', rejected), fill('Lines', 'one\r\n\ntwo\t.')],
    records: ['Lines=one\n\ntwo\t.'],
  },
  {
    why: 'An empty value clears a field and an editor.',
    html: `${field('Name', 'value=old')}<div id=ed contenteditable aria-label=Text><p>one<p>two</div><button onclick="record(ed.textContent.length)">Save</button>${RECORD_CHANGES}`,
    steps: [{ do: 'fill', values: { Name: '', Text: '' } }, activate('Save')],
    records: ['Name=', '0'],
  },
  {
    why: 'A plain editor takes lines, and markup stays text.',
    html: `<div id=ed contenteditable aria-label=Text><b>old</b><p>more</div><button onclick="record(ed.innerText.split(/\\n+/) + ed.querySelectorAll('i').length)">Save</button>`,
    steps: [fill('Text', 'a <i>b</i>\nc'), activate('Save')],
    records: ['a <i>b</i>,c0'],
  },
  {
    why: 'An editor that refuses all input is a rejection.',
    html: '<div contenteditable aria-label=Text onbeforeinput="return false">old</div>',
    steps: [fill('Text', 'new', rejected)],
    records: [],
  },
  {
    why: 'Text never goes to a field that took the focus away.',
    html: field('Decoy', 'onfocus="other.focus()"') + field('Other', `id=other oninput="record('typed into other')"`),
    steps: [fill('Decoy', 'text', { error: 'not_reachable' })],
    records: [],
  },
  {
    why: 'A field that turns into a password as it gets the focus is not filled.',
    html: field('Phrase', `onfocus="type = 'password'" oninput="record('typed')"`),
    steps: [fill('Phrase', 'text', { error: ['secret_field', 'element_changed'] })],
    records: [],
  },
  {
    why: 'A field behind a modal dialog or a cover is not filled.',
    html: `${field('Name', `oninput="record('typed')"`)}<dialog id=d aria-label=Terms>Read first</dialog><script>change = () => d.showModal()</script>`,
    steps: [change, fill('Name', 'x', { error: 'not_reachable', has: ['Terms'] })],
    records: [],
  },
  {
    why: 'Styled checkboxes, radios and switches are clicked only when they differ.',
    html: `<label><input type=checkbox style="display:none" onchange="record('box ' + checked)"><span>Agree</span></label>
      <label><input type=radio name=r checked>Tea</label><label><input type=radio name=r style="position:absolute;opacity:0" onchange="record('coffee')">Coffee</label>
      <div role=switch aria-checked=false tabindex=0 onclick="record('switch ' + (this.ariaChecked = this.ariaChecked !== 'true'))">Dark</div>`,
    steps: [
      { do: 'fill', values: { Agree: true, Coffee: true, Dark: true } },
      { do: 'fill', values: { Agree: true, Coffee: true, Dark: false } },
      fill('Coffee', false, rejected),
      fill('Agree', 'perhaps', rejected),
    ],
    records: ['box true', 'coffee', 'switch true', 'switch false'],
  },
  {
    why: 'A checkbox whose label holds a link is ticked without following it.',
    html: `<label><input type=checkbox hidden onchange="record('ticked')">Yes: <a href="#terms" onclick="record('followed')">the long terms of this site</a></label>`,
    steps: [fill('Yes: the long terms of this site', true)],
    records: ['ticked'],
  },
  {
    why: 'A checkbox that refuses the click is a rejection.',
    html: field('Agree', 'type=checkbox onclick="return false"'),
    steps: [fill('Agree', true, rejected)],
    records: [],
  },
  {
    why: 'A list takes several labels, and an ambiguous label needs its group.',
    html: `<select multiple aria-label=Days onchange="record([...selectedOptions].map((o) => o.label))"><option selected>Mon<option>Tue<option>Wed</select>
      <select aria-label=Town onchange="record(value)"><option>None<optgroup label=North><option value=n>Newton</optgroup><optgroup label=South><option value=s>Newton</optgroup></select>`,
    steps: [
      fill('Days', ['Wed', 'Tue']),
      fill('Town', 'Newton', { ...rejected, has: ['South > Newton'] }),
      fill('Town', 'South > Newton'),
      activate('Town', { error: 'invalid_request' }),
    ],
    records: ['Tue,Wed', 's'],
  },
  {
    why: 'A select that puts its choice back is a rejection.',
    html: '<select aria-label=Size onchange="selectedIndex = 0"><option>Small<option>Large</select>',
    steps: [fill('Size', 'Large', rejected)],
    records: [],
  },
  {
    why: 'Suggestions that wait for a key to come up are shown, and picked with the keyboard.',
    html: `${field('Town', 'id=f autocomplete=off')}<p id=list></p><script>f.onkeyup = (e) => { if (e.key !== 'Enter') list.textContent = f.value + 'ford'; };
      f.onblur = () => { list.textContent = ''; }; f.onkeydown = (e) => e.key === 'Enter' && record(list.textContent)</script>`,
    steps: [fill('Town', 'Ox', { has: ['Oxford'] }), waitFor('Oxford'), press('Town', 'Enter')],
    records: ['Oxford'],
  },
  {
    why: 'An inline editor that closes on blur stays open for its Enter.',
    html: `<button onclick="f.hidden = false; f.focus()">Rename</button><input id=f aria-label=Title hidden onblur="hidden = true" onkeydown="if (event.key === 'Enter') record(value)">`,
    steps: [activate('Rename'), snapshot(), fill('Title', 'Plans'), press('Title', 'Enter')],
    records: ['Plans'],
  },
  {
    why: 'What is no field is refused, with the way round.',
    html: '<div role=combobox tabindex=0 aria-label=Size aria-expanded=false>Small</div><button>Go</button>',
    steps: [
      fill('Size', 'Large', { error: 'not_editable', has: ['activate'] }),
      fill('Go', 'x', { error: 'not_editable' }),
    ],
    records: [],
  },
  {
    why: 'A value that a debounced check puts back is a rejection.',
    html: field('Code', `value=old oninput="clearTimeout(window.t); t = setTimeout(() => { value = 'old'; }, 400)"`),
    steps: [fill('Code', 'new', rejected)],
    records: [],
  },
  {
    why: 'A mask that draws its pattern on focus and reads keys as they go down is typed into.',
    html: `${field('Day', 'id=f')}<button onclick="record(f.value)">Save</button><script>let digits = '';
      const draw = () => { let at = 0; f.value = '##/##'.replace(/#/g, () => digits[at++] ?? '_'); };
      f.onfocus = f.oninput = draw;
      f.onkeydown = (e) => { e.preventDefault(); if (/^\\d$/.test(e.key)) digits += e.key; if (e.key === 'Backspace') digits = ''; draw(); }</script>`,
    steps: [fill('Day', '2802', { has: ['holds "28/02"'] }), activate('Save')],
    records: ['28/02'],
  },
  {
    why: 'A mask that formats as the field is left, or adds a unit, is success.',
    html:
      field('Price', `onblur="value = '$' + Number(value.replace('$', '')).toFixed(2)"`) +
      field('Weight', `onblur="value = parseFloat(value) + ' kg'"`) +
      field('Plate', 'oninput="value = value.toUpperCase()"') +
      field('Order', `oninput="value = 'PO-' + value.replace(/\\D/g, '')"`),
    steps: [
      fill('Price', '12.5', { has: ['holds "$12.50"'] }),
      fill('Weight', '7', { has: ['holds "7 kg"'] }),
      fill('Plate', 'ab 12', { has: ['holds "AB 12"'] }),
      fill('Order', '4471', { has: ['holds "PO-4471"'] }),
    ],
    records: [],
  },
  {
    why: 'A number that the page clamps or rounds is a rejection.',
    html:
      field('Seats', 'type=number onchange="value = Math.min(value, 9)"') +
      field('Rate', 'type=number onblur="value = Math.round(value)"'),
    steps: [fill('Seats', 12, { ...rejected, has: ['holds "9"'] }), fill('Rate', 2.5, rejected)],
    records: [],
  },
  {
    why: 'Boxes that pass the focus on as they fill up each take their own part.',
    html: `${['A', 'B', 'C'].map((name) => `<input aria-label=${name} maxlength=2 oninput="value.length === 2 && nextSibling.focus()">`).join('')}<button onclick="record([...document.querySelectorAll('input')].map((f) => f.value))">Save</button>`,
    steps: [{ do: 'fill', values: { A: '12', B: '34', C: '56' } }, activate('Save')],
    records: ['12,34,56'],
  },
  {
    why: 'A field under its own floating label or placeholder is filled.',
    html: `<div style="position:relative">${field('Town', 'id=f')}<label for=f style="position:absolute;inset:0">Town</label></div>
      <div style="position:relative;width:200px" onclick="g.focus()"><input id=g aria-label=Street style="width:190px"><span style="position:absolute;inset:0">Your street</span></div>${RECORD_CHANGES}`,
    steps: [snapshot({ lacks: ['unreachable'] }), { do: 'fill', values: { Town: 'Oslo', Street: 'Kirkeveien' } }],
    records: ['Town=Oslo', 'Street=Kirkeveien'],
  },
  {
    why: 'A field that is read-only until it has the focus is filled.',
    html: field('Email', `readonly onfocus="removeAttribute('readonly')"`) + RECORD_CHANGES,
    steps: [fill('Email', 'x', { error: 'not_editable' }), activate('Email'), fill('Email', 'ada@example.test')],
    records: ['Email=ada@example.test'],
  },
  {
    why: 'A field that the suggestions of the one before lie over is filled in the same call.',
    html: `<style>input { display: block; box-sizing: border-box; height: 22px }</style>
      <div style="position:relative">${field('From', 'oninput="menu.hidden = false" onblur="menu.hidden = true"')}${field('To')}
      <ul id=menu role=listbox hidden style="position:absolute;inset:24px 0 -20px;margin:0;background:#fff"><li role=option>Oslo</ul></div>${RECORD_CHANGES}`,
    steps: [{ do: 'fill', values: { From: 'Os', To: 'Bergen' } }],
    records: ['From=Os', 'To=Bergen'],
  },
  {
    why: 'Suggestions of a plain field stay open, though they close on blur.',
    html: `${field('Town', 'id=f')}<div id=list style="cursor:pointer" onmousedown="record(textContent)"></div>
      <script>f.oninput = () => setTimeout(() => { list.textContent = f.value + 'ford'; }, 20); f.onblur = () => setTimeout(() => { list.textContent = ''; }, 100)</script>`,
    steps: [fill('Town', 'Ox'), waitFor('Oxford'), snapshot(), activate('Oxford')],
    records: ['Oxford'],
  },
  {
    why: 'Suggestions that a plain field shows at once stay open.',
    html: `${field('Town', `oninput="menu.textContent = value + 'ford'" onblur="menu.textContent = ''"`)}<div id=menu style="cursor:pointer" onmousedown="record(textContent)"></div>`,
    steps: [fill('Town', 'Ox'), snapshot(), activate('Oxford')],
    records: ['Oxford'],
  },
  {
    why: 'A field that completes the word inline has kept what was given, and says what it holds.',
    html: field(
      'Town',
      `role=combobox aria-autocomplete=both oninput="const n = value.length; if ('Oxford'.startsWith(value)) { value = 'Oxford'; setSelectionRange(n, 6); }"`,
    ),
    steps: [fill('Town', 'Ox', { has: ['holds "Oxford"'] })],
    records: [],
  },
  {
    why: 'A field that empties itself is a rejection, and the reply shows where the text went.',
    html: field('Tags', `onchange="this.before('#' + value); record(value); value = ''"`),
    steps: [fill('Tags', 'urgent', { ...rejected, has: ['#urgent'] })],
    records: ['urgent'],
  },
  {
    why: 'A checkbox is ticked under its own drawing, off the page, or with a label that has no words.',
    html: `<style>i { display: inline-block; width: 18px; height: 18px; border: 1px solid; background: #fff }</style>
      <p style="position:relative"><label><input type=checkbox aria-label=Under><i style="position:absolute;left:0"></i> Under</label>
      <p><input id=b type=checkbox aria-label=Away style="position:absolute;left:-9999px"><label for=b>Away</label>
      <p><input id=c type=checkbox aria-label=Switch style="appearance:none;width:0;height:0"><label for=c><i></i></label>
      <p style="position:relative;width:20px" onclick="event.target === d || d.click()"><input id=d type=checkbox aria-label=Wrapped style="position:absolute;opacity:0;pointer-events:none"><i></i>
      <script>onchange = (e) => record(e.target.ariaLabel)</script>`,
    steps: [
      snapshot({ lacks: ['unreachable'] }),
      { do: 'fill', values: { Under: true, Away: true, Switch: true, Wrapped: true } },
    ],
    records: ['Under', 'Away', 'Switch', 'Wrapped'],
  },
  {
    why: 'A half-checked box ends as asked, and a label that rewords itself is no fault.',
    html: `<label><input id=a type=checkbox>All</label><label><input type=checkbox onchange="nextSibling.data = 'Alerts on'">Alerts off</label>
      <button onclick="record(a.checked + ' ' + a.indeterminate)">Save</button><script>a.indeterminate = true</script>`,
    steps: [fill('All', false), fill('Alerts off', true), activate('Save')],
    records: ['false false'],
  },
  {
    why: 'A select that an earlier one fills from the server takes its option in the same call.',
    html: `<select aria-label=Land onchange="fetch('/towns').then(() => { town.innerHTML = '<option>None<option>Oslo'; })"><option>None<option>Norway</select>
      <select id=town aria-label=Town><option>None</select>${RECORD_CHANGES}`,
    steps: [{ do: 'fill', values: { Land: 'Norway', Town: 'Oslo' } }],
    records: ['Land=Norway', 'Town=Oslo'],
  },
  {
    why: 'An editor takes new text over an old one with a mention, and keeps spaces and blank lines.',
    html: `<div id=ed contenteditable aria-label=Text style="white-space:pre-wrap"><span contenteditable=false>@Ada</span> old <span contenteditable=false>@Bo</span></div>
      <div id=plain contenteditable=plaintext-only aria-label=Plain>old</div><button onclick="record(ed.innerText + '|' + plain.innerText)">Save</button>`,
    steps: [{ do: 'fill', values: { Text: '  a  b', Plain: 'one\ntwo' } }, activate('Save')],
    records: ['  a  b|one\ntwo'],
  },
  {
    why: 'An editor that sends on a new paragraph is never given one.',
    html: `<div contenteditable aria-label=Chat id=ed onbeforeinput="if (/Paragraph/.test(event.inputType)) record('sent')" oninput="if (/Paragraph/.test(event.inputType)) record('sent')"></div><button onclick="record(ed.innerText.split(/\\n+/))">Save</button>`,
    steps: [fill('Chat', 'one\ntwo'), activate('Save')],
    records: ['one,two'],
  },
  {
    why: 'An empty editor whose placeholder is drawn by a style, and a design-mode frame, take text.',
    html: `<style>#ed:empty::before { content: attr(data-placeholder) }</style><div id=ed contenteditable data-placeholder="Say something"></div>
      <iframe id=f srcdoc="<body aria-label=Page onload=&quot;document.designMode = 'on'&quot;>old"></iframe><button onclick="record(ed.innerText + f.contentDocument.body.innerText)">Save</button>`,
    steps: [waitFor('Page'), snapshot(), fill('Say something', 'one'), fill('Page', 'two'), activate('Save')],
    records: ['onetwo'],
  },
  {
    why: 'A field in a form that is drawn again on each input is still filled once.',
    html: `<div id=box></div><script>let kept = ''; const draw = () => { box.innerHTML = '<input aria-label=Name>'; box.firstChild.value = kept; box.firstChild.focus(); };
      box.oninput = (e) => { record(kept = e.target.value); draw(); }; draw()</script>`,
    steps: [fill('Name', 'Ada')],
    records: ['Ada'],
  },
  {
    why: 'A transparent checkbox that lies over its drawing, with no label, is ticked.',
    html: `<span style="position:relative"><input type=checkbox aria-label=Agree style="position:absolute;opacity:0" onchange="record(checked)">☐</span>`,
    steps: [fill('Agree', true), activate('Agree')],
    records: ['true', 'false'],
  },
];
