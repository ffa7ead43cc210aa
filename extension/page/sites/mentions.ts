import { setText } from '../acting/text.ts';
import type { Composer } from './composers.ts';
import { findAll, isShown } from './hooks.ts';
import { clickStep } from './steps.ts';
import { waitFor } from './waiting.ts';

const MENTION = /(?<!\S)(@[\p{L}\p{N}](?:[\p{L}\p{N}._-]*[\p{L}\p{N}])?)/gu;
const SUGGESTION_MS = 700;

function bare(name: string | null): string {
  return (name ?? '').trim().replace(/^@/, '').toLowerCase();
}

function mentionsIn({ profile, surface }: Composer): Element[] {
  return findAll(surface, profile.composer.body.mention?.selector);
}

/** Picks the one suggestion with exactly this name, and gives the place from which typing goes on. */
async function resolve(composer: Composer, name: string, signal: AbortSignal): Promise<Range | undefined> {
  const { profile, surface } = composer;
  const isNamed = (row: Element): boolean =>
    [row, ...findAll(row, '*')].some((part) => bare(part.textContent) === bare(name));
  const exact = (): Element[] =>
    findAll(document, profile.composer.body.mention?.suggestion).filter(isShown).filter(isNamed);
  await waitFor(() => exact().length > 0, signal, SUGGESTION_MS);
  const [row, ...others] = exact();
  if (!row || others.length > 0) return undefined;

  const earlier = mentionsIn(composer).length;
  clickStep(profile, row);
  const mention = await waitFor(() => mentionsIn(composer)[earlier], signal, SUGGESTION_MS);
  if (!mention?.parentNode) return undefined;
  // The site adds a space, which the rest of the text replaces.
  const rest = surface.ownerDocument.createRange();
  rest.selectNodeContents(mention.parentNode);
  rest.setStartAfter(mention);
  return rest;
}

function endOf({ surface }: Composer): Range {
  const end = surface.ownerDocument.createRange();
  end.selectNodeContents(surface.lastElementChild ?? surface);
  end.collapse(false);
  return end;
}

/** Types text over a range. Where the site suggests members, each `@name` that fits exactly one becomes a mention. */
export async function typeText(composer: Composer, text: string, range: Range, signal: AbortSignal): Promise<void> {
  const pieces = composer.profile.composer.body.mention?.suggestion ? text.split(MENTION) : [text];
  let place = range;
  for (let index = 0; index < pieces.length; index += 2) {
    const [words = '', name = ''] = pieces.slice(index);
    signal.throwIfAborted();
    if (index === 0 || words + name) await setText(composer.surface, words + name, place);
    if (name) place = (await resolve(composer, name, signal)) ?? endOf(composer);
  }
}

export function unresolvedMentions(composer: Composer, text: string): string[] {
  if (!composer.profile.composer.body.mention?.suggestion) return [];
  const resolved = mentionsIn(composer).map(({ textContent }) => bare(textContent));
  return [...new Set(text.match(MENTION))].filter((name) => !resolved.includes(bare(name)));
}
