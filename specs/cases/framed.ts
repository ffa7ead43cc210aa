import { activate, type Case, change, fill, press, snapshot, waitFor } from './case.ts';

/** One page plays every part: `depth` frames deep, each on the other site from the last. */
function nested(depth: number, inner: string, around = '', frameStyle = ''): string {
  return `<script>const level = Number(location.search.slice(1));
    const next = (level % 2 ? 'http://127.0.0.1:' + location.port : 'OTHER_SITE') + location.pathname + '?' + (level + 1);
    document.write(level === ${depth} ? ${JSON.stringify(inner)} : (level ? '' : ${JSON.stringify(around)})
      + '<iframe style="margin:30px;border:9px solid;padding:7px;width:80%;height:' + (400 - 150 * level) + 'px;${frameStyle}" src="' + next + '"></iframe>');
    change = () => { cover.hidden = false; }</script>`;
}

const FORM = `<form onsubmit="record('sent ' + f.value); return false"><input id=f aria-label=Note><button>Keep</button></form>`;
const SHOWN = [waitFor('Keep'), snapshot()];

export const FRAMED: Case[] = [
  {
    why: 'A form two sites deep and far down the page is filled, clicked and keyed.',
    html: nested(2, FORM, '<div style="height:200vh"></div>'),
    steps: [...SHOWN, activate('Keep'), fill('Note', 'deep'), press('Note', 'Enter')],
    records: ['sent ', 'sent deep'],
  },
  {
    why: 'A button in a scaled frame is hit.',
    html: nested(1, FORM, '', 'scale:.6'),
    steps: [...SHOWN, activate('Keep')],
    records: ['sent '],
  },
  {
    why: 'A frame that the page around it covers takes neither click nor text.',
    html: nested(1, FORM, `<div id=cover hidden style="position:fixed;inset:0" onclick="record('cover')"></div>`),
    steps: [
      ...SHOWN,
      change,
      activate('Keep', { error: 'not_reachable' }),
      fill('Note', 'x', { error: 'not_reachable' }),
    ],
    records: [],
  },
  {
    why: "A chooser button in another site's frame takes a file.",
    html: nested(
      1,
      `<button onclick="f.click()">Keep</button><input id=f type=file hidden onchange="record(files[0].name)">`,
    ),
    steps: [...SHOWN, { do: 'upload', name: 'Keep', file: { name: 'a.txt', text: 'a' } }],
    records: ['a.txt'],
  },
  {
    why: 'An editor that is a whole frame takes text.',
    html: `<iframe id=f srcdoc="<body contenteditable aria-label=Body><p>old"></iframe><button onclick="record(f.contentDocument.body.innerText.split(/\\n+/))">Keep</button>`,
    steps: [waitFor('Body'), snapshot(), fill('Body', 'one\ntwo'), activate('Keep')],
    records: ['one,two'],
  },
  {
    why: 'A link that loads its own frame gives what the frame now shows.',
    html: `<iframe srcdoc="<a href=/elsewhere>Keep</a>"></iframe>`,
    steps: [...SHOWN, activate('Keep', { has: ['Nothing here'] })],
    records: [],
  },
];
