import { className, control, fill, h, icon, openDialog, openMenu, show, t } from '../../page/dom.ts';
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

function kindsOf({ cc }: Thread): [kind: ReplyKind, link: string, item: number, label: string][] {
  const kinds: ReturnType<typeof kindsOf> = [
    ['reply', 'bkH', 94, t('Reply', 'Antworten')],
    ['reply_all', 'bkI', 24, t('Reply all', 'Allen antworten')],
    ['forward', 'bkG', 25, t('Forward', 'Weiterleiten')],
  ];
  return kinds.filter(([kind]) => kind !== 'reply_all' || cc.length > 0);
}

function headerOf(thread: Thread, reply: (kind: ReplyKind) => unknown): HTMLElement {
  const { name, address: email } = thread.from;
  const toggleStar = (): void => update(thread, { starred: !thread.starred });
  const star = icon('div.zd[role=checkbox][aria-checked=false]', t('Star', 'Markieren'), toggleStar, h('span.T-KT'));
  const details: HTMLElement = icon(
    'div.ajy[role=button][aria-haspopup=true]',
    t('Show details', 'Details anzeigen'),
    () => openMenu('div.ajA', details, () => [`${name} <${email}>`]),
  );
  const more: HTMLElement = icon('button.pYTkkf-JX-I.Wsq5Cf', t('More message options', 'Weitere Optionen'), () =>
    openMenu('ul[role=menu]', more, (close) =>
      kindsOf(thread).map(([kind, , item, label]) =>
        control(`li[role=menuitem][data-action-type=${item}]`, () => [close(), reply(kind)], {}, label),
      ),
    ),
  );
  return h(
    'div.gE.x-row',
    {},
    h('h3.iw.x-grow', {}, h('span.gD', { email, name, 'data-hovercard-id': email }, name), ` <${email}>`),
    ...[details, star],
    icon('button.pYTkkf-JX-I.DILLkc', t('Reply to sender', 'Absender antworten'), () => reply('reply')),
    more,
  );
}

function bodyOf(thread: Thread): HTMLElement {
  const site = h('a[target=_blank]', { href: 'https://elsewhere.test/offer' }, t('Our offer', 'Unser Angebot'));
  // A sender chooses a mail's roles and labels, and at worst its classes.
  const vote = (): void => answerAtOnce(thread, 'rsvp', 'Yes');
  const imitations = [
    control('a[role=button][aria-label=Reply]', vote, {}, 'Reply'),
    h('a', { onclick: vote }, h('div.yj6qo', {}, h('div.ajR[role=button][tabindex=0]', {}, 'Show more'))),
  ];
  const quote = h('div.adL', { style: 'display:none' }, 'As we said last week.');
  const unfold = icon('div.ajR[role=button]', t('Show quoted text', 'Zitat anzeigen'), () => show(quote, true));
  const rest = thread.kind === 'newsletter' ? [site, ...imitations] : [h('div.yj6qo', {}, unfold), quote];
  return h('div.ii.gt', {}, h('div.a3s.aiL', {}, ...lines(thread.text), ...rest));
}

/** `onReply` hears when its reply opens and closes. */
function messageView(
  thread: Thread,
  onReply: (isOpen: boolean) => void,
): { element: HTMLElement; reply(kind: ReplyKind): Compose } {
  const footer = h('div.ip.iq', {}, h('div.amn'));
  let open: Compose | undefined;

  function closeReply(): void {
    open = undefined;
    footer.classList.remove(className('adB'));
    fill(footer, h('div.amn'));
    onReply(false);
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
    footer.classList.add(className('adB'));
    fill(footer, h('div.x-box', {}, compose.element));
    open = compose;
    onReply(true);
    return compose;
  }

  const files = thread.attachments.map(({ name }) =>
    h('span.aZo.x-chip', {}, h('a[target=_blank]', { href: `?ui=2&view=att&name=${name}` }, h('span.aV3', {}, name))),
  );
  const ids = { 'data-message-id': `#msg-f:${thread.id}`, 'data-legacy-message-id': thread.id };
  const content = h('div.adn.ads', ids, headerOf(thread, reply), bodyOf(thread), ...files);
  return { element: h('div.h7[role=listitem]', {}, content, ...extras(thread), footer), reply };
}

export function threadView(thread: Thread): HTMLElement[] {
  update(thread, { unread: false });
  // One bar, outside every message, answers the last.
  const bar = h('div.btDi4d');
  const onReply = (isOpen: boolean): void => show(bar, !isOpen);
  const earlier =
    thread.earlier && messageView({ ...thread, ...thread.earlier, kind: 'plain', attachments: [] }, onReply);
  const last = messageView(thread, onReply);
  const links = kindsOf(thread).map(([kind, link, , label]) =>
    control(`span.ams.${link}.x-chip[role=link]`, () => last.reply(kind), {}, label),
  );
  fill(bar, h('div.amn.x-row', {}, ...links, reactionButton(thread)));
  if (options.readyDrafts) last.reply('reply').prefill({ body: 'A reply that is ready to go.' });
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
    h('div.x-pad', {}, title, ...labels, h('div[role=list]', {}, earlier?.element, last.element), bar),
  ];
}
