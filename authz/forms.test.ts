import { expect, test } from 'vitest';
import { carriesForm, mayPostByScript, type PressFacts } from './forms.ts';

const POST = { isPost: true, hasSubmitButton: true };

test.each<[string, Partial<PressFacts>, boolean]>([
  ['Enter in a text area', { how: 'Enter', takes: 'lines' }, true],
  ['Enter in a box that is in no form', { how: 'Enter', takes: 'line' }, true],
  ['Enter in a search box', { how: 'Enter', takes: 'search' }, false],
  ['Enter or Space with a modifier, anywhere', { how: 'chord', takes: 'search' }, true],
  ['Space in a text area', { takes: 'lines', form: POST }, false],
  ["a POST form's only button", { isButton: true, form: { ...POST, hasSubmitButton: false } }, true],
  ['a button beside the one that submits', { isButton: true, form: POST }, false],
  ['a button in no form', { isButton: true }, false],
])('%s', (_what, facts, expected) => {
  expect(mayPostByScript({ how: 'press', isButton: false, ...facts })).toBe(expected);
});

test.each([
  ['POST', 'Document', '/anywhere', '', true],
  ['GET', 'Document', '/order', '', false],
  ['PUT', 'XHR', '/order', '', true],
  ['POST', 'Fetch', '/api', 'note=&item%5B0%5D=tea', true],
  ['POST', 'Ping', '/api', '{"item[0]":"tea","note":""}', true],
  ['POST', 'Fetch', '/api', 'form-data; name="note"\r\n\r\n\r\nform-data; name="item[0]"', true],
  ['POST', 'Fetch', '/api', 'footnote=1&item%5B0%5D=tea', false],
])('%s as %s to %s with %j is the form: %s', (method, type, path, text, expected) => {
  const forms = [{ target: 'https://shop.test/order#top', names: ['item[0]', 'note'] }];
  expect(carriesForm({ method, type, url: `https://shop.test${path}`, body: () => ({ text }) }, forms)).toBe(expected);
});
