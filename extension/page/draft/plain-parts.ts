// Tells a plain mail's own words from its signature and quote, wherever they stand.

export const FORWARD_RULE = /^-{4,} .* -{4,}$/m;
export const INTRO = /[:：]\s*$/;
/** The first half of an introduction that was too long for one line. */
const WRAPPED_INTRO = /^(?=.{40}).*\d:\d\d.*[^.!?\s]\s*$/;

/** The new text goes between `before` and `after`, where the first of the old stood. */
export function splitPlain(value: string): { before: string; own: string; after: string } {
  const end = FORWARD_RULE.exec(value)?.index ?? value.length;
  const lines = value.slice(0, end).split('\n');
  const isQuote = (index: number): boolean => lines[index]?.startsWith('>') ?? false;
  const endsIntro = (index: number): boolean =>
    INTRO.test(lines[index] ?? '') && (isQuote(index + 1) || (!lines[index + 1] && isQuote(index + 2)));
  const isIntro = (index: number): boolean =>
    endsIntro(index) ||
    (endsIntro(index + 1) && !/\d:\d\d/.test(lines[index + 1] ?? '') && WRAPPED_INTRO.test(lines[index] ?? ''));
  // A site introduces its quote, mostly with a date. Any quote before that is the writer's own.
  const intros = [...lines.keys()].filter(isIntro);
  const quoteStart = value.trimStart().startsWith('>')
    ? 0
    : (intros.find((index) => /\d:\d\d|\d{4}/.test(lines[index] ?? '')) ?? intros[0] ?? lines.length);
  const [before, own, after]: [string[], string[], string[]] = [[], [], []];
  let isInSignature = false;
  for (const [index, line] of lines.entries()) {
    const isQuoted = index >= quoteStart && (isQuote(index) || isIntro(index));
    isInSignature = !isQuoted && (isInSignature || line === '-- ');
    const kept = own.length > 0 ? after : before;
    if (isQuoted || isInSignature) kept.push(line);
    else if (line.trim()) own.push(line);
    else if (kept.at(-1)) kept.push('');
  }
  const joined = (...parts: string[]): string =>
    parts
      .map((part) => part.replace(/^\n+|\n+$/g, ''))
      .filter(Boolean)
      .join('\n\n');
  const [above, below] = [before.join('\n'), after.join('\n')];
  if (own.length === 0) return { before: '', own: '', after: joined(above, value.slice(end)) };
  return { before: joined(above), own: own.join('\n'), after: joined(below, value.slice(end)) };
}
