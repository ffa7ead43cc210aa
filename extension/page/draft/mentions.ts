// Types text, and turns `@name` into a mention.
import { plainText } from '../dom/plain-text.ts';
import { waitFor } from '../dom/timing.ts';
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
  const starts = text.slice(0, written.length).toLowerCase() === written.toLowerCase();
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

/** Picks the one suggestion that `text` names. Returns that name's length, and the place from which typing goes on. */
async function resolve(
  composer: Composer,
  text: string,
  signal: AbortSignal,
): Promise<{ length: number; place: Range } | undefined> {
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
  if (!mention?.parentNode) return undefined;
  // The site adds a space, which the rest of the text replaces.
  const place = composer.surface.ownerDocument.createRange();
  place.selectNodeContents(mention.parentNode);
  place.setStartAfter(mention);
  return { length: chosen.length, place };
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
    place = resolved?.place ?? endOf(composer);
  }
  signal.throwIfAborted();
  if (done === 0 || done < text.length) await enter(composer, text.slice(done), place, signal);
  return [...plain];
}
