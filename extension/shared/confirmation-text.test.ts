import { expect, test } from 'vitest';
import { says } from './confirmation-text.ts';

test.each([
  [['Order 1,204 is placed'], 'Order 7 is placed'],
  [['Order ٤٢ is placed'], 'order is placed'],
  [['You’re\u00a0done'], "You're done"],
  [['Menu', 'Thank you', 'We will write.'], 'Thank you\nWe will write.'],
])('%j says %j', (texts, expected) => {
  expect(says(texts, expected)).toBe(true);
});

test.each([
  [['Not saved'], 'Saved'],
  [['Saved as a draft'], 'Saved'],
  [['Thank you', 'Menu', 'We will write.'], 'Thank you We will write.'],
  [['1204'], '7'],
  [[], 'Saved'],
])('%j does not say %j', (texts, expected) => {
  expect(says(texts, expected)).toBe(false);
});
