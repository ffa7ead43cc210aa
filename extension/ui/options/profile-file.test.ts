import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readProfileFile } from '../../shared/profile-file/read.ts';
import { BUILT_IN_PROFILES } from '../../shared/sites/built-in.ts';
import { decodeText } from './profile-file.ts';

const TEXT = `{
  "version": 1,
  "id": "cafe",
  "name": "Café",
  "origins": ["https://chat.example.com"],
  "account": { "parts": [[{ "selector": "#me" }]] },
  "composer": {
    "root": "#box",
    "channel": { "in": "url", "pattern": "/room/(\\\\d+)" },
    "body": { "editor": "textarea" },
    "send": "#post"
  },
  "acknowledgement": { "type": "notice", "selector": ".sent", "closes": false },
  "controls": { "browsing": [], "housekeeping": [], "sending": [] }
}
`;

const read = (content) =>
  readProfileFile(decodeText(Buffer.from(content)), {
    others: BUILT_IN_PROFILES,
    isSelector: (s) => s !== '>>',
  });
const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['plainly', TEXT],
  ['with a BOM', `\ufeff${TEXT}`],
  ['with CRLF', TEXT.replaceAll('\n', '\r\n')],
  ['with CR', TEXT.replaceAll('\n', '\r')],
  ['as UTF-16', utf16(`\ufeff${TEXT}`)],
  ['as UTF-16 with no BOM', utf16(TEXT)],
  ['as big-endian UTF-16', utf16(`\ufeff${TEXT}`).swap16()],
  ['with comments and a trailing comma', `// Mine\n${TEXT.replace('"#post"', '"#post", /* the blue one */')}`],
])('a file saved %s is read', (_, content) => {
  expect(read(content).profile).toEqual(JSON.parse(TEXT));
});

test.each(BUILT_IN_PROFILES)('the export of $id can be imported again', (profile) => {
  expect(read(JSON.stringify(profile, null, 2)).profile).toEqual(profile);
});

test.each([
  ['"#box",', '"#box"', /^Line 9, column 5: expected a comma/],
  ['"Café"', '“Café”', /^Line 4, column 11: .*straight double quotes/],
  ['\\\\d', '\\d', /^Line 9, column 42: a backslash .* must be doubled/],
  ['  "id"', '\u00a0 "id"', /^Line 3, column 1: this is a special space/],
  ['"id": "cafe"', '"name": "x", "id": "cafe"', /^Line 4, column 3 \(name\): this key is given twice/],
  ['"version": 1', '"version": 2', /^Line 2, column 3 \(version\): expected 1/],
  ['"send": "#post"', '"send": ["#post"]', /^Line 11, column 5 \(composer.send\): expected text/],
  ['"send": "#post"', '"send": ">>"', /^Line 11, column 5 \(composer.send\): Chrome does not accept/],
  ['"send": "#post"', '"send": ""', /^Line 11, column 5 \(composer.send\): this cannot be empty/],
  ['"root": "#box",', '', /^Line 7, column 3 \(composer.root\): this is missing. The editor's nearest/],
  [
    '"root"',
    '"onload": "go()", "root"',
    /^Line 8, column 5 \(composer.onload\): no such key; the keys here are root, /,
  ],
  ['(\\\\d+)', '(', /^Line 9, column 31 \(composer.channel.pattern\): expected a regular expression/],
  ['"notice"', '"toast"', /^Line 13, column 24 \(acknowledgement.type\): .*notice.*log/],
  ['chat.example.com', 'Chat.Example.com:443', /^Line 5, column 15 \(origins\[0\]\): .* https:\/\/chat.example.com\.$/],
  ['https://chat', 'http://chat', /\(origins\[0\]\): only HTTPS/],
  ['chat.example.com', 'mail.google.com', /\(origins\[0\]\): the profile "Gmail" has this origin; .*"gmail"/],
])('%s written as %s is refused with its place and cause', (right, wrong, problem) => {
  expect(read(`\ufeff${TEXT.replace(right, wrong).replaceAll('\n', '\r\n')}`).problems).toEqual([
    expect.stringMatching(problem),
  ]);
});

test.each([
  ['', /empty/],
  [`\`\`\`json\n${TEXT}\`\`\``, /^Line 1, column 1: this is a Markdown fence/],
  [TEXT.replace('Café', 'Ca\\nfé'), /\(name\): expected one line/],
  ['[]', /expected an object/],
  ['<!doctype html>', /not JSON/],
  [Buffer.from(TEXT, 'latin1'), /^Line 4, column 15: this is not UTF-8/],
  ['['.repeat(200_000), /nested too deeply/],
  [' '.repeat(300_000), /larger than 256 KB/],
])('what is no profile is refused (%#)', (content, problem) => {
  expect(read(content).problems).toEqual([expect.stringMatching(problem)]);
});

test('no damage to a file makes the reader throw', () => {
  const damaged = fc.tuple(fc.nat(TEXT.length), fc.nat(30), fc.oneof(fc.string(), fc.json()));
  fc.assert(
    fc.property(damaged, ([at, lost, put]) => {
      const result = read(TEXT.slice(0, at) + put + TEXT.slice(at + lost));
      expect(result.profile?.version ?? result.problems[0].slice(0, 5)).toBeOneOf([1, 'Line ']);
    }),
    { seed: 7, numRuns: 150 },
  );
});
