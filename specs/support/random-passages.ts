import fc from 'fast-check';

const PIECES = [
  'word',
  'Ab',
  ' ',
  '  ',
  '\t',
  '\n',
  '\r\n',
  '\n\n',
  '👍🏽',
  '👩‍👩‍👧',
  'e\u0301',
  'é',
  'שלום',
  'مرحبا',
  '\u200f',
  '<b>',
  '&amp;',
  '7',
];
const text = (minLength: number, maxLength: number): fc.Arbitrary<string> =>
  fc.array(fc.constantFrom(...PIECES), { minLength, maxLength, size: 'max' }).map((pieces) => pieces.join(''));
const withLineFeeds = (each: string): string => each.replaceAll('\r\n', '\n');

export interface RandomPassage {
  /** With line feeds, as a field holds it. */
  document: string;
  replace: string;
  value: string;
  count: number;
  /** What the field must hold afterwards. */
  expected: string;
}

/** A passage may begin or end inside a cluster, and may spell its line breaks as CR LF. */
export const randomPassage: fc.Arbitrary<RandomPassage> = fc
  .tuple(text(4, 40), text(0, 6), fc.nat(), fc.integer({ min: 1, max: 25 }), fc.boolean())
  .map(([middle, value, start, length, usesCrLf]) => {
    const document = withLineFeeds(`[\n${middle}]`);
    const inner = [...document].slice(2, -1);
    const passage = inner
      .slice(start % inner.length)
      .slice(0, length)
      .join('');
    const count = [...Array(document.length).keys()].filter((at) => document.startsWith(passage, at)).length;
    const expected = count === 1 ? document.replace(passage, () => withLineFeeds(value)) : document;
    return { document, replace: usesCrLf ? passage.replaceAll('\n', '\r\n') : passage, value, count, expected };
  });
