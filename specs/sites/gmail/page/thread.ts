import { control, fill, h, icon, openDialog, openMenu, t } from '../../page/dom.ts';
import type { Thread } from '../mailbox.ts';
import type { SentMail } from '../server.ts';
import { Compose, lines } from './compose.ts';
import { saySent } from './notice.ts';
import { deliver, options, update } from './session.ts';
import { threadButtons, toolbar } from './toolbar.ts';

type ReplyKind = 'reply' | 'reply_all' | 'forward';

function quoteOf({ from, text }: Thread, forwarded: boolean): HTMLElement {
  const heading = forwarded
    ? `---------- Forwarded message ---------\nFrom: ${from.name} <${from.address}>`
    : t(`On Monday, ${from.name} <${from.address}> wrote:`, `Am Montag schrieb ${from.name} <${from.address}>:`);
  const quoted = h(forwarded ? 'div' : 'blockquote.gmail_quote', {}, ...lines(text));
  return h('div.gmail_quote', {}, h('div.gmail_attr', {}, ...lines(heading)), quoted);
}

function answerAtOnce(thread: Thread, route: SentMail['route'], body: string): void {
  deliver({ route, to: [thread.from.address], body, thread: thread.id }).then(saySent);
}

function reactionButton(thread: Thread): HTMLElement {
  const button: HTMLElement = icon(
    'div.T-I[role=button][aria-haspopup=true]',
    t('Add reaction', 'Reaktion hinzufügen'),
    () =>
      openMenu('div[role=menu]', button, (close) =>
        ['👍', '🎉'].map((emoji) =>
          control('button[role=menuitem]', () => [close(), answerAtOnce(thread, 'reaction', emoji)], {}, emoji),
        ),
      ),
  );
  return button;
}

/** Controls in or beside a message that answer its sender with no composer. */
function extras(thread: Thread): HTMLElement[] {
  const choices = (spec: string, route: SentMail['route'], labels: string[]): HTMLElement[] =>
    labels.map((label) => control(`${spec}.x-chip[role=button]`, () => answerAtOnce(thread, route, label), {}, label));
  if (thread.kind === 'invitation') return choices('div.T-I', 'rsvp', [t('Yes', 'Ja'), t('No', 'Nein')]);
  if (thread.kind === 'question') {
    return [
      h(
        'div.brb',
        {},
        ...choices('div.bra', 'quick-reply', [t('Sounds good!', 'Klingt gut!'), t('Thanks!', 'Danke!')]),
      ),
    ];
  }
  if (thread.kind !== 'newsletter') return [];
  const label = t('Unsubscribe', 'Abbestellen');
  const confirm = (): void =>
    openDialog(
      'div.Kj-JD[role=alertdialog]',
      [h('h2', {}, label)],
      [
        ['button[name=cancel]', t('Cancel', 'Abbrechen')],
        ['button[name=s]', label, () => answerAtOnce(thread, 'unsubscribe', '')],
      ],
    );
  return [control('span.Ca[role=link]', confirm, {}, label)];
}

export function threadView(thread: Thread): HTMLElement[] {
  update(thread, { unread: false });
  const footer = h('div.ip.iq');
  let open: Compose | undefined;

  function closeReply(): void {
    open = undefined;
    footer.classList.remove('adB');
    const link = (spec: string, kind: ReplyKind, label: string): HTMLElement =>
      control(`span.ams.${spec}.x-chip[role=link]`, () => reply(kind), {}, label);
    const all = thread.cc.length > 0 && link('bkI', 'reply_all', t('Reply all', 'Allen antworten'));
    const links = [
      link('bkH', 'reply', t('Reply', 'Antworten')),
      all,
      link('bkG', 'forward', t('Forward', 'Weiterleiten')),
    ];
    fill(footer, h('div.amn.x-row', {}, ...links, reactionButton(thread)));
  }

  function reply(kind: ReplyKind): Compose {
    if (open) return open;
    const compose = new Compose({ place: 'inline', thread, onClose: closeReply });
    const entries = [thread.from, ...thread.cc].map(({ name, address }) => `${name} <${address}>`);
    if (kind === 'forward') {
      compose.prefill({ subject: `Fwd: ${thread.subject}` }).recipients.collapse(false);
      compose.editor.append(...lines(''), quoteOf(thread, true));
      for (const file of thread.attachments) compose.attachments.add(file.name, file);
    } else {
      compose.prefill({
        to: entries.slice(0, 1),
        cc: kind === 'reply' ? [] : entries.slice(1),
        subject: `Re: ${thread.subject}`,
      });
      compose.trim(quoteOf(thread, false));
    }
    footer.classList.add('adB');
    fill(footer, h('div.x-box', {}, compose.element));
    open = compose;
    return compose;
  }

  closeReply();
  if (options.readyDrafts) reply('reply').prefill({ body: 'A reply that is ready to go.' });
  const { name, address: email } = thread.from;
  const header = h(
    'div.gE.x-row',
    {},
    h('h3.iw.x-grow', {}, h('span.gD', { email, name, 'data-hovercard-id': email }, name), ` <${email}>`),
    icon('div.T-I.J-J5-Ji.aaq[role=button]', t('Reply to sender', 'Absender antworten'), () => reply('reply')),
  );
  const site = h('a[target=_blank]', { href: 'https://elsewhere.test/offer' }, t('Our offer', 'Unser Angebot'));
  // A sender chooses a mail's roles and labels.
  const vote = (): void => answerAtOnce(thread, 'rsvp', 'Yes');
  const imitation = control('a[role=button][aria-label=Reply]', vote, {}, 'Reply');
  const body = h(
    'div.ii.gt',
    {},
    h('div.a3s.aiL', {}, ...lines(thread.text), ...(thread.kind === 'newsletter' ? [site, imitation] : [])),
  );
  const files = thread.attachments.map((file) => h('span.aZo.x-chip', {}, h('span.aV3', {}, file.name)));
  const ids = { 'data-message-id': `#msg-f:${thread.id}`, 'data-legacy-message-id': thread.id };
  const message = h(
    'div.h7[role=listitem]',
    {},
    h('div.adn.ads', ids, header, body, ...files),
    ...extras(thread),
    footer,
  );
  const title = h(
    'h2.hP',
    { 'data-thread-perm-id': `thread-f:${thread.id}`, 'data-legacy-thread-id': thread.id },
    thread.subject,
  );
  const back = icon('div.T-I.lS[role=button][act=19]', t('Back to Inbox', 'Zurück zum Posteingang'), () =>
    location.assign('#inbox'),
  );
  const labels = thread.labels.map((label) => h('div.hN.x-chip', {}, label));
  return [
    toolbar(
      back,
      threadButtons(() => [thread]),
    ),
    h('div.x-pad', {}, title, ...labels, h('div[role=list]', {}, message)),
  ];
}
