// Runs in the page and in the worker.

/** The form in which a confirmation is compared: without its numbers, its white space or its case. */
export function normalizeConfirmation(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Nd}+(?:[.,]\p{Nd}+)*|[\s\p{Cf}]/gu, '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
}

/** Whether one of the texts, or several in a row, say exactly this. Part of a text is not enough. */
export function says(texts: readonly string[], expect: string): boolean {
  const wanted = normalizeConfirmation(expect);
  const gists = texts.map(normalizeConfirmation).filter(Boolean);
  return gists.some((_, first) => {
    let said = '';
    for (let at = first; at < gists.length && said !== wanted && wanted.startsWith(said); at++) said += gists[at];
    return wanted !== '' && said === wanted;
  });
}
