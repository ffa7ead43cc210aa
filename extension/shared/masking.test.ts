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

test('a secret is masked in an address inside another, and in a long one', () => {
  const secret = 'fern & moss/7';
  const inner = encodeURIComponent(`/in?${new URLSearchParams({ p: secret })}`);
  expect(maskedInAddress(`/go?next=${inner}`, [secret])).toBe('/go?next=%2Fin%3Fp%3D[secret]');
  expect(maskedInAddress(`/?pad=${'x'.repeat(300)}&n=c%3D481516`, ['481516'])).toMatch(/n=c%3D\[secret\]$/);
});

test.each([
  '5555555555554444',
  '5555-5555-5555-4444',
  '55555555\u00a05555 4444',
  '5555+5555+5555+4444',
  '5555 · 5555 · 5555 · 4444',
])('a card number is masked when it is regrouped as %s', (echo) =>
  expect(masked(`Card ${echo}, ending 4444`, ['5555 5555 5555 4444'])).toBe('Card [secret], ending 4444'),
);

test('a code is masked in groups and in capitals, and a price with the same digits is not', () => {
  expect(masked('481 516, AB12-CD34, 48.21', ['481516', 'ab12cd34', '4821'])).toBe('[secret], [secret], 48.21');
});
