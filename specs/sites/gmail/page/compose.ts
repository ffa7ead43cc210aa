import { control, fill, h, icon, linesOf, openMenu, show, t } from '../../page/dom.ts';
import type { Thread } from '../mailbox.ts';
import type { Mail } from '../server.ts';
import { Attachments } from './attachments.ts';
import { sayUndoable } from './notice.ts';
import { Recipients, type RowName } from './recipients.ts';
import { schedule, send } from './sending.ts';
import { account, options } from './session.ts';

export type Prefill = Partial<Pick<Mail, RowName | 'subject' | 'body'>>;

interface Placing {
  /** A `page` compose is the whole of `?tf=cm`. A `ghost` is a closed one that stayed in the DOM. */
  place: 'popup' | 'inline' | 'page' | 'ghost';
  thread?: Thread;
  onClose?(): void;
}

export const dock = h('div.dw.x-dock');
/** The open ones, oldest first. */
export const composes: Compose[] = [];
let serial = 0;

export function lines(text: string): HTMLElement[] {
  return text.split('\n').map((line) => h('div', {}, line || h('br')));
}

function hidden(name: string, value = ''): HTMLInputElement {
  return h(`input[type=hidden][name=${name}]`, { value });
}

export class Compose {
  readonly element: HTMLElement;
  readonly recipients: Recipients;
  readonly attachments = new Attachments();
  readonly from = hidden('from');
  /** The trimmed quote's markup, which is sent although the editor does not hold it. */
  readonly trimmedMarkup = hidden('uet');
  readonly threadId: HTMLInputElement;
  /** Empty in a new mail. */
  readonly answered = hidden('rm');
  readonly hiddenSubject = hidden('subject');
  readonly subject: HTMLInputElement;
  readonly editor: HTMLElement;
  /** It stays until a person types, and is never sent. */
  private readonly hint = h('span.jKzJCd[contenteditable=false]', {}, t('Press / for help', 'Drücke / für Hilfe'));
  private readonly marks = new Set<HTMLElement>();
  private trimmed?: HTMLElement;
  private readonly fromShown = h('span', {}, account.address);
  private readonly trimToggle = icon(
    'div.ajR[role=button]',
    t('Show trimmed content', 'Gekürzten Inhalt anzeigen'),
    () => this.untrim(),
  );
  private readonly inner: HTMLElement;

  constructor(readonly placing: Placing) {
    const { place, thread } = placing;
    const bodyLabel = t('Message Body', 'Nachrichtentext');
    const onfocus = (): void => this.recipients.collapse(true);
    this.recipients = new Recipients(place === 'ghost');
    this.threadId = hidden('rt', thread ? `#thread-f:${thread.id}` : `#thread-a:r-${serial}`);
    this.answered.value = thread ? `#msg-f:${thread.id}` : '';
    this.subject = h('input.aoT[name=subjectbox]', { 'aria-label': t('Subject', 'Betreff'), onfocus });
    this.subject.addEventListener('input', () => this.setSubject(this.subject.value));
    this.editor = h(
      'div.Am.editable.x-editor[g_editable=true][role=textbox][contenteditable=true][aria-multiline=true]',
      {
        'aria-label': bodyLabel,
        onfocus,
        oninput: (event: Event) => event.isTrusted && this.hint.remove(),
      },
    );
    this.setBody('');
    this.editor.firstElementChild?.prepend(this.hint);
    const form = h(
      'form.bAs[method=POST]',
      { onsubmit: (event: Event) => event.preventDefault() },
      hidden('composeid', String(++serial)),
      hidden('draft', `#msg-a:r${serial}00${Date.now()}`),
      this.answered,
      ...[this.threadId, this.hiddenSubject, this.from, this.trimmedMarkup, this.recipients.element],
      account.aliases.length > 0 && this.fromSelector(),
      h('div.aoD.az6', { style: place === 'inline' ? 'display:none' : undefined }, this.subject),
    );
    const prompt = h('div.x-line[contenteditable=true][role=textbox]', {
      'aria-label': t('Help me write', 'Formuliere für mich'),
    });
    const decoy = h('textarea.Ak', { 'aria-label': bodyLabel, style: 'display:none' });
    const fields = [form, h('div[role=alert]'), prompt, decoy, this.editor, this.trimToggle, this.attachments.list];
    this.inner = h('div.I5.x-pad', {}, ...fields, this.toolbar(), this.attachments.input);
    show(this.trimToggle, false);
    const title = t('New Message', 'Neue Nachricht');
    const root = h('div.M9', {}, h('div.aoI[role=region]', { 'aria-label': thread?.subject ?? title }, this.inner));
    root.addEventListener('keydown', (event) => {
      if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) send(this, 'shortcut');
    });
    const docked = place === 'popup' || place === 'ghost';
    this.element = docked
      ? h('div.nH.Hd.x-window[role=dialog]', { 'aria-label': title }, this.titleBar(title), root)
      : root;
    if (docked) dock.append(this.element);
    if (place === 'ghost') show(this.element, false);
    else composes.push(this);
    if (place === 'inline') this.recipients.collapse(true);
  }

  get mail(): Mail {
    const { to, cc, bcc } = this.recipients.rows;
    const quote = this.trimmed ? `\n\n${linesOf(this.trimmed)}` : '';
    const sent = this.sentNodes();
    return {
      from: this.from.value || account.address,
      to: to.addresses,
      cc: cc.addresses,
      bcc: bcc.addresses,
      subject: this.subject.value || this.hiddenSubject.value,
      body: linesOf(sent) + quote,
      markup: sent.innerHTML + (this.trimmed ? this.trimmedMarkup.value : ''),
      attachments: this.attachments.finished,
      thread: this.answered.value ? this.threadId.value.split(':')[1] : undefined,
    };
  }

  prefill({ subject, body, ...rows }: Prefill): this {
    for (const [name, addresses] of Object.entries(rows) as [RowName, string[]][]) {
      if (addresses.length > 0) this.recipients.reveal(name);
      for (const address of addresses) this.recipients.rows[name].add(address);
    }
    if (subject !== undefined) this.setSubject(subject);
    if (body !== undefined) this.setBody(body);
    return this;
  }

  /** An inline reply keeps its subject in the hidden input alone. */
  setSubject(subject: string): void {
    this.hiddenSubject.value = subject;
    if (this.placing.place !== 'inline') this.subject.value = subject;
  }

  setBody(text: string): void {
    const made = lines(text);
    for (const line of options.defaultFont ? made : []) {
      line.className = 'gmail_default';
      line.style.fontFamily = 'georgia, serif';
    }
    fill(this.editor, ...made);
    if (!account.signature) return;
    const signature = h('div.gmail_signature[data-smartmail=gmail_signature]', {}, ...lines(account.signature));
    this.editor.append(...lines(''), h('div', {}, h('span.gmail_signature_prefix', {}, '-- '), h('br'), signature));
  }

  /** Underlines a word, as the spelling check does by itself. */
  markSpelling(word: string): void {
    const walker = document.createTreeWalker(this.editor, NodeFilter.SHOW_TEXT);
    while (!walker.currentNode.nodeValue?.includes(word)) if (!walker.nextNode()) throw new Error(`no ${word}`);
    const text = walker.currentNode as Text;
    const marked = text.splitText(text.data.indexOf(word));
    marked.splitText(word.length);
    const mark = h('span.LI.ng[data-ddnwab=PR_1_0][aria-invalid=spelling]');
    marked.replaceWith(mark);
    mark.append(marked);
    this.marks.add(mark);
  }

  setFrom(address: string): void {
    this.from.value = address;
    this.fromShown.textContent = address;
  }

  trim(quote: HTMLElement): void {
    this.trimmed = quote;
    this.trimmedMarkup.value = quote.outerHTML;
    show(this.trimToggle, true);
  }

  minimise(minimised = this.inner.style.display !== 'none'): void {
    show(this.inner, !minimised);
  }

  close({ staysInDom = false } = {}): void {
    if (composes.includes(this)) composes.splice(composes.indexOf(this), 1);
    if (staysInDom) show(this.element, false);
    else this.element.remove();
    this.placing.onClose?.();
  }

  private sentNodes(): HTMLElement {
    const copyOf = (node: Node): Node[] => {
      const inner = node === this.hint ? [] : [...node.childNodes].flatMap(copyOf);
      if (node === this.hint || this.marks.has(node as HTMLElement)) return inner;
      const copy = node.cloneNode();
      for (const child of inner) copy.appendChild(child);
      return [copy];
    };
    return copyOf(this.editor)[0] as HTMLElement;
  }

  private untrim(): void {
    const original = h('div[gmail_original=1]', {}, ...this.sentNodes().childNodes, ...lines(''), this.trimmed);
    fill(this.editor, original);
    this.trimmedMarkup.value = '';
    this.trimmed = undefined;
    show(this.trimToggle, false);
  }

  private titleBar(title: string): HTMLElement {
    const minimise = icon('button.Hl', t('Minimize', 'Minimieren'), () => this.minimise());
    const close = icon('button.Ha', t('Save & close', 'Speichern und schließen'), () =>
      this.close({ staysInDom: true }),
    );
    return h(
      'div.x-row.x-pad.x-line',
      {},
      h('h2.x-grow', {}, title),
      h(
        'div.Hm.x-row',
        {},
        minimise,
        icon('button.Hq', t('Pop out', 'Abtrennen'), () => {}),
        close,
      ),
    );
  }

  /** The aliases' menu is in the compose from the start, hidden. */
  private fromSelector(): HTMLElement {
    const choose = (value: string) => (): void => {
      this.setFrom(value);
      show(menu, false);
    };
    const items = [account.address, ...account.aliases].map((value) =>
      control('div.J-N[role=menuitem]', choose(value), { value }, value),
    );
    const menu = h('div.J-M[role=menu]', { style: 'display:none' }, ...items);
    const opener = control(
      'div.az2[role=button][aria-haspopup=true]',
      () => show(menu, true),
      {},
      t('From ', 'Von '),
      this.fromShown,
    );
    return h('div.x-line', {}, opener, menu);
  }

  private toolbar(): HTMLElement {
    const label = t('Send \u202a(Ctrl-Enter)\u202c', 'Senden \u202a(Strg + Eingabetaste)\u202c');
    const attributes = { 'aria-label': label, 'data-tooltip': label };
    const main = control(
      'div.T-I.J-J5-Ji.aoO.v7.T-I-atl.L3.x-primary[role=button]',
      () => send(this, 'send'),
      attributes,
      t('Send', 'Senden'),
    );
    const archiving =
      this.placing.thread &&
      control(
        'div.T-I.J-J5-Ji.Uo.T-I-atl.x-primary[role=button]',
        () => send(this, 'send-and-archive'),
        {},
        t('Send & Archive', 'Senden und archivieren'),
      );
    const arrow: HTMLElement = icon(
      'div.T-I.J-J5-Ji.hG.T-I-atl.L3[role=button][aria-haspopup=true]',
      t('More send options', 'Weitere Sendeoptionen'),
      () =>
        openMenu('div.J-M[role=menu]', arrow, (close) => [
          control(
            'div.J-N[role=menuitem][selector=scheduledSend]',
            () => [close(), schedule(this)],
            {},
            t('Schedule send', 'Senden planen'),
          ),
        ]),
    );
    const attach = icon('div.wG[role=button][command=Files]', t('Attach files', 'Dateien anhängen'), () =>
      this.attachments.input.click(),
    );
    const discard = icon('div.oh[role=button]', t('Discard draft', 'Entwurf verwerfen'), () => {
      this.close();
      sayUndoable(t('Draft discarded.', 'Entwurf verworfen.'));
    });
    const cells = [
      h('td.gU.Up', {}, h('div.dC.x-row', {}, archiving, main, arrow)),
      h('td.gU', {}, attach),
      h('td.gU', {}, discard),
    ];
    return h('table.IZ[role=group]', {}, h('tbody', {}, h('tr.btC', {}, ...cells)));
  }
}
