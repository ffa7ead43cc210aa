import fc from 'fast-check';
import { expect, test } from 'vitest';
import { oneLine, reveal } from './reveal.ts';

const shown = (text) =>
  reveal(text)
    .map((piece) => piece.text ?? `«${piece.label}»`)
    .join('');

test.each([
  ['a\u200bb', 'a«U+200B»b'],
  ['\u202egpj.exe', '«U+202E»gpj.exe'],
  ['bell\u0007\rx', 'bell«U+0007 U+000D»x'],
  ['lone \ud800', 'lone «U+D800»'],
  ['filler\u3164\u2800', 'filler«U+3164 U+2800»'],
  ['😀\u{e0068}\u{e0069}', '😀«U+E0068 U+E0069»'],
  [`x${'\u200b\u200c'.repeat(50)}`, 'x«100 invisible characters: U+200B U+200C …»'],
  [`top${'\n \u00a0'.repeat(40)}\nbottom`, 'top\n«40 blank lines»\nbottom'],
  [`left${' '.repeat(500)}right`, 'left«500 spaces»right'],
])('%j is shown as %j', (text, expected) => {
  expect(shown(text)).toBe(expected);
});

test.each(['Grüße ✓ שלום 你好', '👩‍👩‍👧 ❤️ 1️⃣ 🏴󠁧󠁢󠁳󠁣󠁴󠁿', 'a\tb\n\n\nc'])('%j is left alone', (text) => {
  expect(reveal(text)).toEqual([{ text }]);
});

test('no control or format character gets through, and no letter is lost', () => {
  const unit = fc.constantFrom('a', 'ש', ' ', '\n', '\r', '\u0000', '\u00ad', '\u2066', '\ufeff', '\u{e0041}');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 200 }), (text) => {
      const kept = reveal(text).flatMap((piece) => piece.text ?? []);
      expect(kept.join('')).not.toMatch(/[^aש \n]/);
      expect(kept.join('').replace(/\s/g, '')).toBe(text.replace(/[^aש]/g, ''));
    }),
    { seed: 4 },
  );
});

test('a flood of labels becomes one piece, and each is still named', () => {
  expect(reveal('a\u200b'.repeat(50_000))).toEqual([{ text: 'a[U+200B]'.repeat(50_000) }]);
});

test('a name stays on one line and in its place', () => {
  expect(oneLine('mail\n\nhelper\u202e')).toBe('mail helper[U+202E]');
});
