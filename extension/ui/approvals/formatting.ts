// Finds the lists, emphasis and quotes of a message's markup, as ranges of its plain text. What is drawn is always that
// text: the markup is parsed where nothing loads or runs, and none of it is shown.

type Emphasis = 'strong' | 'em' | 'u' | 's' | 'code';

/** Compared by identity. */
interface Container {
  tag: 'blockquote' | 'ul' | 'ol' | 'li';
  start?: number;
}

export interface Range {
  start: number;
  end: number;
}

interface Span extends Range {
  emphasis: Emphasis[];
  /** Outermost first. */
  path: Container[];
}

/** Whole lines of the text. */
export interface Block extends Range {
  path: Container[];
  spans: Span[];
}

/** Past these the text is shown plain, so that no message can freeze or squeeze the page. */
const MOST_SPANS = 2000;
const DEEPEST_PATH = 8;
/** The text may have more than the markup's words, such as what stands for an image. */
const LONGEST_GAP = 300;

const EMPHASES: [Emphasis, string, (style: CSSStyleDeclaration) => boolean][] = [
  ['strong', 'b, strong, th, h1, h2, h3, h4, h5, h6', ({ fontWeight }) => /bold|[6-9]00/.test(fontWeight)],
  ['em', 'i, em', ({ fontStyle }) => fontStyle === 'italic'],
  ['u', 'u, a[href]', ({ textDecoration }) => textDecoration.includes('underline')],
  ['s', 's, strike, del', ({ textDecoration }) => textDecoration.includes('line-through')],
  ['code', 'code, pre', () => false],
];

function containerFor(element: Element): Container | undefined {
  const tag = element.localName;
  if (tag === 'ol' && element.firstElementChild?.matches('[data-list=bullet]')) return { tag: 'ul' };
  if (tag === 'ol') return { tag, start: (element as HTMLOListElement).start };
  return tag === 'ul' || tag === 'li' || tag === 'blockquote' ? { tag } : undefined;
}

function spansOf(text: string, markup: string): Span[] {
  const spans: Span[] = [];
  let position = 0;
  function place(words: string, emphasis: Emphasis[], path: Container[]): void {
    for (const [word] of words.matchAll(/\S+/g)) {
      const gap = text.slice(position, position + LONGEST_GAP + word.length).indexOf(word);
      if (gap < 0) continue;
      const start = position + gap;
      position = start + word.length;
      const last = spans.at(-1);
      if (last?.path === path && last.emphasis.join() === emphasis.join()) last.end = position;
      else spans.push({ start, end: position, emphasis, path });
    }
  }
  const { body } = new DOMParser().parseFromString(markup, 'text/html');
  const pending: [Node, Emphasis[], Container[]][] = [[body, [], []]];
  for (let next = pending.pop(); next && spans.length <= MOST_SPANS; next = pending.pop()) {
    const [node, outer, around] = next;
    if (node instanceof Text) place(node.data, outer, around);
    if (!(node instanceof HTMLElement) || node instanceof HTMLFormElement || node.matches('script, style, title'))
      continue;
    const emphasis = EMPHASES.flatMap(([name, selector, isStyled]) =>
      outer.includes(name) || node.matches(selector) || isStyled(node.style) ? name : [],
    );
    const container = around.length < DEEPEST_PATH ? containerFor(node) : undefined;
    const path = container ? [...around, container] : around;
    for (const child of [...node.childNodes].reverse()) pending.push([child, emphasis, path]);
  }
  return spans.length > MOST_SPANS ? [] : spans;
}

/** Together the blocks have all of `text`, but for the one line break between each two. */
export function blocksOf(text: string, markup = ''): Block[] {
  const blocks: Block[] = [];
  for (const span of markup ? spansOf(text, markup) : []) {
    const last = blocks.at(-1);
    const cut = last?.path === span.path ? -1 : text.lastIndexOf('\n', span.start);
    if (last && cut < (last.spans.at(-1)?.end ?? 0)) last.spans.push(span);
    else {
      if (last) last.end = cut;
      blocks.push({ start: last ? cut + 1 : 0, end: text.length, path: span.path, spans: [span] });
    }
  }
  return blocks.length > 0 ? blocks : [{ start: 0, end: text.length, path: [], spans: [] }];
}
