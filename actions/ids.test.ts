import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressOf, refPrefix, refSchema, tabId, tabIdSchema } from './ids.ts';

const serial = fc.nat({ max: 2 ** 31 });

test('a tab ID and its refs lead back to their browser, tab and element', () => {
  fc.assert(
    fc.property(serial, serial, serial, (browser, tabSerial, element) => {
      const tab = tabIdSchema.parse(tabId(browser, tabSerial));
      const ref = refSchema.parse(refPrefix(tab) + element.toString(36));
      expect(addressOf(tab)).toEqual({ browser, tab });
      expect(addressOf(ref)).toEqual({ browser, tab, serial: element });
    }),
    { seed: 1 },
  );
});

test('the first tab and its refs are short', () => {
  expect([tabId(1, 1), tabId(1, 18), refPrefix(tabId(1, 1))]).toEqual(['t11', 't1j0', 'e11']);
});

test.each(['', 't1', 't111', 'e11', 'e1z', 'e1101', 'x111', 'E111'])('%j points nowhere', (id) => {
  expect(addressOf(id)).toBeUndefined();
});
