import { expect, test } from 'vitest';
import { arrange, firstSlots } from './slots.ts';

const card = (id, reason = '') => ({ kind: 'file', id, agent: 'a', at: 0, reason });
const layout = (slots) => slots.map(({ card, revision, isGone }) => `${card.id}${revision}${isGone ? ' gone' : ''}`);
const atLoad = firstSlots([card('a'), card('b'), card('c')]);

test('a new card goes last and unarmed, and disturbs no other', () => {
  const slots = arrange(atLoad, [card('n'), card('a'), card('b'), card('c')], () => false);
  expect(layout(slots)).toEqual(['a0', 'b0', 'c0', 'n1']);
});

test('a card that changes disarms itself and those below', () => {
  const slots = arrange(atLoad, [card('a'), card('b', 'longer'), card('c')], () => false);
  expect(layout(slots)).toEqual(['a0', 'b1', 'c1']);
});

test('a held gap moves nothing, and closing it disarms every card', () => {
  const held = arrange(atLoad, [card('a'), card('c')], () => true);
  expect(layout(held)).toEqual(['a0', 'b0 gone', 'c0']);
  expect(layout(arrange(held, [card('a'), card('c')], () => false))).toEqual(['a1', 'c1']);
  expect(layout(arrange(held, [card('a'), card('b'), card('c')], () => true))).toEqual(['a0', 'b1', 'c1']);
});

test('a send keeps its place through its outcome, and "Sending" turns into "Sent" with no card disarmed', () => {
  const outcome = (result?) => ({ kind: 'outcome', id: 'first', result });
  const waiting = firstSlots([{ kind: 'send', id: 'edit', firstId: 'first' }, card('b')]);
  const sending = arrange(waiting, [card('b'), outcome()], () => false);
  expect(layout(sending)).toEqual(['first1', 'b1']);
  expect(layout(arrange(sending, [card('b'), outcome({ outcome: 'sent' })], () => false))).toEqual(['first1', 'b1']);
  expect(layout(arrange(sending, [card('b'), outcome({ outcome: 'not_sent' })], () => false))).toEqual([
    'first2',
    'b2',
  ]);
});
