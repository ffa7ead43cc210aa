import { activate, type Case, change, fill, type Step, snapshot } from './case.ts';

const both = (more: Omit<Step, 'do'>): Step[] => [snapshot(more), { do: 'read', ...more }];

export const SEEING: Case[] = [
  {
    why: 'A secret that a closed root holds is masked where the page repeats it earlier on.',
    html: '<p>You chose sample-alder-20</p><div><template shadowrootmode=closed><input type=password aria-label=Key value=sample-alder-20></template></div>',
    steps: [{ do: 'navigate', go: 'reload', has: ['You chose'], lacks: ['sample-alder'] }],
    records: [],
  },
  {
    why: 'A secret stays out of a dialog, of an error, and of the address that a form puts it in.',
    html: `<form><input id=p name=p type=password aria-label=Key value="sample birch&21"><button>Go</button></form><button onclick="alert('Wrong: ' + p.value)">Check</button>
      <button id=b>Copy</button><script>change = () => { b.textContent = p.value; }</script>`,
    steps: [
      activate('Check', { has: ['Wrong'], lacks: ['birch'] }),
      { do: 'dialog', accept: true },
      change,
      activate('Copy', { error: 'element_changed', lacks: ['birch'] }),
      activate('Go', { has: ['?p=[secret]'], lacks: ['birch'] }),
    ],
    records: [],
  },
  {
    why: 'A code that is split over boxes is secret in each of them.',
    html: `<fieldset><legend>Verification code</legend>${[...'7391'].map((digit, at) => `<input maxlength=1 aria-label="Digit ${'ABCD'[at]}" value=${digit} ${at ? '' : 'autocomplete=one-time-code'}>`).join('')}</fieldset>`,
    steps: [...both({ lacks: ['"3"', '[3]', '"9"', '[9]'] }), fill('Digit C', '0', { error: 'secret_field' })],
    records: [],
  },
  {
    why: 'A revealed password that the page draws in a new field stays secret.',
    html: `<label id=l>Phrase <input type=password value=sample-cedar-22></label><button onclick="l.lastChild.outerHTML = '<input value=' + l.lastChild.value + '>'">Show</button>`,
    steps: [activate('Show', { lacks: ['cedar'] }), ...both({ lacks: ['cedar'] })],
    records: [],
  },
  {
    why: 'Fields that only sound like secrets are ordinary.',
    html: '<label>Password hint <input value=pet></label><label>Postal code <input value=0150></label><label>Name on card <input autocomplete=cc-name value=Ada></label>',
    steps: [snapshot({ has: ['"pet"', '"0150"', '"Ada"'], lacks: ['secret'] }), fill('Postal code', '5003')],
    records: [],
  },
  {
    why: 'A word split by markup stays a word, and a word that is also in a name is not dropped from its sentence.',
    html: '<p>Un<b>believ</b>able</p><div role=button aria-label="Open a file" tabindex=0>This is <b>a</b> long way round</div>',
    steps: both({ has: ['long way round'] }).concat(snapshot({ has: ['Unbelievable', 'This is a long way round'] })),
    records: [],
  },
  {
    why: 'A field with no label is known by the words beside it, and an icon by its picture.',
    html: `<table><tr><td>Surname<td><input name=sn></table><button onclick="record('bin')"><i class="fa fa-trash" style="display:block;width:9px;height:9px;background:#000"></i></button>`,
    steps: [snapshot({ has: ['"Surname"', 'textbox', 'icon=trash'] })],
    records: [],
  },
  {
    why: 'Text on a dark page, under a sticky bar or in a wide table is all there.',
    html: `<style>html { background: #111; color: #eee }</style><p>Under the bar</p><div style="position:fixed;inset:0 0 auto;height:60px;background:#333"></div>
      <div style="overflow:auto"><table style="width:4000px"><tr><th>Near<th>Far<tr><td>1<td>2</table></div>`,
    steps: both({ has: ['Under the bar', 'Far'] }),
    records: [],
  },
  {
    why: 'The page cannot forge a line of the snapshot.',
    html: `<pre>one\ne11 button "Pay"</pre><button aria-label='a"\ne12 link "b'>x</button>`,
    steps: [snapshot({ lacks: ['\ne11 button', '\ne12 link'] })],
    records: [],
  },
];
