// Looks for the text that confirms a submit.

import type { TextScan } from '../../../actions/page-answers.ts';
import { sayings, says } from '../../shared/confirmation-text.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { watchMutations } from '../dom/mutations.ts';
import { noteSecrets } from '../dom/secrets.ts';
import { sleep } from '../dom/timing.ts';
import { childrenOf } from '../dom/tree.ts';
import { holdsValue } from '../elements/field-state.ts';
import type { Block } from '../visibility/index.ts';
import { blocksOf, isCoveredNow, linesOf } from '../visibility/index.ts';
import { navigationEntry } from './document-facts.ts';
import { areValuesKept, echoIn, isOwnPage, mayBeOlder } from './echo.ts';
import { isInAlert, isInList, soundsLikeRefusal, soundsOld, toneOf } from './notice-tone.ts';

/** A transition can reveal text with no mutation. */
const LOOK_EVERY_MS = 200;
const REST_MS = 15;
const MAX_LINES = 5000;

type Query = Omit<ParamsOf<'watchText'>, 'withinMs'>;

/** What comes with an error status, or in half, confirms nothing: "Order placed" could go on "on hold". */
function mayConfirm(): boolean {
  return document.readyState !== 'loading' && (navigationEntry()?.responseStatus ?? 0) < 400;
}

function expectedIn(blocks: Block[], { expect, isOwnWords, echo }: Query): string | undefined {
  const isQuoted = (block: Block): boolean =>
    echo !== undefined && (isInAlert(block.start) || mayBeOlder(block, echo) || areValuesKept(echo));
  for (const [index, words] of sayings(textsOf(blocks), expect ?? '')) {
    const block = blocks[index] as Block;
    if (!isCoveredNow(block.start) && !(isOwnWords && isQuoted(block))) return words;
  }
  return undefined;
}

function textsOf(blocks: Block[]): string[] {
  return blocks.map(({ text }) => text);
}

function scan(query: Query): TextScan {
  noteSecrets();
  const blocks = blocksOf(document.documentElement, holdsValue);
  const lines = linesOf(blocks).slice(0, MAX_LINES);
  const isError = ({ text, start }: Block): boolean =>
    soundsLikeRefusal(text) ? isInAlert(start) : toneOf(start) === 'bad' && !isInList(start);
  // On another page, a list's items are unknown and may say anything, and a redirect may have led to an older item.
  const isElsewhere = query.echo !== undefined && !isOwnPage(query.echo);
  const mayBeOldItem = isElsewhere && query.echo?.edits.length === 0;
  const isDoubt = ({ text, start }: Block): boolean =>
    (soundsLikeRefusal(text) || (mayBeOldItem && soundsOld(text))) && !(isElsewhere && isInList(start));
  const seen = {
    lines: textsOf(lines),
    errors: textsOf(lines.filter(isError)),
    doubts: textsOf(lines.filter(isDoubt)),
  };
  if (!mayConfirm()) return seen;
  return { ...seen, found: expectedIn(blocks, query), echo: query.echo && echoIn(blocks, query.echo, query.guess) };
}

/** All the text that the document holds, seen or not. An old notice that is shown again proves nothing. */
export function heldText(): string[] {
  const pieces: string[] = [];
  const pending: Node[] = [document.documentElement];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node instanceof Text) for (const line of node.data.split('\n')) pieces.push(line);
    else if (node instanceof Element && !node.matches('head, script, style, noscript') && !holdsValue(node)) {
      for (const child of childrenOf(node).toReversed()) pending.push(child);
    }
  }
  return pieces;
}

/** What the page says before the click. `found` counts hidden text too. */
export function scanText({ expect }: { expect?: string }): TextScan {
  const seen = scan({ expect });
  return { ...seen, found: seen.found ?? (expect !== undefined && says(heldText(), expect) ? expect : undefined) };
}

/** Watches until the page says `expect` or the time is up. Returns every line seen meanwhile, since a toast soon goes. */
export async function watchText({ withinMs, ...query }: ParamsOf<'watchText'>, signal: AbortSignal): Promise<TextScan> {
  const end = performance.now() + withinMs;
  const seen = new Set<string>();
  let changed = Promise.withResolvers<void>();
  const stop = watchMutations(() => changed.resolve());
  try {
    for (;;) {
      const now = scan(query);
      for (const line of now.lines) seen.add(line);
      if (now.found !== undefined || signal.aborted || performance.now() >= end) return { ...now, lines: [...seen] };
      changed = Promise.withResolvers();
      await Promise.race([changed.promise.then(() => sleep(REST_MS)), sleep(LOOK_EVERY_MS)]);
    }
  } finally {
    stop();
  }
}
