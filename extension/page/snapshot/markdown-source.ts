// Markdown as a source for the pager.
import type { Excerpt } from '../../shared/page-calls/sites.ts';
import { handleOf } from '../dom/handles.ts';
import { noteSecrets } from '../dom/secrets.ts';
import { backgroundOf } from '../visibility/index.ts';
import { Markdown } from './markdown.ts';
import { type Fragment, fittingLength, type Source } from './source.ts';

const STEPS_PER_PEEK = 64;

function fragmentOf(text: string): Fragment {
  const split: Fragment['split'] = (room) => {
    const length = fittingLength(text, room);
    return [text.slice(0, length), length < text.length ? fragmentOf(text.slice(length)) : undefined];
  };
  return { text, split };
}

export class MarkdownSource implements Source {
  readonly #markdown: Markdown;

  constructor(root: Element) {
    this.#markdown = new Markdown(root);
  }

  resume(): void {
    this.#markdown.walk.resume();
  }

  peek(): Fragment | undefined | null {
    const { blocks, walk } = this.#markdown;
    for (let steps = 0; !blocks[0]; steps++) {
      if (steps === STEPS_PER_PEEK) return undefined;
      if (!walk.step()) return null;
    }
    const [{ text, frame }] = blocks;
    const layout = frame && walk.layouts.of(frame);
    return {
      ...fragmentOf(text),
      frame: frame && { handle: handleOf(frame), depth: 0, backdrop: layout ? backgroundOf(layout) : null },
    };
  }

  advance(): void {
    this.#markdown.blocks.shift();
  }
}

/** One element as Markdown, without the frames in it. With a `selection`, only the text inside that. */
export function markdownOf(root: Element, maxChars: number, selection?: Range): Excerpt {
  noteSecrets();
  const { blocks, walk } = new Markdown(root, selection);
  let text = '';
  while (text.length <= maxChars && walk.step()) for (const block of blocks.splice(0)) text += block.text;
  return { text: text.slice(0, maxChars).toWellFormed().trim(), cut: text.length > maxChars };
}
