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
const { Embed: EmbedBlot } = Quill.import('parchment');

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

defineEmbed('slug', 'ts-slug', ({ label: url }) =>
  h('ts-slug.x-chip[contenteditable=false]', { 'data-url': url, 'data-label': shortened(url) }, shortened(url)),
);

export function shortened(url: string): string {
  const bare = url.replace(/^https?:\/\//, '');
  return bare.length > 24 ? `${bare.slice(0, 24)}…` : bare;
}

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

/** Real Quill 1, with Slack's keys, autocomplete, emoji and markdown. */
export class Editor {
  readonly quill: QuillType;
  private readonly suggestions = h('div.c-texty_autocomplete.x-menu[role=listbox]', {
    style: 'bottom:130px;left:200px',
  });
  private pickFirst?: () => void;
  private wasPasted = false;
  private clicks = 0;

  constructor(wrapper: HTMLElement, label: string, keys: Keys) {
    this.quill = new Quill(wrapper, {
      formats: [
        'bold',
        'italic',
        'strike',
        'code',
        'code-block',
        'list',
        'blockquote',
        'link',
        'mention',
        'emoji',
        'slug',
      ],
    });
    // A paste goes through this box, which takes the focus for a moment.
    (this.quill.clipboard as unknown as { container: HTMLElement }).container.classList.add('x-offstage');
    wrapper.addEventListener('paste', () => Object.assign(this, { wasPasted: true }), { capture: true });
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

  /** A pasted address becomes a chip, and a typed one stays whole. */
  private rewrite(): void {
    for (const { 0: label, index } of [...this.positions.matchAll(/https?:\/\/[^\s\ufffc]+/g)].reverse())
      if (this.wasPasted) this.replace(index, label.length, { slug: { id: '', label } });
    this.wasPasted = false;
    for (const { index } of [...this.positions.matchAll(/(?<!\S):\)/g)].reverse())
      if (options.emoticons === 'typed') this.replace(index, 2, ':smile:');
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
    const caret = this.quill.getSelection()?.index ?? this.quill.getLength() - 1;
    const typed = /(?:^\/|(?<!\S)[@#:])\w*$/.exec(this.positions.slice(0, caret));
    const matches = SUGGESTIONS.filter(({ label }) => typed && label.toLowerCase().startsWith(typed[0].toLowerCase()));
    if (!typed || matches.length === 0) return;
    const pick = (choice: Mention): void => {
      this.closeSuggestions();
      this.replace(typed.index, typed[0].length, choice.id ? { mention: choice } : choice.label);
      const end = typed.index + (choice.id ? 1 : choice.label.length);
      const following = this.quill.getLength() - end;
      this.quill.insertText(end, ' ');
      this.rewrite();
      this.quill.setSelection(this.quill.getLength() - following);
    };
    const rows = matches.map((choice, index) =>
      control(
        'div[role=option]',
        () => (options.missesClicks && ++this.clicks % 2 === 1) || pick(choice),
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
