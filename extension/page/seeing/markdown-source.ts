import { handleOf } from '../dom/handles.ts';
import { groundOf } from '../dom/ink.ts';
import { noteSecrets } from '../dom/secrets.ts';
import { Markdown } from './markdown.ts';
import { fittingLength, type Piece, type Source } from './source.ts';

const STEPS_PER_PEEK = 64;

function pieceOf(text: string): Piece {
  const split: Piece['split'] = (room) => {
    const length = fittingLength(text, room);
    return [text.slice(0, length), length < text.length ? pieceOf(text.slice(length)) : undefined];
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

  peek(): Piece | undefined | null {
    const { blocks, walk } = this.#markdown;
    for (let steps = 0; !blocks[0]; steps++) {
      if (steps === STEPS_PER_PEEK) return undefined;
      if (!walk.step()) return null;
    }
    const [{ text, frame }] = blocks;
    const sight = frame && walk.eye.sight(frame);
    return {
      ...pieceOf(text),
      frame: frame && { handle: handleOf(frame), depth: 0, backdrop: sight ? groundOf(sight) : null },
    };
  }

  advance(): void {
    this.#markdown.blocks.shift();
  }
}

/** One element as Markdown, without the frames in it. With a `selection`, only the text inside that. */
export function markdownOf(root: Element, maxChars: number, selection?: Range): { text: string; cut: boolean } {
  noteSecrets();
  const { blocks, walk } = new Markdown(root, selection);
  let text = '';
  while (text.length <= maxChars && walk.step()) for (const block of blocks.splice(0)) text += block.text;
  return { text: text.slice(0, maxChars).toWellFormed().trim(), cut: text.length > maxChars };
}
