import { expect, test } from 'vitest';
import { masked, maskedInAddress, withSecret } from './masking.ts';

test('what was typed on the way to a secret is forgotten', () => {
  expect(['abc', 'abcd', 'abcde', 'other'].reduce(withSecret, [])).toEqual(['other', 'abcde']);
});

test('a guessable secret is masked only as a whole word of a short text', () => {
  expect(masked('Code 4821, order 148210', ['4821'])).toBe('Code [secret], order 148210');
  expect(masked('4821 '.repeat(50), ['4821'])).not.toContain('[secret]');
});

test.each([encodeURIComponent, encodeURI, (value: string) => String(new URLSearchParams({ value }))])(
  'a secret is masked in an address, however it is escaped (%#)',
  (spell) => {
    const secret = 'fern é+moss';
    expect(maskedInAddress(`https://a.test/in?${spell(secret)}&next=100%`, [secret])).toMatch(
      /^https:\/\/a\.test\/in\?(value=)?\[secret\]&next=100%$/,
    );
  },
);
