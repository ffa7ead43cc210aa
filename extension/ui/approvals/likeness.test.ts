import { expect, test } from 'vitest';
import { changesBetween, likenessOf } from './likeness.ts';

const mail = (name, more = {}) => ({
  type: 'SendExternal',
  site: 'https://mail.test',
  account: 'me',
  to: [name],
  body: `Dear ${name}, the plums are ripe, so come and take some.`,
  attachments: [],
  ...more,
});
const card = (id, more = {}, own = {}) => ({ id, agent: 'a', payload: mail(id, more), ...own });

test('like messages follow the first, in which the words that vary are marked', () => {
  const { models, marks } = likenessOf([card('Ann'), card('Bob'), card('Cy', { body: 'Quite another matter.' })]);
  expect([...models].map(([id, model]) => [id, model.id])).toEqual([['Bob', 'Ann']]);
  expect(marks.get('Ann')).toEqual([{ start: 5, end: 8 }]);
});

test.each([
  [{ bcc: ['eve'] }, {}],
  [{ from: 'boss' }, {}],
  [{ site: 'https://other.test' }, {}],
  [{ options: [{ label: 'Priority', value: 'High' }] }, {}],
  [{ markup: '<s>x</s>' }, {}],
  [{ attachments: [{ name: 'a' }] }, {}],
  [{}, { agent: 'b' }],
  [{}, { isEdited: true }],
])('a card that differs in %j %j shows whole', (more, own) => {
  expect(likenessOf([card('Ann'), card('Bob', more, own)]).models.size).toBe(0);
  expect(likenessOf([card('Bob', more, own), card('Ann')]).models.size).toBe(0);
});

test('an edit lists each part that changed, came or went', () => {
  const changes = changesBetween(mail('Ann', { cc: ['cy'] }), mail('Ann', { bcc: ['eve'], subject: 'Plums' }));
  expect(changes.map(({ label }) => label)).toEqual(['Cc', 'Bcc', 'Subject']);
});
