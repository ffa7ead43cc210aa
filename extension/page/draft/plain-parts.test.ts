import { expect, test } from 'vitest';
import { splitPlain } from './plain-parts.ts';

const QUOTE = 'On Monday, Bob wrote:\n> One\n>> Two';
const WRAPPED = 'On 2026-12-21 10:00, Robert Example-Longname <robert@example.test>\nwrote:\n> One';
const SIGNATURE = '-- \nAlice\n\nAcme';
const FORWARD = '-------- Original Message --------\nFrom: Bob\n\nHis words\n-- \nBob';

test.each([
  [
    'above a signature and a quote',
    `Old\n\ntext\n\n${SIGNATURE}\n\n${QUOTE}`,
    '',
    'Old\ntext',
    `${SIGNATURE}\n\n${QUOTE}`,
  ],
  ['below a quote', `${QUOTE}\n\nOld\n\n${SIGNATURE}`, QUOTE, 'Old', SIGNATURE],
  ['above a wrapped introduction', `Old\n\n${WRAPPED}`, '', 'Old', WRAPPED],
  ['between quotes', '> One\n\nYes\n\n> Two\n\nNo', '> One', 'Yes\nNo', '> Two'],
  ['with a quote of their own', `My offer:\n> 500\n\n${WRAPPED}`, '', 'My offer:\n> 500', WRAPPED],
  ['with one, in a mail that answers nothing', 'Old\n\n> Mine\n\nEnd', '', 'Old\n> Mine\nEnd', ''],
  ['above a forward', `Old\n\n${FORWARD}`, '', 'Old', FORWARD],
  ['that are missing', `\n\n${QUOTE}\n`, '', '', QUOTE],
])('words %s are told apart', (_where, value, before, own, after) => {
  expect(splitPlain(value)).toEqual({ before, own, after });
});
