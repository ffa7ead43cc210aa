// Runs in the page and in the worker.

/** Such as "#4" or "OPS-481". */
const TRAILING_NUMBER = /\s\S*\p{Nd}\S*\s*$/u;
const ZERO = /(?<![\p{L}\p{Nd}.,:#-])0(?![\p{L}\p{Nd}]|[.,:]\p{Nd})/u;

/** The form in which a confirmation is compared: without its numbers, punctuation, white space or case. */
export function normalizeConfirmation(text: string): string {
  // A question asks for a confirmation, and is none.
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?!\?)[\p{Nd}\p{P}\s\p{Cf}✓✔✅]|\uFE0F/gu, '');
}

/** The form in which sealed words are compared with what a site makes of them. Numbers count here. */
export function lettersAndDigits(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{Nd}]/gu, '');
}

export function withoutTrailingNumber(text: string): string {
  return text.replace(TRAILING_NUMBER, '');
}

/** Each run of texts that says exactly this, as its first index and its words. Part of a text is not enough. */
export function* sayings(texts: readonly string[], expect: string): Generator<[index: number, words: string]> {
  const wanted = normalizeConfirmation(expect);
  const gists = texts.map(normalizeConfirmation);
  for (const [first, gist] of gists.entries()) {
    let said = '';
    for (let at = first; gist && wanted && at < texts.length && wanted.startsWith(said); at++) {
      const rest = wanted.slice(said.length);
      const endings = gists[at]?.startsWith(rest)
        ? [gists[at], normalizeConfirmation(withoutTrailingNumber(texts[at] ?? ''))]
        : [];
      said += gists[at];
      if (!endings.includes(rest)) continue;
      const words = texts.slice(first, at + 1).join('\n');
      // "0 of 2 seats booked" is the opposite of "2 of 2".
      if (!ZERO.test(words) || ZERO.test(expect)) yield [first, words];
      break;
    }
  }
}

export function says(texts: readonly string[], expect: string): boolean {
  return !sayings(texts, expect).next().done;
}
