import { expect, test } from 'vitest';
import { decide } from './decide.ts';
import { commitsFields, judgeWrite } from './guard.ts';
import { fieldsOfRequest } from './request-fields.ts';
import { freshFields, isDeletion, isGraphqlQuery, isSameWrite, kindOfWrite } from './writes.ts';

const SITE = 'https://app.test';
const NOW = Date.parse('2026-03-01T10:00:00Z');
const [ID, OTHER_ID] = ['3f2c9a1e-77b0-4c1d-9e55-0a1b2c3d4e5f', '9d8c7b6a-1234-4c1d-9e55-aabbccddeeff'];

function post(path, body = '', more = {}) {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  return { method: 'POST', url: SITE + path, type: 'Fetch', body: { text, isWhole: true }, ...more };
}
const part = (boundary, head, value) => `${boundary}\r\nContent-Disposition: form-data; ${head}\r\n\r\n${value}\r\n`;
const multipart = (boundary, title, file = 'a.txt') =>
  `${part(boundary, 'name="do"', title)}${part(boundary, `name="f"; filename="${file}"\r\nContent-Type: text/plain`, '')}${boundary}--\r\n`;

test.each([
  [{}, 'allow'],
  [{ mayPost: true }, 'allow'],
  [{ submitsPost: true }, 'ask'],
  [{ plainly: 'commits' }, 'ask'],
  [{ plainly: 'acts by link' }, 'ask'],
  [{ hasOpenChannel: true }, 'ask'],
  [{ hasOpenChannel: true, plainly: 'leads on' }, 'allow'],
  [{ effect: 'move' }, 'allow'],
  [{ effect: 'move', hasToken: true }, 'ask'],
  [{ effect: 'send' }, 'ask'],
  [{ profile: 'mail', control: 'browsing' }, 'allow'],
  [{ profile: 'mail', control: 'housekeeping' }, 'ask'],
  [{ profile: 'mail', control: 'unknown' }, 'ask'],
  [{ profile: 'mail', control: 'sending' }, 'deny'],
])('under "Guard", %j is %s', ({ profile, ...request }, verdict) => {
  const switches = { enabled: true, pageControl: true, sending: true };
  const policy = { switches, sites: [{ origin: SITE, mode: 'guard', profile }], grants: [] };
  expect(decide(policy, { effect: 'change', agent: 'a', origin: SITE, ...request }, 0).verdict).toBe(verdict);
});

test.each([
  ['/save', {}, 'stop'],
  ['/save', { isShown: true }, 'stop'],
  ['/save', { isMarked: true }, 'pass'],
  ['/save', { input: 'free' }, 'ask'],
  ['/save', { input: 'free', isShown: true }, 'spend'],
  ['/save', { input: 'allowed' }, 'pass'],
  ['/analytics', { input: 'free' }, 'stop'],
])('a write to %s with %j: %s', (path, circumstances, verdict) => {
  expect(judgeWrite(post(path), circumstances)).toBe(verdict);
});

test.each([
  [{ query: '{ notes { id } }' }, true],
  [{ query: '# mutation\nquery Q { a(text: "mutation { x }") { ...F } } fragment F on A { b }', variables: {} }, true],
  [[{ query: '{ a }' }, { query: '{ b }' }], true],
  ['query { a }', true],
  ['query=%7B+a+%7D', true],
  [[{ query: '{ a }' }, { query: 'mutation { b }' }], false],
  [{ query: 'query A { a } mutation B { b }', operationName: 'B' }, false],
  [{ query: '# query\nmutation { a }' }, false],
  [{ query: 'subscription { a }' }, false],
  [{ query: '{ a }', doc_id: '7' }, false],
  [{ extensions: { persistedQuery: { sha256Hash: ID } } }, false],
  [{ query: 'DELETE FROM notes' }, false],
  [[], false],
  [[null], false],
  ['', false],
])('%j is a GraphQL query: %s', (body, isQuery) => {
  expect(isGraphqlQuery(post('/graphql', body))).toBe(isQuery);
});

test('a request is read as fields, whatever its encoding', () => {
  const pairs = (write) => fieldsOfRequest(write).map(({ name, value }) => `${name}=${value}`);
  expect(pairs(post('/?r=1', 'a=x+y&b=%7B%22c%22%3A1%7D'))).toEqual(['r=1', 'a=x y', 'b[c]=1']);
  expect(pairs(post('/', { a: [true, { b: null }], c: {} }))).toEqual(['a[0]=true', 'a[1][b]=null', 'c={}']);
  expect(pairs(post('/', multipart('--x', 'Two\r\nlines')))).toEqual(['do=Two\r\nlines', 'f=a.txt']);
  expect(pairs(post('/', 'a = b'))).toEqual(['=a = b']);
});

test.each([
  [post('/ajax', 'action=heartbeat&_nonce=ab&interval=10'), post('/ajax', 'interval=60&action=heartbeat&_nonce=cd')],
  [post('/api', { op: 'search', q: 'ferns', page: 1 }), post('/api', { op: 'search', q: 'moss', page: 2 })],
  [post('/?s=a&_wp_http_referer=%2Flist'), post('/?s=b&_wp_http_referer=%2Flist%3Fs%3Da')],
  [post('/api', { wanted: 'fe' }), post('/api', { wanted: 'mosses' })],
  [post('/issues/4/files', multipart('--x', 'up')), post('/issues/19/files', multipart('--y', 'up', 'b.png'))],
  [post(`/find/${ID}`, { ids: [1] }), post(`/find/${OTHER_ID}`, { ids: [2, 3] })],
  [post('/?route=/sql', 'sql_query=SELECT+1'), post('/?route=/sql', 'sql_query=SELECT+*+FROM+b')],
])('a mark for one covers its like (%#)', (marked, like) => {
  expect(kindOfWrite(like, ['fern', 'mosses'])).toBe(kindOfWrite(marked, ['fern', 'mosses']));
});

test.each([
  [post('/ajax', 'action=heartbeat'), post('/ajax', 'action=delete-comment')],
  [post('/ajax', 'action=heartbeat'), post('/ajax', 'action=heartbeat&data[autosave]=1')],
  [post('/?route=/navigation'), post('/?route=/table/drop')],
  [post('/?route=/sql', 'sql_query=SELECT+1'), post('/?route=/sql', 'sql_query=SELECT+1;DROP+TABLE+a')],
  [post('/rpc', { method: 1 }), post('/rpc', { method: 2 })],
  [post('/rpc', { was: 'list' }), post('/rpc', { was: 'wipe' })],
  [post('/rpc', ['list']), post('/rpc', ['wipe'])],
  [post('/rpc', 'list'), post('/rpc', 'wipe')],
  [post('/rpc', { dry: true }), post('/rpc', { dry: false })],
  [post('/rpc', { query: 'mutation { seen }' }), post('/rpc', { query: 'mutation { wipe }' })],
  [post('/rpc', { sha256Hash: ID }), post('/rpc', { sha256Hash: OTHER_ID })],
  [post('/notes/4'), post('/notes/4', '', { method: 'DELETE' })],
  [post('/notes/4'), post('/notes/4', '', { headers: { 'X-HTTP-Method-Override': 'DELETE' } })],
])('a mark tells apart requests that share a path (%#)', (marked, other) => {
  expect(kindOfWrite(other)).not.toBe(kindOfWrite(marked));
});

test.each([
  [post('/', multipart('--x', 'A')), post('/', multipart('--y', 'A')), true],
  [post('/?_=1', { _csrf: 'a', at: NOW }), post('/?_=2', { _csrf: 'b', at: NOW + 9000 }), true],
  [post('/', { amount: 5 }), post('/', { amount: 50 }), false],
  [post('/', { id: ID }), post('/', { id: OTHER_ID }), false],
  [post('/', { due: '2026-04-01T10:00:00Z' }), post('/', { due: '2026-05-01T10:00:00Z' }), false],
  [post('/rows/1'), post('/rows/2'), false],
  [post('/', 'a=1'), post('/', 'a=1&all=1'), false],
])('an answer covers only the request that was shown (%#)', (shown, write, isSame) => {
  expect(isSameWrite(shown, write, NOW)).toBe(isSame);
});

test('a deletion says so by its method or its verb', () => {
  const writes = [
    post('/a', '', { method: 'DELETE' }),
    post('/a?action=trash'),
    post('/a', 'action=remove-lock&q=delete'),
  ];
  expect(writes.map(isDeletion)).toEqual([true, true, false]);
});

test('an ID that is new each time frees no other field', () => {
  const note = (id, title) => post('/', { id, title });
  expect(freshFields(note(ID, 'A'), note(OTHER_ID, 'A'), NOW)).toEqual(['id']);
  expect(freshFields(note(ID, 'A'), note(OTHER_ID, 'B'), NOW)).toEqual([]);
  const repeats = [note(OTHER_ID, 'A'), note(OTHER_ID, 'B'), note('7', 'A')];
  expect(repeats.map((each) => isSameWrite(note(ID, 'A'), each, NOW, ['id']))).toEqual([true, false, false]);
});

test.each([
  [{ name: 'Save changes' }, true],
  [{ name: 'Speichern', isDefault: true }, true],
  [{ name: 'Labels' }, false],
  [{ name: 'Cancel', isDefault: true }, false],
  [{ name: 'Publish', isWidget: true }, false],
  [{ name: 'Save', hasFilledFields: false }, false],
])('the button %j commits: %s', (facts, commits) => {
  expect(commitsFields({ hasFilledFields: true, isWidget: false, isDefault: false, ...facts })).toBe(commits);
});
