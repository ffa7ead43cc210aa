import fc from 'fast-check';
import { expect, test } from 'vitest';
import { randomPassage } from '../../../specs/support/random-passages.ts';
import { landedPart, spliced, spliceFor, withLineFeeds } from './passages.ts';

test('a passage that stands once is replaced, and any other is refused with its count', () => {
  const holds = fc.property(randomPassage, ({ document, replace, value, count, expected }) => {
    const plan = () => spliceFor(document, withLineFeeds(value), { replace });
    if (count !== 1) return void expect(plan).toThrow(`stands ${count} times`);
    expect(spliced(document, plan())).toBe(expected);
    expect(landedPart(document, expected, plan())).toBeDefined();
  });
  fc.assert(holds, { seed: 17, numRuns: 2000 });
});

test('only the words that differ are written, and always whole characters', () => {
  expect(spliceFor('We meet on Monday.', 'meet on Friday.', { replace: 'meet on Monday.' })).toMatchObject({
    from: 11,
    to: 17,
    value: 'Friday',
  });
  expect(spliceFor('a 👍🏽 b', '👎', { replace: '👍' })).toMatchObject({ from: 2, to: 6, value: '👎🏽' });
});

test('a space finds a no-break one, and a near miss names its cause', () => {
  expect(spliceFor('10\u00a0km', 'far', { replace: '10 km' })).toMatchObject({ from: 0, to: 5 });
  expect(() => spliceFor('a  b', '', { replace: 'a b' })).toThrow('spaces or line breaks');
  expect(() => spliceFor('café', '', { replace: 'cafe\u0301' })).toThrow('accents');
  expect(() => spliceFor('it’s', '', { replace: "it's" })).toThrow('quotes');
});

test('a change outside the passage is seen', () => {
  expect(landedPart('one two three', 'one 2 tree', { from: 4, to: 7, value: '2' })).toBeUndefined();
});
