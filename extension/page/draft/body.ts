// Writes a draft's body, and keeps the owner's words, the signature and the quote.
import { PosternError } from '../../../actions/errors.ts';
import { plainText } from '../dom/plain-text.ts';
import { fragmentOf, lineBlocks, parsed } from '../input/markup.ts';
import { setText } from '../input/text-editing.ts';
import { type Authorship, authorshipOf } from '../profile/authorship.ts';
import { bodyText, type Composer, isPlain } from '../profile/composers.ts';
import { normalizeBody } from '../profile/markup.ts';
import { dropUnsent, ownNodes, spellLinks } from '../profile/sent-nodes.ts';
import { pasteMarkup } from './formatting.ts';
import { retypeMentions, typeText } from './mentions.ts';
import { splitPlain } from './plain-parts.ts';
import { introOf, ownNodesOf } from './rich-parts.ts';

/** In plain mail: a signature's dashes, a forward's rule, or a quote and the line that introduces it. */
const KEPT_LINES = /^(?:-- $|-{4,} .* -{4,}$|(?:.*[:：]\s*\n)?>)/m;

/** Where the text will go, decided before anything is changed. */
export interface BodyPlan {
  /** The owner's own words are in the body, and the text goes after them. */
  afterOwner: boolean;
  /** The words that it takes the place of, other than `draft`'s own. */
  replaced?: string;
  /** `html` is the text with its formatting, for a rich editor. Returns the names after an "@" that did not become mentions. */
  write(text: string, signal: AbortSignal, html?: string): Promise<string[]>;
}

function isTemplate(composer: Composer): boolean {
  return authorshipOf(composer).opened?.body === bodyText(composer);
}

function offsetOfOwnLines(value: string, { body }: Authorship, headEnd: number): number | undefined {
  if (!body?.text) return undefined;
  const lines = `\n${value}\n`;
  const own = `\n${body.text}\n`;
  if (lines.startsWith(own, body.offset)) return body.offset;
  const offset = lines.indexOf(own);
  return offset >= 0 && offset < headEnd && offset === lines.lastIndexOf(own) ? offset : undefined;
}

function planBetween(composer: Composer, before: string, after: string): BodyPlan {
  return {
    afterOwner: before.trim() !== '',
    async write(text) {
      await setText(composer.surface, before + text + after);
      authorshipOf(composer).body = { text, offset: before.length };
      return [];
    },
  };
}

function planPlain(composer: Composer, value: string): BodyPlan | undefined {
  const authorship = authorshipOf(composer);
  const isMail = composer.profile.composer.to !== undefined;
  const headEnd = isTemplate(composer) ? 0 : ((isMail ? KEPT_LINES.exec(value)?.index : undefined) ?? value.length);
  const between = (before: string, after: string): BodyPlan => planBetween(composer, before, after);
  const offset = offsetOfOwnLines(value, authorship, headEnd);
  if (offset !== undefined)
    return between(value.slice(0, offset), value.slice(offset + (authorship.body?.text.length ?? 0)));

  const head = value.slice(0, headEnd).trimEnd();
  if (head && authorship.body?.text) return undefined;
  const kept = value.slice(headEnd).replace(/^\n+/, '');
  return between(head && head + (isMail ? '\n\n' : '\n'), kept.trim() && `\n\n${kept}`);
}

/** Everything above the signature and the quote. */
function headOf({ profile, surface }: Composer): { head: Range; hasKept: boolean } {
  const head = surface.ownerDocument.createRange();
  const { kept } = profile.composer.body;
  const marked = kept ? surface.querySelector(kept) : null;
  let firstKept: ChildNode | null = marked && (introOf(marked)[0] ?? marked);
  // A signature may come in a plain wrapper, which goes with it.
  while (firstKept && firstKept.parentElement !== surface && !firstKept.previousSibling)
    firstKept = firstKept.parentElement;
  head.selectNodeContents(surface);
  if (firstKept) head.setEndBefore(firstKept);
  return { head, hasKept: Boolean(firstKept) };
}

function isBlank(content: DocumentFragment): boolean {
  return !plainText(content.childNodes) && !content.querySelector('img, video, svg');
}

/** The owner's default font is a style on each line. */
function wearDefaultFont({ surface, profile }: Composer, lines: Node[]): void {
  const { body } = profile.composer;
  const [model] = ownNodes(surface, body.line, body) as HTMLElement[];
  if (!model) return;
  for (const line of lines.filter(({ nodeName }) => nodeName === model.nodeName) as HTMLElement[]) {
    line.className = model.className;
    line.style.cssText = `${model.style.cssText};${line.style.cssText}`;
  }
}

function planNodes(composer: Composer, range: Range, afterOwner: boolean): BodyPlan {
  const { surface } = composer;
  return {
    afterOwner,
    async write(text, _signal, html) {
      const nodes = html ? [...parsed(html).childNodes] : lineBlocks(surface.ownerDocument, text);
      wearDefaultFont(composer, nodes);
      range.deleteContents();
      range.insertNode(fragmentOf(surface.ownerDocument, nodes));
      surface.dispatchEvent(new InputEvent('input', { bubbles: true, inputType: 'insertText' }));
      authorshipOf(composer).body = { text, nodes };
      return [];
    },
  };
}

function planTyping(composer: Composer, range: Range, before: Node[], lead = ''): BodyPlan {
  const { surface } = composer;
  return {
    afterOwner: before.length > 0,
    async write(text, signal, html) {
      if (html) await pasteMarkup(composer, text, lead ? `<p><br></p>${html}` : html, range);
      const plainMentions = html
        ? await retypeMentions(composer, before.length, signal)
        : await typeText(composer, lead + text, range, signal);
      const { head } = headOf(composer);
      // Asking the range about each node would count the nodes before it each time.
      const end = head.endContainer === surface ? head.endOffset : undefined;
      const nodes = [...surface.childNodes]
        .slice(before.length, end)
        .filter((node) => end !== undefined || head.intersectsNode(node));
      authorshipOf(composer).body = { text, nodes };
      return plainMentions;
    },
  };
}

function leaveGap(head: Range): void {
  const last = (): Node | undefined => head.endContainer.childNodes[head.endOffset - 1];
  for (let line = last(); line && !line.textContent?.trim(); line = last()) head.setEndBefore(line);
}

function planRich(composer: Composer): BodyPlan | undefined {
  const { surface, profile } = composer;
  const byNodes = profile.composer.body.insert === 'nodes';
  const { text = '', nodes = [] } = authorshipOf(composer).body ?? {};
  const { head, hasKept } = headOf(composer);
  const children = [...surface.childNodes];
  const sentOf = (range: Range): DocumentFragment =>
    spellLinks(dropUnsent(range.cloneContents(), profile.composer.body), profile.composer.body);
  const isOwn = (content: DocumentFragment): boolean =>
    normalizeBody(plainText(content.childNodes)) === normalizeBody(text);

  const [first, last] = [nodes[0], nodes.at(-1)];
  if (first && last && nodes.every((node) => surface.contains(node))) {
    const own = surface.ownerDocument.createRange();
    own.setStartBefore(first);
    own.setEndAfter(last);
    const before = children.slice(0, Math.max(children.indexOf(first), 0));
    const hasNewImage = byNodes && own.cloneContents().querySelector('img');
    if (isOwn(sentOf(own)) && !hasNewImage) {
      return byNodes ? planNodes(composer, own, plainText(before) !== '') : planTyping(composer, own, before);
    }
  }

  const content = sentOf(head);
  const blank = isBlank(content);
  if (blank || isTemplate(composer) || (text && isOwn(content) && !content.querySelector('img'))) {
    // The blank lines above a signature or quote stay, as the gap between them and the text.
    if (blank ? hasKept : isTemplate(composer)) head.collapse(true);
    else if (hasKept) leaveGap(head);
    return byNodes ? planNodes(composer, head, false) : planTyping(composer, head, []);
  }
  if (text) return undefined;
  head.collapse(false);
  return byNodes ? planNodes(composer, head, true) : planTyping(composer, head, children, '\n');
}

function tryPlan(composer: Composer): BodyPlan | undefined {
  return isPlain(composer.surface) ? planPlain(composer, composer.surface.value) : planRich(composer);
}

export function holdsOwnersWords(composer: Composer): boolean {
  return tryPlan(composer)?.afterOwner ?? true;
}

function planReplacing(composer: Composer): BodyPlan {
  const { surface, profile } = composer;
  if (isPlain(surface)) {
    const { before, own, after } = profile.composer.to
      ? splitPlain(surface.value)
      : { before: '', own: surface.value, after: '' };
    return {
      ...planBetween(composer, before && `${before}\n\n`, after && `\n\n${after}`),
      afterOwner: false,
      replaced: own,
    };
  }
  if (profile.composer.body.insert !== 'nodes') {
    const { head } = headOf(composer);
    return { ...planTyping(composer, head, []), replaced: plainText(head.cloneContents().childNodes) };
  }
  const own = ownNodesOf(surface, profile.composer.body.kept);
  const words = own.filter((node) => plainText([node]).trim() || (node as Element).matches?.('img, :has(img)'));
  // Blank lines before and after the words stay, as the gaps beside a quote or a signature.
  const old = own.slice(own.indexOf(words[0] as ChildNode), own.indexOf(words.at(-1) as ChildNode) + 1);
  return {
    afterOwner: false,
    replaced: plainText(old),
    write(...content) {
      const place = surface.ownerDocument.createRange();
      if (old[0]) place.selectNode(old[0]);
      else place.setStart(surface, 0);
      for (const node of old.slice(1)) node.remove();
      return planNodes(composer, place, false).write(...content);
    },
  };
}

/** Unless told to `replace`, throws where the last draft's text was edited since, so that the edit would be lost. */
export function planBody(composer: Composer, replace = false): BodyPlan {
  const { opened } = authorshipOf(composer);
  const plan = tryPlan(composer);
  // In a composer that `draft` opened, all but its own text is the site's, even where no hook marks it.
  if (replace && !(opened && plan && !plan.afterOwner)) return planReplacing(composer);
  if (plan) return plan;
  throw new PosternError('not_editable', 'The body was edited after the last `draft`, so nothing was overwritten.', {
    next: 'Read it with `seal` and keep it. If the owner wants it rewritten, give `replace: true`.',
  });
}
