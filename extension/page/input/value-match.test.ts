import fc from 'fast-check';
import { expect, test } from 'vitest';
import { framesValue, keepsValue } from './value-match.ts';

test.each([
  ['5550100199', '(555) 010-0199'],
  ['555-010-0199', '5550100199'],
  ['5550100199', '+1 (555) 010-0199'],
  ['1234.5', '$1,234.50'],
  ['1234.5', '1.234,50 €'],
  ['12', '12.00'],
  ['1,234', '1234'],
  ['1/2/2031', '01/02/2031'],
  ['ab123', 'AB-123'],
  ['de89 3704 0044', 'DE8937040044'],
  ['Ada Lovelace', 'ada-lovelace'],
  [' padded ', 'padded'],
  ["it's", 'it’s'],
  ['one\n\ntwo', 'one\ntwo'],
  ['', '+1 (___) ___-____'],
])('%j is kept as %j', (wanted, landed) => expect(keepsValue(wanted, landed)).toBe(true));

test.each([
  ['abcdef', 'abc'],
  ['123', '1234'],
  ['5', '15'],
  ['12.50', '1250'],
  ['9.999', '9.99'],
  ['9.999', '9999'],
  ['-5', '5'],
  ['01234', '1234'],
  ['12345678901234567891', '12345678901234567892'],
  ['5', '-5'],
  ['100', '1.00'],
  ['50%', '50'],
  ['ada@example.test', 'adaexample.test'],
  ["O'Brien", 'OBrien'],
  ['Ada Lovelace', 'AdaLovelace'],
  ['Zoë', 'Zoe'],
  ['hi 👋', 'hi'],
  ['new', 'oldnew'],
  ['one\ntwo', 'onetwo'],
  ['', 'old'],
  ['', '7'],
  ['x', ''],
  ['-', ''],
])('%j is lost as %j', (wanted, landed) => expect(keepsValue(wanted, landed)).toBe(false));

test.each([
  ['example.test', 'https://example.test', '', true],
  ['ab', 'ID-AB', 'ID-', true],
  ['ada', 'ada@example.test', '', true],
  ['name', 'Old name', 'Old name', false],
  ['new', 'old new', 'old', false],
  ['Ox', 'Oxford', '', false],
])('%j as %j, after %j, is only framed: %j', (wanted, landed, before, isFramed) => {
  expect(framesValue(wanted, landed, before)).toBe(isFramed);
});

test('no letter or digit can be dropped unnoticed', () => {
  const dropsOne = fc.property(fc.stringMatching(/^[a-z1-9][a-z1-9 .@-]{0,20}$/), fc.nat(), (text, at) => {
    const index = at % text.length;
    fc.pre(/[a-z1-9]/.test(text.charAt(index)));
    return !keepsValue(text, text.slice(0, index) + text.slice(index + 1));
  });
  fc.assert(dropsOne, { seed: 1, numRuns: 2000 });
});
