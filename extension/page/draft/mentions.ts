// Types text, and turns `@name` into a mention.

import { plainText } from '../dom/plain-text.ts';
import { foldQuotes } from '../dom/strings.ts';
import { waitFor } from '../dom/timing.ts';
import { nodesIn } from '../dom/tree.ts';
import { insert, select, setText } from '../input/text-editing.ts';
import type { Composer } from '../profile/composers.ts';
import { findAll } from '../profile/selectors.ts';
import { isRendered } from '../visibility/index.ts';
import { clickStep } from './steps.ts';

const MENTION = /(?<!\S)@[\p{L}\p{N}](?:[\p{L}\p{N}._-]*[\p{L}\p{N}])?/gu;
const GOES_ON = /^[._-]*[\p{L}\p{N}]/u;
const SUGGESTION_MS = 700;
const CLICKS = 4;
const PASTE_MS = 400;

function mentionsIn({ profile, surface }: Composer): Element[] {
  return findAll(surface, profile.composer.body.mention?.selector);
}

/** How much of `text`, which starts at an "@", is this name. Zero unless the name ends where a word does. */
function lengthOfName(name: string | null, text: string): number {
  const written = `@${(name ?? '').trim().replace(/^@/, '')}`;
  const starts = foldQuotes(text.slice(0, written.length)).toLowerCase() === foldQuotes(written).toLowerCase();
  return written.length > 1 && starts && !GOES_ON.test(text.slice(written.length)) ? written.length : 0;
}

/** The suggestions with the longest name that `text` starts with. */
function suggestionsFor({ profile }: Composer, text: string): { row: Element; length: number }[] {
  const rows = findAll(document, profile.composer.body.mention?.suggestion).filter((each) => isRendered(each));
  const named = rows
    .filter((row) => !rows.some((other) => other !== row && row.contains(other)))
    .map((row) => {
      const lengths = [row, ...findAll(row, '*')].map(({ textContent }) => lengthOfName(textContent, text));
      return { row, length: Math.max(...lengths) };
    });
  const longest = Math.max(1, ...named.map(({ length }) => length));
  return named.filter(({ length }) => length === longest);
}

/** Picks the one suggestion that `text` names. Returns that name's length, and the mention that the site made. */
async function resolve(
  composer: Composer,
  text: string,
  signal: AbortSignal,
): Promise<{ length: number; mention: Element } | undefined> {
  await waitFor(() => suggestionsFor(composer, text).length > 0, signal, SUGGESTION_MS);
  const [chosen, ...others] = suggestionsFor(composer, text);
  if (!chosen || others.length > 0) return undefined;

  const earlier = mentionsIn(composer).length;
  let mention: Element | undefined;
  // A list can miss a scripted click. It closes on one that it takes, so no click is taken twice.
  for (let tries = 0, row = chosen.row; !mention && tries < CLICKS && row.isConnected; tries++) {
    clickStep(composer.profile, row);
    mention = await waitFor(() => mentionsIn(composer)[earlier], signal, SUGGESTION_MS);
    const again = suggestionsFor(composer, text);
    row = (again.length === 1 && again[0]?.row) || row;
  }
  return mention && { length: chosen.length, mention };
}

/** The rest of a mention's line. The site adds a space there, which the rest of the text replaces. */
function placeAfter(mention: Element): Range {
  const place = mention.ownerDocument.createRange();
  place.selectNodeContents(mention.parentNode ?? mention);
  place.setStartAfter(mention);
  return place;
}

function endOf({ surface }: Composer): Range {
  const end = surface.ownerDocument.createRange();
  end.selectNodeContents(surface.lastElementChild ?? surface);
  end.collapse(false);
  return end;
}

/** Several lines are offered as a paste, which some editors swallow when no person made it. */
async function enter({ surface }: Composer, text: string, place: Range, signal: AbortSignal): Promise<void> {
  const before = surface.innerHTML;
  const isSame = plainText(place.cloneContents().childNodes) === text;
  await setText(surface, text, place);
  if (isSame || !text.includes('\n')) return;
  if (await waitFor(() => surface.innerHTML !== before, signal, PASTE_MS)) return;
  await select(surface, place);
  insert(surface, text);
}

/**
 * Types text over a range. Where the site suggests members, each `@name` that fits exactly one becomes a mention.
 * Returns those that stay plain text.
 */
export async function typeText(composer: Composer, text: string, range: Range, signal: AbortSignal): Promise<string[]> {
  const mentions = composer.profile.composer.body.mention?.suggestion ? [...text.matchAll(MENTION)] : [];
  const plain = new Set<string>();
  let [done, place] = [0, range];
  for (const { 0: word, index } of mentions) {
    if (index < done) continue;
    signal.throwIfAborted();
    await enter(composer, text.slice(done, index + word.length), place, signal);
    const resolved = await resolve(composer, text.slice(index), signal);
    if (!resolved) plain.add(word);
    done = index + (resolved?.length ?? word.length);
    place = resolved ? placeAfter(resolved.mention) : endOf(composer);
  }
  signal.throwIfAborted();
  if (done === 0 || done < text.length) await enter(composer, text.slice(done), place, signal);
  return [...plain];
}

/** Each `@name` that is still plain text in the editor's lines from this one on, outside code and links. */
function namesIn(composer: Composer, firstLine: number): { node: Text; word: string; index: number }[] {
  const made = mentionsIn(composer);
  const texts = [...composer.surface.childNodes]
    .slice(firstLine)
    .flatMap((line) => nodesIn(line, NodeFilter.SHOW_TEXT));
  return (texts as Text[])
    .filter((node) => !node.parentElement?.closest('code, pre, a') && !made.some((each) => each.contains(node)))
    .flatMap((node) => [...node.data.matchAll(MENTION)].map(({ 0: word, index }) => ({ node, word, index })));
}

function rangeIn(node: Text, start: number, length: number): Range {
  const range = node.ownerDocument.createRange();
  range.setStart(node, start);
  range.setEnd(node, start + length);
  return range;
}

/** Only typing makes a mention, so each pasted `@name` is typed over. Returns those that stay plain text. */
export async function retypeMentions(composer: Composer, firstLine: number, signal: AbortSignal): Promise<string[]> {
  if (!composer.profile.composer.body.mention?.suggestion) return [];
  const plain: string[] = [];
  for (let left = namesIn(composer, firstLine).length; left > 0; left--) {
    signal.throwIfAborted();
    const name = namesIn(composer, firstLine)[plain.length];
    if (!name) break;
    const { node, word, index } = name;
    const text = node.data.slice(index);
    // An editor that sees no change suggests nothing.
    await setText(composer.surface, '', rangeIn(node, index + word.length - 1, 1));
    insert(composer.surface, word.slice(-1));
    const resolved = await resolve(composer, text, signal);
    if (resolved) await removeRest(composer, resolved.mention, text.slice(word.length), resolved.length - word.length);
    else plain.push(word);
  }
  return [...new Set(plain)];
}

/** Removes the rest of a name of several words, and the space that the site added. `rest` followed the typed word. */
async function removeRest({ surface }: Composer, mention: Element, rest: string, length: number): Promise<void> {
  const next = mention.nextSibling;
  if (!(next instanceof Text)) return;
  const added = next.data.length - rest.length;
  if (added >= 0 && added + length > 0) await setText(surface, '', rangeIn(next, 0, added + length));
}
