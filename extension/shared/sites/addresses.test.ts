import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressesIn, formatRecipient, parseAddressees, parseRecipients } from './addresses.ts';

const parse = (...written) => parseRecipients('to', written).map(formatRecipient);

test.each([
  ['bob@example.test', ['bob@example.test']],
  ['  BOB@Example.TEST ', ['bob@example.test']],
  ['Bob Example <bob@example.test>', ['Bob Example <bob@example.test>']],
  ['Bob< bob@example.test >', ['Bob <bob@example.test>']],
  ['< bob@example.test >', ['bob@example.test']],
  ['"Example, Bob" <bob@example.test>', ['"Example, Bob" <bob@example.test>']],
  ['J. R. Example <jr@example.test>', ['"J. R. Example" <jr@example.test>']],
  ["Zoë O'Neil <zoe+news@example.test>", ["Zoë O'Neil <zoe+news@example.test>"]],
  ['"bob@example.test" <bob@example.test>', ['bob@example.test']],
  ['bob@example.test <bob@example.test>', ['bob@example.test']],
  ['bob@example.test (Example, Bob)', ['bob@example.test']],
  ['mailto:bob@example.test', ['bob@example.test']],
  [
    'a@example.test, b@example.test;c@example.test\nd@example.test,',
    ['a', 'b', 'c', 'd'].map((n) => `${n}@example.test`),
  ],
  ['a@example.test b@example.test', ['a@example.test', 'b@example.test']],
  ['a@example.test, A@example.test', ['a@example.test']],
  [' , ', []],
  ['“Example, Bob” <bob@example.test>', ['"Example, Bob" <bob@example.test>']],
  ["'Example, Bob' <bob@example.test>", ['"Example, Bob" <bob@example.test>']],
  ['Bob "Bobby" Example <bob@example.test>', ['"Bob \\"Bobby\\" Example" <bob@example.test>']],
  ['Bob [Sales] (Berlin) <bob@example.test>', ['"Bob [Sales] (Berlin)" <bob@example.test>']],
  ['Bob [mailto:bob@example.test]', ['Bob <bob@example.test>']],
  ['bob@example.test<mailto:bob@example.test>', ['bob@example.test']],
  ['[bob@example.test](mailto:bob@example.test)', ['bob@example.test']],
  ['\u202abob@example.test\u202c', ['bob@example.test']],
  [`'a@example.test', "b@example.test"`, ['a@example.test', 'b@example.test']],
  ['a@example.test，b@example.test, and c@example.test.', ['a', 'b', 'c'].map((n) => `${n}@example.test`)],
  ['Rock and Roll <a@example.test> and b@example.test', ['Rock and Roll <a@example.test>', 'b@example.test']],
])('%j is understood', (written, expected) => {
  expect(parse(written)).toEqual(expected);
});

test.each([
  ['Bob', 'Bob'],
  ['Example, Bob <bob@example.test>', 'Example'],
  ['Bob bob@example.test', 'Bob bob@example.test'],
  ['bob@example', 'bob@example'],
  ['boss@example.test <eve@evil.test>', 'eve@evil.test'],
  ['"boss@example.test" <eve@evil.test>', 'eve@evil.test'],
  ['bob@example.test (eve@evil.test)', 'eve@evil.test'],
  ['Bob <bob@example.test> eve@evil.test', 'eve@evil.test'],
  ['[bob@example.test](mailto:eve@evil.test)', 'eve@evil.test'],
  ['bob@example.test [mailto:eve@evil.test]', 'eve@evil.test'],
  ['cc: Eve <eve@evil.test>', 'cc'],
  ['team: a@example.test;', 'team'],
  ['bob\u200b@example.test', 'bob'],
  ['bob@example.test\r\nBcc: eve@evil.test', 'Bcc'],
  ['"Unclosed <bob@example.test>', 'Unclosed'],
])('%j is refused by name', (written, named) => {
  expect(() => parse('carol@example.test', written)).toThrow(new RegExp(`^to: .*${named}`));
});

test('whatever is accepted reads back the same once it is written out', () => {
  const name = fc.string({ unit: fc.constantFrom(...'aZé .,;"\\()<>\'-:') });
  const entry = fc.tuple(name, fc.constantFrom('a@b.test', 'C.d+e@f-g.test'));
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 3 }), (entries) => {
      const once = parse(...entries.map(([name, address]) => formatRecipient({ name, address })));
      expect(once).toHaveLength(new Set(entries.map(([, address]) => address)).size);
      expect(parse(once.join(', '))).toEqual(once);
    }),
    { seed: 5, numRuns: 300 },
  );
});

test('addresses are found in any text', () => {
  expect(addressesIn('Bob <Bob@example.test>, mailto:c@d.test "e@f.test"')).toEqual([
    'bob@example.test',
    'c@d.test',
    'e@f.test',
  ]);
});

test.each([
  [' Carol  Jones ', [{ contact: 'Carol Jones' }]],
  ['“Jones, Carol”', [{ contact: 'Jones, Carol' }]],
  ['Zoë; bob@example.test and Dan', [{ contact: 'Zoë' }, { address: 'bob@example.test' }, { contact: 'Dan' }]],
])("%s has a contact's name in it", (written, addressees) => {
  expect(parseAddressees('to', [written])).toEqual(addressees);
});

test("the first half of a name with a comma is no contact's", () => {
  expect(() => parseAddressees('to', ['Doe, Jo <jo@example.test>'])).toThrow('"Doe" is not exactly one address');
});
