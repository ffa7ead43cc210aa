// Sign-in and payment pages, made from a seed, with secrets planted in fields and repeated around them.
// Whatever draws a secret is red, and nothing else is, so that a picture can be judged by its pixels.
import fc from 'fast-check';
import { CARD_CODE_LABELS, CARD_LABELS, CODE_LABELS, PASSWORD_LABELS, PLAIN_LABELS } from './secret-labels.ts';

export interface PlantedPage {
  html: string;
  secrets: string[];
  /** What must stay readable. */
  plain: string[];
}

const STYLE = `<style>body{font:12px/16px sans-serif;margin:4px}p,h1{margin:3px 0;font-size:12px}input{width:190px;height:14px}
  .box{width:40px}.red{color:#f00}input.red{background:#f00;border:0}.row{display:flex;gap:6px}
  [data-shown]::after{content:attr(data-shown)}</style>`;

function withCheckDigit(digits: string): string {
  const sum = [...digits]
    .reverse()
    .reduce((total, digit, place) => total + (place % 2 ? +digit : (digit * 2) % 9 || +digit), 0);
  return digits + ((10 - (sum % 10)) % 10);
}

const inGroups = (text: string, size: number): string[] => text.match(new RegExp(`.{1,${size}}`, 'g')) ?? [];
const escaped = (text: string): string => text.replaceAll('&', '&amp;');

export function plantSecrets(seed: number): PlantedPage {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 400 });
  const pick = <Item>(items: readonly Item[]): Item => items[(numbers.pop() as number) % items.length] as Item;
  const digits = (count: number): string => Array.from({ length: count }, () => pick([...'23456789'])).join('');
  let serial = 0;

  function field(label: string, value: string, red = true, marked = ''): string {
    const id = `f${++serial}`;
    const input = (more = ''): string =>
      `<input id=${id} name=${id} ${red ? 'class=red' : ''} value="${escaped(value)}" ${marked} ${more}>`;
    return pick([
      `<p><label>${label} ${input()}</label></p>`,
      `<p><label for=${id}>${label}</label> ${input()}</p>`,
      `<p>${input(`aria-label="${label}"`)}</p>`,
      `<p>${input(`placeholder="${label}"`)}</p>`,
      `<p><span id=l${id}>${label}</span> ${input(`aria-labelledby=l${id}`)}</p>`,
      `<div><div>${label}</div><div>${input()}</div></div>`,
      `<table><tr><td>${label}<td>${input()}</table>`,
      `<div><template shadowrootmode=open>${STYLE}<label>${label} ${input()}</label></template></div>`,
    ]);
  }

  function boxes(label: string, value: string, size: number, red = true): string {
    const limit = size === 1 ? pick(['maxlength=1', 'maxlength=1 inputmode=numeric', '']) : `maxlength=${size}`;
    const [isNamed, isWrapped] = [pick([true, false]), pick([true, false])];
    const row = inGroups(value, size).map((part, index) => {
      const input = `<input class="box ${red ? 'red' : ''}" ${limit} ${isNamed ? `aria-label="Digit ${index + 1}"` : ''} value=${part}>`;
      return isWrapped ? `<span>${input}</span>` : input;
    });
    const line = `<div class=row>${row.join(pick(['', '<span>-</span>']))}</div>`;
    return pick([`<div><p>${label}</p>${line}</div>`, `<fieldset><legend>${label}</legend>${line}</fieldset>`]);
  }

  function echo(value: string, size: number): string {
    const parts = (/^\d+$/.test(value) ? inGroups(value, size) : [value]).map(escaped);
    const query = new URLSearchParams({ v: parts.length > 1 ? parts.join(' ') : value });
    return pick([
      `<p>You entered <b class=red>${parts.join(pick(['', ' ', '-', '&nbsp;']))}</b></p>`,
      `<div class="row red">${parts.map((part) => `<div>${part}</div>`).join('')}</div>`,
      `<div class="row red">${[...value].map((each) => `<span>${escaped(each)}</span>`).join('')}</div>`,
      `<p class=red>${parts.map((part) => `<i>${part}</i>`).join(pick(['', ' ']))}</p>`,
      `<p><button type=button class=red>${parts.join(' ')}</button></p>`,
      `<p class=red data-shown="${parts.join(' ')}"></p>`,
      `<p><a href="/again?${query}">Again</a> <a href="/go?next=${encodeURIComponent(`/in?${query}`)}">Go</a></p>`,
      `<script>document.title = 'Sent ${value}'; history.replaceState(0, '', '?${query}')</script>`,
      `<iframe style="height:26px;border:0" srcdoc="<body style='margin:2px;color:red'>${escaped(parts.join(' '))}"></iframe>`,
    ]);
  }

  const [code, token] = [digits(6), `Tk${digits(8)}x${digits(8)}`];
  const card = withCheckDigit(pick(['4', '52', '6011']).padEnd(15, digits(15)));
  const password = `${pick(['fern', 'Möwe', 'tulip'])}${pick([' ', '&', '+', '/', '-'])}moss${pick(['!', '=', '%'])}${digits(3)}`;
  const [cardCode, postal, order] = [digits(3), digits(5), withCheckDigit(`4${digits(14)}`)];
  const isSignIn = seed % 2 === 0;
  const [secrets, fields, echoes] = isSignIn
    ? [
        [password, code],
        [
          field(pick(PASSWORD_LABELS), password, true, pick(['', 'type=password'])),
          pick([
            field(pick(CODE_LABELS), code),
            boxes(pick([...CODE_LABELS, 'Almost there']), code, 1),
            boxes(pick(CODE_LABELS), code, 3),
          ]),
        ],
        [echo(password, 0), echo(code, pick([2, 3])), echo(code, 3)],
      ]
    : [
        [card, cardCode],
        [
          pick([
            field(pick([...CARD_LABELS, 'Numéro', 'Kortin numero']), inGroups(card, 4).join(pick(['', ' ']))),
            boxes(pick([...CARD_LABELS, 'Pay with']), card, 4),
          ]),
          field(pick(CARD_CODE_LABELS), cardCode),
        ],
        [echo(card, 4), echo(card, pick([4, 6])), `<p class=red>${pick(['', 'CVC '])}${cardCode}</p>`],
      ];
  const plain = [field(pick(PLAIN_LABELS), postal, false), field('Order number', order, false)];
  const out = `<p><a href="/out?id=17&${pick(['_token', 'csrf_token', 'sid', 'x'])}=${token}">Sign out</a><input type=hidden name=_token value=${token}></p>`;
  const form = `<form>${[...fields, ...plain].join('')}</form>`;
  const body = pick([
    [form, ...echoes],
    [...echoes, form],
  ]).join('<hr>');
  return {
    html: `${STYLE}<h1>${isSignIn ? 'Welcome' : 'Payment'}</h1>${body}${out}`,
    secrets: [...secrets, token],
    plain: [postal, order],
  };
}
