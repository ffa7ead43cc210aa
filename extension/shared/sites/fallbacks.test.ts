import { expect, test } from 'vitest';
import { readProfileFile } from '../profile-file/read.ts';
import { alternativesOf, widened } from './fallbacks.ts';
import { practice } from './practice.ts';

const read = (fallbacks: object) =>
  readProfileFile(JSON.stringify({ ...practice, fallbacks }), { isSelector: (selector) => selector !== '!' });

test('a hook comes before its fallbacks, and the gate sees them all', () => {
  const profile = { ...practice, fallbacks: { 'composer.send': ['.a', '.b'], 'open.new.click[0]': ['.c'] } };
  expect(alternativesOf(profile, 'composer.send')).toEqual(['[data-action=send]', '.a', '.b']);
  expect(widened(profile)).toMatchObject({
    composer: { send: '[data-action=send], .a, .b' },
    open: { new: { click: ['[data-action=compose], .c'] } },
  });
  expect(practice.composer.send).toBe('[data-action=send]');
});

test.each([
  [{ 'composer.sned': ['.a'] }, 'no hook of this name'],
  [{ 'controls.sending[0]': ['.a'] }, 'no hook of this name'],
  [{ 'composer.send': [{ selector: '.a' }] }, 'expected a selector'],
  [{ account: ['.a'] }, 'expected an object'],
  [{ 'composer.send': ['!'] }, 'CSS selector'],
  [{ account: [{ selector: '!' }] }, 'CSS selector'],
])('%j is refused', (fallbacks, cause) => {
  expect(read(fallbacks)).toEqual({ problems: [expect.stringContaining(cause)] });
});

test('fallbacks for hooks that were taken out of a profile are harmless', () => {
  expect(read({ 'composer.summary': ['.a'], 'composer.to.chips.remove': ['.b'] })).toHaveProperty('profile');
});
