const NOTICE_MS = 30_000;
const one = (selector, root = document) => root.querySelector(selector);
const composerOf = (control) => control.closest('[data-composer]');

let mailbox;
let folder = 'inbox';
let opened;

/** A copy of a template, with each `data-field` given its text. */
function fromTemplate(id, fields = {}) {
  const element = one(`#${id}`).content.firstElementChild.cloneNode(true);
  for (const [name, text] of Object.entries(fields)) one(`[data-field=${name}]`, element).textContent = text;
  return element;
}

function notify(kind, text) {
  const notice = Object.assign(document.createElement('p'), { textContent: text });
  notice.dataset.notice = kind;
  one('.notices').replaceChildren(notice);
  setTimeout(() => notice.remove(), NOTICE_MS);
}

async function api(path, body) {
  const response = await fetch(`/api/${path}`, body === undefined ? {} : { method: 'POST', body });
  const result = await response.json();
  if (!response.ok) throw new Error(result.error);
  return result;
}

function showList() {
  const words = one('[type=search]').value.toLowerCase();
  const matches = ({ from, subject, body }) => `${from} ${subject} ${body}`.toLowerCase().includes(words);
  const rows = mailbox.messages.filter((message) => message.folder === folder && matches(message)).map(rowOf);
  const empty = Object.assign(document.createElement('li'), { className: 'empty', textContent: 'No messages' });
  one('.messages').replaceChildren(...(rows.length > 0 ? rows : [empty]));
  one('[data-delivered]').textContent = mailbox.delivered;
  for (const button of document.querySelectorAll('[data-folder]')) {
    button.ariaCurrent = String(button.dataset.folder === folder);
  }
}

function rowOf({ id, from, to, subject, body }) {
  const party = (folder === 'sent' ? `To ${to.join(', ')}` : from).replace(/ <.*?>/g, '');
  const row = fromTemplate('row', { party, subject: subject || '(no subject)', preview: body.slice(0, 60) });
  one('button', row).value = id;
  one('button', row).ariaCurrent = String(id === opened?.id);
  return row;
}

function showMessage(message) {
  opened = message;
  for (const row of document.querySelectorAll('[data-action=open]')) {
    row.ariaCurrent = String(row.value === String(message?.id));
  }
  if (!message) return one('main').replaceChildren();
  const { subject, from, body, attachments } = message;
  const headers = ['to', 'cc', 'bcc'].filter((header) => message[header].length > 0);
  const recipients = headers.map((header) => `${header} ${message[header].join(', ')}`).join(' · ');
  const files = attachments.map(({ name, size }) => `Attached: ${name} (${size} bytes)`).join(' · ');
  one('main').replaceChildren(fromTemplate('message', { subject, from, recipients, body, files }));
}

/** Fetches the mailbox, and shows a folder with its first message open. */
async function showFolder(name) {
  mailbox = await api('mailbox');
  folder = name;
  showList();
  showMessage(mailbox.messages.find((message) => message.folder === folder));
}

function compose(fields = {}) {
  const composer = fromTemplate('composer');
  for (const [name, value] of Object.entries(fields)) one(`[name=${name}]`, composer).value = value;
  one('[data-composer]')?.remove();
  document.body.append(composer);
}

function answer(prefix, fields) {
  const { from, subject, body } = opened;
  const quote = `\n\n${from} wrote:\n${body.replace(/^/gm, '> ')}`;
  compose({ subject: subject.startsWith(prefix) ? subject : `${prefix} ${subject}`, body: quote, ...fields });
}

async function attach(composer, file) {
  const row = fromTemplate('attachment', { name: file.name, size: `${file.size} bytes` });
  one('ul', composer).append(row);
  row.dataset.attachment = (await api(`uploads?name=${encodeURIComponent(file.name)}`, file)).id;
  row.ariaBusy = 'false';
}

async function send(composer) {
  if (one('[aria-busy=true]', composer)) throw new Error('An attachment is still uploading.');
  const fields = [...composer.querySelectorAll('[name]')].map(({ name, value }) => [name, value]);
  const uploads = [...composer.querySelectorAll('[data-attachment]')].map((row) => Number(row.dataset.attachment));
  await api('send', JSON.stringify({ ...Object.fromEntries(fields), uploads }));
  composer.remove();
  notify('sent', 'Message sent');
  await showFolder('sent');
}

const ACTIONS = {
  compose: () => compose(),
  folder: (button) => showFolder(button.dataset.folder),
  open: (button) => showMessage(mailbox.messages.find(({ id }) => id === Number(button.value))),
  reply: () => answer('Re:', { to: opened.from }),
  'reply-all': () => answer('Re:', { to: opened.from, cc: opened.cc.join(', ') }),
  forward: () => answer('Fwd:'),
  archive: () => api(`messages/${opened.id}/archive`, '').then(() => showFolder(folder)),
  attach: (button) => one('[type=file]', composerOf(button)).click(),
  remove: (button) => button.closest('[data-attachment]').remove(),
  discard: (button) => composerOf(button).remove(),
  send: (button) => send(composerOf(button)),
};

document.addEventListener('click', ({ target }) => {
  const button = target.closest('[data-action]');
  if (button) ACTIONS[button.dataset.action](button);
});
document.addEventListener('change', ({ target }) => {
  if (target.type !== 'file') return;
  for (const file of target.files) attach(composerOf(target), file);
  target.value = '';
});
one('[type=search]').addEventListener('input', showList);
addEventListener('unhandledrejection', ({ reason }) => notify('error', reason.message));

await showFolder('inbox');
