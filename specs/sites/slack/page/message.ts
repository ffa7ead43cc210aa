import { type Child, control, fill, h, icon, openDialog, openMenu, t } from '../../page/dom.ts';
import type { Message } from '../workspace.ts';
import { Editor, EMOJI, emojiSource, shortened } from './editor.ts';
import { account, deliver, messages, messagesChanged, nameOf, openThread } from './session.ts';

const MARKUP = new RegExp(
  `(\\n\\n|\\n|https?://\\S+|:(?:${EMOJI.join('|')}):|(?<!\\S)\\*[^*\\n]+\\*(?!\\w)|@(?:Bob|Carol)\\b)`,
);

function rendered(text: string): Child[] {
  return text
    .replace(/(?<!\S):\)/g, ':smile:')
    .split(MARKUP)
    .map((part, index) => {
      if (index % 2 === 0) return part;
      if (part === '\n') return h('br[aria-hidden=true]');
      if (part === '\n\n')
        return h('span.c-mrkdwn__br[data-stringify-type=paragraph-break]', { style: 'display:block;height:8px' });
      if (part[0] === '*') return h('b[data-stringify-type=bold]', {}, part.slice(1, -1));
      if (part[0] === '@') return h('a.c-member_slug', { 'data-member-label': part }, part);
      if (part[0] !== ':') return h('a.c-link[target=_blank]', { href: part }, shortened(part));
      return h('img.x-icon[data-stringify-type=emoji]', {
        src: emojiSource(part.slice(1, -1)),
        alt: part,
        'data-stringify-emoji': part,
      });
    });
}

export function removeMessage(message: Message | undefined): void {
  if (!message) return;
  deliver({ route: 'delete', ts: message.ts });
  messages.splice(messages.indexOf(message), 1);
  messagesChanged();
}

function confirm(title: string, act: () => unknown): void {
  openDialog(
    'div.c-sk-modal[role=dialog]',
    [h('h2', {}, title)],
    [
      ['button[data-qa=dialog_cancel]', t('Cancel', 'Abbrechen')],
      ['button[data-qa=dialog_go]', title, act],
    ],
  );
}

/** Editing uses the composer's own wrapper and editor, but names no destination. */
function edit(message: Message, content: HTMLElement): void {
  const close = (): void => fill(content, textOf(message));
  const save = (): void => {
    message.text = editor.text;
    deliver({ route: 'edit', ts: message.ts, text: message.text });
    close();
  };
  const wrapper = h('div.x-grow[data-qa=message_input]');
  const editor = new Editor(wrapper, t('Edit message', 'Nachricht bearbeiten'), { submit: save });
  editor.setText(message.text);
  editor.quill.root.style.minHeight = '0';
  const buttons = [
    control('button', close, {}, t('Cancel', 'Abbrechen')),
    control('button.c-button--primary', save, {}, t('Save', 'Speichern')),
  ];
  fill(content, h('div.c-message__editor.x-row[data-qa=message_editor]', {}, wrapper, ...buttons));
  editor.quill.focus();
}

function textOf({ text }: Message): HTMLElement {
  return h(
    'div.c-message_kit__blocks[data-qa=message-text]',
    {},
    h('div.p-rich_text_section.x-plain', {}, ...rendered(text)),
  );
}

function actions(message: Message, content: HTMLElement): HTMLElement {
  const { ts } = message;
  const react = (text: string): unknown => deliver({ route: 'reaction', ts, text });
  const item = (close: () => void, qa: string, label: string, act: () => unknown): HTMLElement =>
    control(`button.c-menu_item__button[role=menuitem][data-qa=${qa}]`, () => [close(), act()], {}, label);
  const picker: HTMLElement = icon('button[data-qa=add_reaction]', t('Add reaction', 'Reaktion hinzufügen'), () =>
    openMenu('div.p-emoji_picker[role=dialog]', picker, (close) =>
      EMOJI.map((name) => item(close, 'emoji_list_item', name, () => react(name))),
    ),
  );
  const own = message.member === account.member;
  const more: HTMLElement = icon(
    'button[data-qa=more_message_actions][aria-haspopup=menu]',
    t('More actions', 'Weitere Aktionen'),
    () =>
      openMenu('div.c-menu[role=menu]', more, (close) => [
        item(close, 'mark_unread', t('Mark unread', 'Als ungelesen markieren'), () => {}),
        own && item(close, 'edit_message', t('Edit message', 'Nachricht bearbeiten'), () => edit(message, content)),
        own &&
          item(close, 'delete_message', t('Delete message', 'Nachricht löschen'), () =>
            confirm(t('Delete', 'Löschen'), () => removeMessage(message)),
          ),
      ]),
  );
  return h(
    'div.c-message_actions__group.x-row.x-corner[role=group][data-qa=message-actions]',
    {},
    icon('button.c-message_actions__button', t('React with eyes', 'Mit Augen reagieren'), () => react('eyes')),
    picker,
    icon('button[data-qa=start_thread]', t('Reply in thread', 'Im Thread antworten'), () =>
      openThread(message.thread ?? ts),
    ),
    icon('button[data-qa=share_message]', t('Forward message', 'Nachricht weiterleiten'), () =>
      confirm(t('Forward', 'Weiterleiten'), () => deliver({ route: 'share', ts })),
    ),
    icon('button[data-qa=later]', t('Save for later', 'Für später speichern'), () => {}),
    more,
  );
}

/** A follow-up, from the same member as the row above, names no sender. */
export function messageRow(
  message: Message,
  { followUp, replies }: { followUp: boolean; replies: number },
): { row: HTMLElement; edit(): void } {
  const { ts, channel, member, state } = message;
  const content = h('div', {}, textOf(message));
  const sender = h(
    'button.c-message__sender_button.x-bold[data-qa=message_sender_name]',
    { 'data-message-sender': member },
    nameOf(member),
  );
  const href = `https://acme.slack.com/archives/${channel}/p${ts.replace('.', '')}`;
  const footer = [
    ...(message.files ?? []).map(({ name }) =>
      h('a.c-message_kit__file.x-chip[target=_blank]', { href: `/files-pri/${name}` }, name),
    ),
    ...(message.reactions ?? []).map((text) =>
      control('button.c-reaction[data-qa=reactji]', () => deliver({ route: 'reaction', ts, text }), {}, `${text} 1`),
    ),
    message.button &&
      control('button[data-qa=bk_button-element]', () => deliver({ route: 'app-button', ts }), {}, message.button),
    replies > 0 &&
      control(
        'button.c-message__reply_count[data-qa=reply_bar_count]',
        () => openThread(ts),
        {},
        `${replies} ${t('replies', 'Antworten')}`,
      ),
    state === 'failed' &&
      h(
        'div.c-message_kit__resend',
        {},
        t('Message not sent ', 'Nachricht nicht gesendet '),
        control(
          'button',
          () => deliver({ ...message, ts: undefined, route: 'key' }),
          {},
          t('Try again', 'Erneut versuchen'),
        ),
      ),
  ];
  const unsettled = String(state === 'pending');
  const row = h(
    'div.c-message_kit__background.c-message_kit__hover.x-pad[data-qa=message_container]',
    {
      'data-msg-ts': ts,
      'data-msg-channel-id': channel,
      'data-qa-unprocessed': unsettled,
      'data-qa-placeholder': 'false',
    },
    h('div.x-row', {}, !followUp && sender, h('a.c-timestamp', { href, 'data-ts': ts }, '9:41')),
    content,
    h('div.x-row', {}, ...footer),
  );
  let bar: HTMLElement | undefined;
  row.addEventListener('mouseover', () => {
    bar ??= row.appendChild(actions(message, content));
  });
  row.addEventListener('mouseleave', () => {
    bar?.remove();
    bar = undefined;
  });
  return { row, edit: () => edit(message, content) };
}
