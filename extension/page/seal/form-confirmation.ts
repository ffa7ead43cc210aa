// Looks for the text that confirms a submit.

import type { TextScan } from '../../../actions/page-answers.ts';
import { says } from '../../shared/confirmation-text.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { watchMutations } from '../dom/mutations.ts';
import { noteSecrets } from '../dom/secrets.ts';
import { sleep } from '../dom/timing.ts';
import { childrenOf } from '../dom/tree.ts';
import { holdsValue } from '../elements/field-state.ts';
import type { Block } from '../visibility/index.ts';
import { blocksOf, linesOf } from '../visibility/index.ts';

/** A transition can reveal text with no mutation. */
const LOOK_EVERY_MS = 200;
const REST_MS = 15;
const MAX_LINES = 5000;

function scan(expect: string | undefined): TextScan {
  noteSecrets();
  const blocks = blocksOf(document.documentElement, holdsValue);
  const texts = (some: Block[]): string[] => some.map(({ text }) => text);
  const found = expect !== undefined && says(texts(blocks), expect);
  return { found, lines: texts(linesOf(blocks).slice(0, MAX_LINES)) };
}

/** Whether the document holds this text anywhere, seen or not. An old notice that is shown again proves nothing. */
export function holdsText(expect: string): boolean {
  const pieces: string[] = [];
  const pending: Node[] = [document.documentElement];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node instanceof Text) for (const line of node.data.split('\n')) pieces.push(line);
    else if (node instanceof Element && !node.matches('head, script, style, noscript') && !holdsValue(node)) {
      for (const child of childrenOf(node).toReversed()) pending.push(child);
    }
  }
  return says(pieces, expect);
}

/** What the page says before the click. `found` counts hidden text too. */
export function scanText({ expect }: { expect?: string }): TextScan {
  const { found, lines } = scan(expect);
  return { found: found || (expect !== undefined && holdsText(expect)), lines };
}

/** Watches until the page says `expect` or the time is up. Returns every line seen meanwhile, since a toast soon goes. */
export async function watchText({ expect, withinMs }: ParamsOf<'watchText'>, signal: AbortSignal): Promise<TextScan> {
  const end = performance.now() + withinMs;
  const seen = new Set<string>();
  let changed = Promise.withResolvers<void>();
  const stop = watchMutations(() => changed.resolve());
  try {
    for (;;) {
      const { found, lines } = scan(expect);
      for (const line of lines) seen.add(line);
      // Half of a block may have arrived: "Order placed" could go on "on hold".
      const isWhole = document.readyState !== 'loading';
      if ((found && isWhole) || signal.aborted || performance.now() >= end) {
        return { found: found && isWhole, lines: [...seen] };
      }
      changed = Promise.withResolvers();
      await Promise.race([changed.promise.then(() => sleep(REST_MS)), sleep(LOOK_EVERY_MS)]);
    }
  } finally {
    stop();
  }
}
