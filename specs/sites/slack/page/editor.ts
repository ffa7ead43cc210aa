import type QuillType from 'quill';
import { control, h, linesOf } from '../../page/dom.ts';
import { MEMBERS } from '../workspace.ts';
import { options } from './session.ts';

declare const Quill: typeof QuillType;

export const EMOJI = ['tada', 'smile', 'thumbsup'];
export const emojiSource = (name: string): string =>
  `https://a.slack-edge.com/production-standard-emoji-assets/${name}.png`;

interface Mention {
  id: string;
  label: string;
}

// Kept beside the nodes, since their attributes are hooks that a test may remove.
const embedded = new WeakMap<Node, Mention>();
const { EmbedBlot } = Quill.import('parchment');

function defineEmbed(blotName: string, tagName: string, make: (value: Mention) => HTMLElement): void {
  class Embed extends EmbedBlot {
    static blotName = blotName;
    static tagName = tagName;
    static create(value: Mention): Node {
      const node = make(value);
      embedded.set(node, value);
      return node;
    }
    static value = (node: Node): Mention | undefined => embedded.get(node);
  }
  Quill.register(Embed as never, true);
}

defineEmbed('mention', 'ts-mention', ({ id, label }) =>
  h('ts-mention.c-member_slug.x-chip[contenteditable=false]', { 'data-id': id, 'data-label': label }, label),
);
defineEmbed('emoji', 'img', ({ id, label }) =>
  h('img.emoji.x-icon', { src: emojiSource(id), 'data-id': label, 'data-stringify-text': label }),
);

const SUGGESTIONS: Mention[] = [
  ...Object.entries(MEMBERS)
    .slice(2)
    .map(([id, name]) => ({ id, label: `@${name}` })),
  ...['channel', 'here', 'everyone'].map((word) => ({ id: `BK${word}`, label: `@${word}` })),
  ...['/archive', '/leave', '/msg', '#general', '#random', ...EMOJI.map((name) => `:${name}:`)].map((label) => ({
    id: '',
    label,
  })),
];

interface Keys {
  submit(): void;
  /** Up and Ctrl+Z, while the editor is empty. */
  editLast?(): void;
  unsend?(): void;
}

/** Real Quill, with Slack's keys, autocomplete, emoji and markdown. */
export class Editor {
  readonly quill: QuillType;
  private readonly suggestions = h('div.c-texty_autocomplete.x-menu[role=listbox]', {
    style: 'bottom:130px;left:200px',
  });
  private pickFirst?: () => void;

  constructor(wrapper: HTMLElement, label: string, keys: Keys) {
    this.quill = new Quill(wrapper, { formats: ['bold', 'link', 'mention', 'emoji'] });
    const { root } = this.quill;
    root.classList.add('x-editor', 'x-plain');
    const attributes = { role: 'textbox', 'aria-multiline': 'true', 'aria-label': label, 'data-qa': 'texty_input' };
    for (const [name, value] of Object.entries(attributes)) root.setAttribute(name, value);
    wrapper.addEventListener('keydown', (event) => this.onKey(event, keys), { capture: true });
    const swallow = (event: Event): unknown => event.isTrusted || [event.preventDefault(), event.stopPropagation()];
    if (options.swallowsPaste) wrapper.addEventListener('paste', swallow, { capture: true });
    this.quill.on('text-change', (_change, _before, source) => {
      if (source === 'user') queueMicrotask(() => [this.rewrite(), this.suggest()]);
    });
  }

  get text(): string {
    return linesOf(this.quill.root, (element) =>
      element.localName === 'strong' ? `*${element.textContent}*` : embedded.get(element)?.label,
    );
  }

  get mentions(): string[] {
    return [...this.quill.root.querySelectorAll('ts-mention')].map((node) => embedded.get(node)?.id ?? '');
  }

  setText(text: string): void {
    this.quill.setText(text);
    this.closeSuggestions();
  }

  private onKey(event: KeyboardEvent, { submit, editLast, unsend }: Keys): void {
    const { key, shiftKey } = event;
    const command = event.ctrlKey || event.metaKey;
    let act: (() => void) | undefined;
    if (this.pickFirst && key === 'Escape') act = () => this.closeSuggestions();
    else if (this.pickFirst && (key === 'Enter' || key === 'Tab')) act = this.pickFirst;
    else if (key === 'Enter' && !shiftKey && (command || !options.enterAddsLine)) act = submit;
    else if (!this.text) act = key === 'ArrowUp' ? editLast : command && key === 'z' ? unsend : undefined;
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  }

  /** One character for each of Quill's positions. */
  private get positions(): string {
    return this.quill
      .getContents()
      .map(({ insert }) => (typeof insert === 'string' ? insert : '\ufffc'))
      .join('');
  }

  private replace(index: number, length: number, insert: string | object, attributes?: object): void {
    this.quill.updateContents([
      ...(index > 0 ? [{ retain: index }] : []),
      { delete: length },
      { insert, attributes },
    ] as never);
  }

  private rewrite(): void {
    const found = [
      ...this.positions.matchAll(new RegExp(`:(${EMOJI.join('|')}):|(?<!\\S)\\*([^*\\n\\ufffc]+)\\*(?!\\w)`, 'g')),
    ];
    for (const { 0: label, 1: id, 2: bold, index } of found.reverse()) {
      if (id) this.replace(index, label.length, { emoji: { id, label } });
      else this.replace(index, label.length, bold, { bold: true });
    }
  }

  private suggest(): void {
    this.closeSuggestions();
    const typed = /(?:^\/|(?<!\S)[@#:])\w*(?=\n$)/.exec(this.positions);
    const matches = SUGGESTIONS.filter(({ label }) => typed && label.toLowerCase().startsWith(typed[0].toLowerCase()));
    if (!typed || matches.length === 0) return;
    const pick = (choice: Mention): void => {
      this.closeSuggestions();
      this.replace(typed.index, typed[0].length, choice.id ? { mention: choice } : choice.label);
      this.quill.insertText(this.quill.getLength() - 1, ' ');
      this.rewrite();
      this.quill.setSelection(this.quill.getLength() - 1);
    };
    const rows = matches.map((choice, index) =>
      control(
        'div[role=option]',
        () => pick(choice),
        { 'aria-selected': String(index === 0), 'data-id': choice.id },
        choice.label,
      ),
    );
    this.suggestions.replaceChildren(...rows);
    document.body.append(this.suggestions);
    this.pickFirst = () => pick(matches[0]);
  }

  private closeSuggestions(): void {
    this.suggestions.remove();
    this.pickFirst = undefined;
  }
}
