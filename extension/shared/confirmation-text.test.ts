import { expect, test } from 'vitest';
import { says } from './confirmation-text.ts';

test.each([
  [['Order 1,204 is placed'], 'Order 7 is placed'],
  [['Order ٤٢ is placed'], 'order is placed'],
  [['You’re\u00a0done'], "You're done"],
  [['Menu', 'Thank you', 'We will write.'], 'Thank you\nWe will write.'],
  [['Settings saved.'], 'Settings saved'],
  [['✓ Saved!'], 'Saved.'],
  [['保存しました。'], '保存しました'],
  [['Export is cut #4'], 'Export is cut'],
  [['Ticket created: OPS-481'], 'Ticket created'],
  [['Order 10 placed, $0.00 due'], 'Order 1 placed, $5 due'],
  [['0 rows affected'], '0 rows affected'],
])('%j says %j', (texts, expected) => {
  expect(says(texts, expected)).toBe(true);
});

test.each([
  [['Not saved'], 'Saved'],
  [['Saved as a draft'], 'Saved'],
  [['Thank you', 'Menu', 'We will write.'], 'Thank you We will write.'],
  [['Delete account?'], 'Delete account'],
  [['0 of 2 seats booked'], '2 of 2 seats booked'],
  [['Order placed on hold 2'], 'Order placed'],
  [['1204'], '7'],
  [[], 'Saved'],
])('%j does not say %j', (texts, expected) => {
  expect(says(texts, expected)).toBe(false);
});
