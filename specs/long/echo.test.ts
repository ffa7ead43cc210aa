// The sealed words coming back confirm a send whose `expect` was a wrong guess, but only as new content.
import { afterEach, beforeAll, expect, test } from 'vitest';
import { FORM, FormDesk, redirect, scripted, TITLE } from '../support/form-desk.ts';
import { refIn } from '../support/index.ts';

let desk: FormDesk;
beforeAll(async () => {
  desk = await FormDesk.start();
});
afterEach(() => desk.sender.settleAll());

const leadsTo = (done) => ({ page: FORM, add: redirect('done'), done });
const FILLED = FORM.replace('name=title', `name=title value="${TITLE}"`);
const LISTS = 'await add(); list.appendChild(document.createElement("li")).textContent = box.value;';

test.each([
  ['a heading after a redirect', leadsTo(`<h1>${TITLE} <span>#4</span></h1><p>Opened just now</p>`), 'Task created'],
  ['a notice of success', leadsTo(`<p class="flash success">Die Aufgabe „${TITLE}“ wurde erstellt.</p>`), undefined],
  [
    "a new item of the page's own list",
    { page: scripted(`${LISTS} box.value = ""`, '<ul id=list><li>Other</ul>'), add: '{}' },
    undefined,
  ],
])('%s confirms', async (_name, routes, guess) => {
  const receipt = await desk.submit(routes, guess);
  expect(receipt).toMatchObject({ outcome: 'sent', evidence: 'echo', text: expect.stringContaining(TITLE) });
});

test.each([
  ['a bare 200', { page: FORM, add: '<p>Hello</p>' }],
  ['a preview that answers the POST', { page: FORM, add: `<h1>${TITLE}</h1><button>Publish</button>` }],
  ['the form again, with its values', { page: FORM, add: `<p>${TITLE}</p><p>ist vergeben</p>${FILLED}` }],
  ['the form again, after a redirect', leadsTo(`<h1>${TITLE}</h1>${FORM}`)],
  [
    'a second step that carries the values',
    leadsTo(`<h1>${TITLE}</h1><form><input type=hidden value="${TITLE}"></form>`),
  ],
  ['an alert', leadsTo(`<div role=alert><b>${TITLE}</b></div>`)],
  ['a sentence that may be a complaint', leadsTo(`<p>„${TITLE}“ gibt es schon</p>`)],
  ['a heading over a refusal', leadsTo(`<h1>${TITLE}</h1><p>That name is already taken.</p>`)],
  ['a list that may hold an older item', leadsTo(`<h1>Tasks</h1><ul><li>${TITLE}</ul>`)],
  [
    'cards that may hold an older item',
    leadsTo(`<div class=card><h3>${TITLE}</h3></div><div class=card><h3>Other</h3></div>`),
  ],
  [
    'a list that held one',
    { page: scripted(`${LISTS} box.value = ""; say("Hm")`, `<ul id=list><li>${TITLE}</ul>`), add: '{}' },
  ],
  ['a form that was not emptied', { page: scripted(LISTS, '<ul id=list></ul>'), add: '{}' }],
  [
    'a heading under a dialog',
    leadsTo(
      `<h1>${TITLE}</h1><div role=dialog style="position:fixed;inset:0;background:#fff"><button>OK</button></div>`,
    ),
  ],
  ['a quotation', leadsTo(`<p>Kein Platz mehr für:</p><blockquote>${TITLE}</blockquote>`)],
  ['a page that asks for a password', leadsTo(`<h1>${TITLE}</h1><input type=password aria-label=Passwort>`)],
  ['an older item', leadsTo(`<h1>${TITLE}</h1><p>Created 2 years ago</p>`)],
  [
    'a row that is taken back',
    {
      page: scripted(`${LISTS} box.value = ""; await pause(1000); list.remove(); say("Hm")`, '<ul id=list></ul>'),
      add: '{}',
    },
  ],
  [
    'a row that is marked as not delivered',
    {
      page: scripted(`${LISTS} box.value = ""; list.innerHTML += "<li>Not delivered"`, '<ul id=list></ul>'),
      add: '{}',
    },
  ],
  ['a page that sent nothing', { page: scripted('say(box.value); box.value = ""') }],
])('%s does not', async (_name, routes) => {
  expect((await desk.submit(routes)).outcome).toBe('unknown');
});

test('a refusal that quotes the sealed words does not confirm them as `expect` either', async () => {
  const receipt = await desk.submit(leadsTo(`<h1>${TITLE}</h1><p>is already taken</p>`), TITLE);
  expect(receipt).toMatchObject({ outcome: 'unknown', reason: 'site_error' });
});

test('a box that commits on Enter is sealed with `key`, and others may write in its log meanwhile', async () => {
  const { sender } = desk;
  const form = await desk.open({
    page: `<h1>Removals</h1><ol id=rows><li>Ann: hello</ol><textarea id=box aria-label=Title></textarea><p id=who></p><script>
      setInterval(() => (who.textContent = who.textContent ? '' : 'Dana is typing…'), 150);
      const show = (text) => { rows.appendChild(document.createElement('li')).textContent = text; };
      setInterval(() => rows.children.length < 200 && show('Ann: still there?'), 200);
      box.onkeydown = async (event) => {
        if (event.key !== 'Enter') return;
        event.preventDefault();
        await fetch('add', { method: 'POST', body: box.value });
        show('Me: ' + box.value);
        box.value = '';
      };</script>`,
    add: '{}',
  });
  const sealed = await sender.submit({ ref: refIn(form.page, 'Title'), key: 'Enter' });
  expect(sealed.payload).toMatchObject({
    key: 'Enter',
    control: 'Title',
    context: 'Removals',
    fields: [{ value: TITLE }],
  });
  await expect.poll(() => sender.approvals.waitingText()).toMatch(/Enter in\s+Title/);
  expect(await sender.approve(sealed)).toMatchObject([{ outcome: 'sent', evidence: 'echo' }]);
  expect(form.posts()).toEqual([TITLE]);
});
