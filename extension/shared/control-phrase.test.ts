import { expect, test } from 'vitest';
import { capitalised, controlPhrase } from './control-phrase.ts';
import { conjugated, deedOf } from './deed-words.ts';

test.each([
  ['button', 'Pay', 'the button "Pay"'],
  ['combobox', ' Country\n of birth ', 'the drop-down "Country of birth"'],
  ['link', 'Say "yes"', 'the link "Say \\"yes\\""'],
  ['button', '', 'an unnamed button'],
  ['textbox', ' \n', 'an unnamed text box'],
  ['constructor', '', 'an unnamed constructor'],
  ['button', 'x'.repeat(80), `the button "${'x'.repeat(80)}"`],
  ['button', '😀'.repeat(5000), `the button "${'😀'.repeat(79)}…"`],
])('a %s named %.20j', (role, name, phrase) => {
  expect(controlPhrase({ role, name })).toBe(phrase);
});

test('a phrase can start a sentence', () => {
  expect(capitalised(controlPhrase({ role: 'button', name: '' }))).toBe('An unnamed button');
});

test.each([
  ['click the button "Close"', 'clicked the button "Close"', 'clicking the button "Close"'],
  ['give a file to an unnamed button', 'gave a file to an unnamed button', 'giving a file to an unnamed button'],
  [deedOf('close'), 'closed a tab', 'closing a tab'],
  [deedOf('later_tool'), 'used later tool', 'using later tool'],
])('%s', (deed, past, progressive) => {
  expect([conjugated(deed, 'past'), conjugated(deed, 'progressive')]).toEqual([past, progressive]);
});
