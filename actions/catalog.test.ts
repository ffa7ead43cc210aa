import { expect, test } from 'vitest';
import { ACTION_NAMES, parseCall, refsOf } from './catalog.ts';
import { failureOf } from './errors.ts';

function refusal(action, args) {
  try {
    return parseCall(action, args);
  } catch (thrown) {
    return failureOf(thrown, 'outcome_unknown');
  }
}

test.each(ACTION_NAMES)('%s names an unknown key', (action) => {
  expect(refusal(action, { script: 'x' })).toMatchObject({
    error: 'invalid_request',
    message: expect.stringContaining('script'),
  });
});

test.each([
  ['fill', { fields: [{ ref: '#name', value: 'x' }] }, 'fields[0].ref'],
  ['navigate', { url: 'https://a.test', go: 'back' }, 'exactly one'],
  ['wait', { ref: 'e111' }, '`ref` with `state`'],
  ['upload', { ref: 'e111', files: [{ sha256: 'a'.repeat(64), base64: '' }] }, 'files[0]'],
  ['snapshot', { max_bytes: 1e9 }, 'max_bytes'],
  ['constructor', {}, 'no tool named'],
])('%s %j is an invalid request about %s', (action, args, words) => {
  expect(refusal(action, args)).toMatchObject({ error: 'invalid_request', message: expect.stringContaining(words) });
});

test('a value past its limit is too large', () => {
  expect(refusal('open', { url: 'x'.repeat(20_000) })).toMatchObject({ error: 'too_large' });
});

test('every ref of a call is found', () => {
  expect(refsOf(parseCall('drag', { ref: 'e111', to: 'e112' }))).toEqual(['e111', 'e112']);
  expect(refsOf(parseCall('read', { within: 'e113' }))).toEqual(['e113']);
  expect(refsOf(parseCall('draft', { to: ['bob@example.test'] }))).toEqual([]);
});
