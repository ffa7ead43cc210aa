import { expect, test } from 'vitest';
import { hasUnusualLetters, isAnotherSender, isMisleading } from './cautions.ts';

test.each([
  ['bank.example', 'https://evil.example/', true],
  ['https://bank.example/login', 'https://bank.example.evil.example/', true],
  ['bank.example', 'https://bank.example@evil.example/', true],
  ['bank.example', 'javascript:void 0', true],
  ['www.Bank.example', 'https://bank.example/login', false],
  ['our prices', 'https://shop.example/', false],
  ['bob@example.test', 'mailto:bob@example.test', false],
])('a link %j to %j misleads: %j', (text, target, expected) => {
  expect(isMisleading({ text, target })).toBe(expected);
});

test('only the address itself is judged, never the display name', () => {
  expect(hasUnusualLetters('Jürgen <j@example.test>')).toBe(false);
  expect(hasUnusualLetters('Bob <bob@ex\u0430mple.test>')).toBe(true);
  expect(isAnotherSender('Alice <Alice@example.test>', 'alice@example.test')).toBe(false);
  expect(isAnotherSender('"alice@example.test" <boss@example.test>', 'alice@example.test')).toBe(true);
});
