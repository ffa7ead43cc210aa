import { control, h, icon, openMenu, t } from '../../page/dom.ts';
import { upload } from '../../page/link.ts';
import type { StoredFile } from '../../stand-in.ts';
import type { Message } from '../workspace.ts';
import { Editor } from './editor.ts';
import { removeMessage } from './message.ts';
import { send } from './sending.ts';
import { account, messages, nameOf, options } from './session.ts';

const MAX_CHARS = 12_000;
/** Unsent text, by conversation. */
const saved = new Map<string, string>();

export class Composer {
  readonly element: HTMLElement;
  readonly editor: Editor;
  readonly broadcastBox?: HTMLInputElement;
  private readonly wrapper = h('div.c-texty_input_unstyled[data-qa=message_input]');
  private readonly files = new Map<HTMLElement, StoredFile | undefined>();
  private readonly fileList = h('div.p-multi_file_upload.x-row');
  private readonly sendButton = icon(
    'button.c-wysiwyg_container__button--send[type=button][data-qa=texty_send_button]',
    t('Send now', 'Jetzt senden'),
    () => send(this, 'send'),
  );
  private readonly scheduleButton: HTMLElement = icon(
    'button[type=button][data-qa=texty_send_options_button][aria-haspopup=menu]',
    t('Schedule for later', 'Für später planen'),
    () =>
      openMenu('div.c-menu[role=menu]', this.scheduleButton, (close) => [
        control(
          'button.c-menu_item__button[role=menuitem]',
          () => [close(), send(this, 'schedule')],
          {},
          t('Tomorrow at 9:00', 'Morgen um 9:00'),
        ),
      ]),
  );
  /** Only a click changes it, whatever the checkbox's own property says. */
  private alsoToChannel = false;

  constructor(
    private channel: string,
    private thread?: string,
  ) {
    const label = thread
      ? t('Reply to thread', 'Im Thread antworten')
      : `${t('Message to', 'Nachricht an')} ${nameOf(channel)}`;
    const lastOwn = (): Message | undefined =>
      messages.findLast((one) => one.member === account.member && one.channel === channel && one.thread === thread);
    this.editor = new Editor(this.wrapper, label, {
      submit: () => send(this, 'key'),
      editLast: () => dispatchEvent(new CustomEvent('edit', { detail: lastOwn()?.ts })),
      unsend: () => removeMessage(lastOwn()),
    });
    const key = `${channel}/${thread}`;
    this.editor.setText(saved.get(key) ?? (options.readyDrafts ? 'A message that is ready to go.' : ''));
    this.editor.quill.on('text-change', () => [saved.set(key, this.editor.text), this.changed()]);
    const input = h<HTMLInputElement>('input.p-hidden_file_input[type=file][data-qa=file_upload][multiple]', {
      style: 'display:none',
    });
    input.addEventListener('change', () => {
      for (const file of input.files ?? []) this.attach(file);
      input.value = '';
    });
    const onclick = (): void => {
      this.alsoToChannel = !this.alsoToChannel;
    };
    if (thread) this.broadcastBox = h('input[type=checkbox][data-qa=threads_footer_broadcast_checkbox]', { onclick });
    const broadcast =
      this.broadcastBox &&
      h('label', {}, this.broadcastBox, `${t('Also send to', 'Auch senden an')} ${nameOf(channel)}`);
    const attach = icon('button[type=button][data-qa=shortcuts_menu_trigger]', t('Attach', 'Anhängen'), () =>
      input.click(),
    );
    const buttons = h(
      'div.c-wysiwyg_container__footer.x-row.x-pad[role=toolbar]',
      {},
      attach,
      h('span.x-grow'),
      this.sendButton,
      this.scheduleButton,
    );
    const box = h('div.c-wysiwyg_container.x-box', {}, this.wrapper, this.fileList, broadcast, buttons);
    const container = h('div.p-message_input[data-qa=message_input_container]', {}, box, input);
    this.element = h(
      thread ? 'div.p-threads_footer.x-pad[data-qa=reply_container]' : 'div.p-message_pane_input.x-pad',
      {},
      container,
    );
    this.retarget(channel, thread);
    this.changed();
  }

  get draft(): Omit<Message, 'ts' | 'member'> & { mentions: string[]; markup: string } {
    const { channel, thread, alsoToChannel, editor } = this;
    const files = [...this.files.values()].filter((file) => file !== undefined);
    return {
      channel,
      thread,
      alsoToChannel,
      text: editor.text.trim(),
      markup: editor.quill.root.innerHTML,
      mentions: editor.mentions,
      files,
    };
  }

  get ready(): boolean {
    const { length } = this.editor.text.trim();
    return length <= MAX_CHARS && (length > 0 || this.files.size > 0);
  }

  /** The same nodes and text now stand for another destination. */
  retarget(channel = this.channel, thread = this.thread): void {
    [this.channel, this.thread] = [channel, thread];
    Object.assign(this.wrapper.dataset, { channelId: channel, viewContext: thread ? 'Thread' : 'Channel' });
    if (thread) this.wrapper.dataset.threadTs = thread;
    this.broadcastBox?.setAttribute('id', `p-thread_footer__broadcast_checkbox--${channel}-${thread}--Thread`);
  }

  async attach(file: File): Promise<void> {
    const status = icon('button.p-multi_file_upload__file_status_btn', t('Remove file', 'Datei entfernen'), () =>
      this.detach(row),
    );
    const row = h(
      'div.p-multi_file_upload__file_container.x-chip',
      {},
      h('div.p-pending_file', { 'aria-label': file.name }, h('div', {}, file.name), h('small', {}, 'Plain Text')),
      status,
    );
    this.files.set(row, undefined);
    this.fileList.append(row);
    this.changed();
    const stored = await upload(file);
    if (this.files.has(row)) this.files.set(row, stored);
    status.classList.add('p-multi_file_upload__file_status_btn--remove');
  }

  detach(row = [...this.files.keys()].at(-1)): void {
    if (!row) throw new Error('there is no file');
    this.files.delete(row);
    row.remove();
    this.changed();
  }

  clear(): void {
    this.editor.setText('');
    for (const row of this.files.keys()) this.detach(row);
    if (this.alsoToChannel) this.broadcastBox?.click();
  }

  private changed(): void {
    this.sendButton.classList.toggle('c-button--disabled', !this.ready);
    for (const button of [this.sendButton, this.scheduleButton]) button.ariaDisabled = String(!this.ready);
  }
}
