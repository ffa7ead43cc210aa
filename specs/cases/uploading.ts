import { activate, type Case, type Step } from './case.ts';

const TAKE = `<script>const take = async (files) => { for (const f of [...files]) record([f.name, f.type, await f.text()].join(' ')); }</script>`;
const note = { name: 'note.txt', text: 'hello' };
const upload = (name: string, more?: object): Step => ({ do: 'upload', name, file: note, ...more });
const TAKEN = ['note.txt text/plain hello'];

export const UPLOADING: Case[] = [
  {
    why: 'An input takes several files, an empty one too, and only if it allows several.',
    html: `${TAKE}<input type=file aria-label=One onchange="take(files)"><input type=file multiple aria-label=Many onchange="take(files)"><input type=file disabled aria-label=Off>`,
    steps: [
      upload('One', { files: [note, note], error: 'not_editable' }),
      upload('Off', { error: 'not_editable' }),
      upload('Many', { files: [note, { name: 'Empty.PDF', text: '' }] }),
    ],
    records: [...TAKEN, 'Empty.PDF application/pdf '],
  },
  {
    why: 'A button that makes its input on the spot, a moment later, takes a file.',
    html: `${TAKE}<button onclick="setTimeout(() => Object.assign(document.createElement('input'), { type: 'file', onchange: (e) => take(e.target.files) }).click(), 50)">Attach</button>`,
    steps: [upload('Attach')],
    records: TAKEN,
  },
  {
    why: 'A drop zone with no input takes a file.',
    html: `${TAKE}<div role=region aria-label=Zone tabindex=0 style="height:90px" ondragover="return false" ondrop="take(event.dataTransfer.files); return false" onclick="record('clicked')">Drop here</div>`,
    steps: [upload('Zone')],
    records: TAKEN,
  },
  {
    why: 'A drop zone that is also a button takes a file.',
    html: `${TAKE}<div role=button style="height:90px" ondragover="return false" ondrop="take(event.dataTransfer.files); return false">Drop here</div>`,
    steps: [upload('Drop here')],
    records: TAKEN,
  },
  {
    why: 'A page that swallows stray drops does not make a button look like a drop zone.',
    html: `<button>Help</button><script>document.ondragover = document.ondrop = () => false</script>`,
    steps: [upload('Help', { error: 'not_editable' })],
    records: [],
  },
  {
    why: 'A submit button is not pressed in search of a chooser.',
    html: `<form onsubmit="record('submitted'); return false"><button>Upload</button></form>`,
    steps: [upload('Upload', { error: 'not_editable' })],
    records: [],
  },
  {
    why: 'A click that opens a chooser shows none, and points to upload.',
    html: '<button onclick="f.click()">Attach</button><input id=f type=file hidden>',
    steps: [activate('Attach', { has: ['Use `upload`'] })],
    records: [],
  },
  {
    why: 'A drop zone that only its words give away takes a file.',
    html: `${TAKE}<div id=z style="border:1px solid;padding:30px">Drag your receipt here</div><script>z.addEventListener('dragover', (e) => e.preventDefault());
      z.addEventListener('drop', (e) => { e.preventDefault(); take(e.dataTransfer.files); })</script>`,
    steps: [upload('Drag your receipt here')],
    records: TAKEN,
  },
  {
    why: 'A drop zone on a page that swallows stray drops takes a file, and reads it as an item.',
    html: `${TAKE}<div aria-label=Zone style="border:2px dashed;padding:30px" ondrop="take([...event.dataTransfer.items].map((item) => item.getAsFile()))">Files</div><script>document.ondragover = document.ondrop = () => false</script>`,
    steps: [upload('Zone')],
    records: TAKEN,
  },
  {
    why: 'A transparent input over a drawing, and one in a closed root, take a file.',
    html: `${TAKE}<p style="position:relative">Pick<input type=file aria-label=Glass style="position:absolute;inset:0;opacity:0" onchange="take(files)"></p>
      <div><template shadowrootmode=closed><button onclick="nextSibling.click()">Inside</button><input type=file hidden onchange="take(files)"></template></div>`,
    steps: [upload('Glass'), upload('Inside')],
    records: [...TAKEN, ...TAKEN],
  },
];
