import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { ACTION_NAMES, ACTIONS, parseCall } from '../../actions/catalog.ts';
import { failureOf } from '../../actions/errors.ts';
import { parseModelCall } from './arguments.ts';

const ref = 'e111';
const hashOf = (text) => createHash('sha256').update(text).digest('hex');
const sha256 = hashOf('hello');
const FILE = { name: 'a.txt', size: 5, sha256, base64: btoa('hello') };
const LEAST = {
  open: { url: 'https://a.test/' },
  navigate: { go: 'back' },
  handoff: { reason: 'Sign in' },
  wait: { text: 'Done' },
  fill: { fields: [{ ref, value: 'x' }] },
  upload: { ref, files: [{ sha256 }] },
  activate: { ref },
  press: { ref, key: 'Enter' },
  drag: { ref, to: 'e112' },
  dialog: { accept: true },
  send: { idempotency_key: 'k', snapshot_id: 's', digest: sha256 },
};
const MEANING_OF_EMPTY = { draft: { subject: '', body: '' }, dialog: { text: '' } };

function read(tool, args) {
  try {
    return parseModelCall(tool, args).args;
  } catch (thrown) {
    return failureOf(thrown, 'outcome_unknown');
  }
}

test.each(ACTION_NAMES)('%s: null, and "" where it has no meaning, are left out; unknown keys stay errors', (tool) => {
  const least = LEAST[tool] ?? {};
  const all = (blank) => Object.fromEntries(Object.keys(ACTIONS[tool].args.shape).map((key) => [key, blank]));
  expect(read(tool, { ...all(null), ...least, wait_for_previous: true })).toStrictEqual(least);
  expect(read(tool, { ...all(''), ...least })).toStrictEqual({ ...least, ...MEANING_OF_EMPTY[tool] });
  expect(read(tool, JSON.stringify(least))).toStrictEqual(least);
  for (const script of ['x', null, ''])
    expect(read(tool, { ...least, script })).toMatchObject({ message: expect.stringContaining('script') });
});

test.each([
  ['wait', { text: '5', timeout_ms: '500' }, { text: '5', timeout_ms: 500 }],
  ['dialog', { accept: 'False' }, { accept: false }],
  ['artifacts', { request: 'false' }, { request: false }],
  ['tabs', '', {}],
  ['activate', { ref, at: '[0.5, "1"]', modifiers: 'SHIFT' }, { ref, at: [0.5, 1], modifiers: ['Shift'] }],
  ['activate', { ref, tab: 't11', gesture: 'Double', at: [] }, { ref, gesture: 'double' }],
  ['press', { ref, tab: null, key: 'arrowdown' }, { ref, key: 'ArrowDown' }],
  ['draft', { to: 'a@x.test, b@x.test', cc: '["c@x.test"]' }, { to: ['a@x.test, b@x.test'], cc: ['c@x.test'] }],
  ['draft', { to: '[Ops] <a@x.test>', as: 'Reply_All' }, { to: ['[Ops] <a@x.test>'], as: 'reply_all' }],
  ['fill', { tab: 't11', fields: JSON.stringify(LEAST.fill.fields) }, LEAST.fill],
  ['fill', { fields: { ref, value: 'x', tab: 't11' } }, LEAST.fill],
  ['fill', { fields: [JSON.stringify({ ref, value: 'x', replace: '', at: null, format: '' })] }, LEAST.fill],
  ['upload', { ref, files: [{ name: FILE.name, base64: FILE.base64, sha256: '' }] }, { ref, files: [FILE] }],
  ['upload', { ref, files: [{ ...FILE, size: null }] }, { ref, files: [FILE] }],
  ['upload', { ref, files: [{ sha256, name: '', size: null, base64: '' }] }, LEAST.upload],
  [
    'draft',
    { attachments: { name: 'a', base64: '' } },
    { attachments: [{ name: 'a', base64: '', size: 0, sha256: hashOf('') }] },
  ],
])('%s %j is read as %j', (tool, args, meant) => {
  expect(read(tool, args)).toStrictEqual(meant);
});

test.each([
  ...['', 'true', '007', '["a"]', '{"a":1}', 'null', []].map((value) => ['fill', { fields: [{ ref, value }] }]),
  ['draft', { subject: '', body: '[1]', cc: [], attachments: [] }],
  ['press', { ref, key: 'A', modifiers: ['Control'] }],
  ['upload', { ref, files: [{ ...FILE, size: 4, sha256: hashOf('other') }] }],
])('%s %j keeps the meaning that it has', (tool, args) => {
  expect(parseModelCall(tool, args)).toStrictEqual(parseCall(tool, args));
});

test.each([
  ['mail.example.com', 'https://mail.example.com'],
  [' bücher.example/a?b=http://c ', 'https://bücher.example/a?b=http://c'],
  ['//example.com/a', 'https://example.com/a'],
  ['intranet:8443', 'https://intranet:8443'],
  ['localhost:3000/', 'http://localhost:3000/'],
  ['127.0.0.1:8080#x', 'http://127.0.0.1:8080#x'],
  ['[::1]:8080', 'http://[::1]:8080'],
  ['localhost.example.com', 'https://localhost.example.com'],
  ...[
    'http://a.test',
    'javascript:1',
    'tel:112',
    'about:blank',
    'a@b.test',
    'u:p@b.test',
    'inbox',
    '/a.b',
    '../a',
    'a.html',
    'two words.com',
  ].map((url) => [url, url]),
])('the address %j is %j', (url, meant) => {
  expect([read('open', { url }), read('navigate', { url })]).toEqual([{ url: meant }, { url: meant }]);
});

test.each([
  ['activate', { ref, tab: 't12' }, 'tab:'],
  ['fill', { tab: 't11', fields: [{ ref: 'e121', value: '' }] }, 'tab:'],
  ['fill', { fields: [{ ref, value: 'x', replace: '' }] }, 'use `at`'],
  ['fill', { fields: [{ ref, value: null }] }, 'fields[0].value: expected a text'],
  ['fill', { tab: 't11', fields: [null] }, 'fields[0]'],
  ['fill', { fields: '[{"ref":' }, 'does not parse'],
  ['press', { key: 'Return' }, 'one of Enter'],
  ['open', { url: null }, 'url'],
  ['open', { url: 'https://a.test', tab: 't11' }, 'tab'],
  ['dialog', { accept: 'yes' }, 'accept'],
  ['wait', { text: 'a', timeout_ms: '5s' }, 'timeout_ms'],
  ['snapshot', { max_bytes: '0x400' }, 'max_bytes'],
  ['upload', { ref, files: [{ base64: 'AA==' }] }, '`name`'],
  ['upload', { ref, files: [{ name: 'a.txt' }] }, 'files[0].sha256'],
  ['tabs', '{"__proto__":{"a":1},"constructor":1}', 'constructor'],
])('%s %j is refused, naming %s', (tool, args, words) => {
  expect(read(tool, args)).toMatchObject({ error: 'invalid_request', message: expect.stringContaining(words) });
});

test('a hash by itself names a file', () => {
  const sha256 = 'a'.repeat(64);
  expect(read('upload', { ref, files: sha256 })).toEqual({ ref, files: [{ sha256 }] });
});

test("`fill`'s `activate` may be false or hold only a ref, and a bare wish to submit is told how", () => {
  const fields = [{ ref: 'e11a', value: 'x' }];
  expect(parseModelCall('fill', { fields, activate: false }).args).toEqual({ fields });
  expect(parseModelCall('fill', { fields, activate: { ref: 'e11b' } }).args).toEqual({ fields, activate: 'e11b' });
  for (const wish of [{ activate: true }, { submit: true }])
    expect(() => parseModelCall('fill', { fields, ...wish })).toThrow('ref of the button');
});
