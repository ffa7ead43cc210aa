import { expect, test } from 'vitest';
import { rowsOf } from './activity-words.ts';

const PAY = 'click the button "Pay"';
const call = (action, outcome, more = {}) => ({
  at: 0,
  agent: 'a',
  site: 'https://shop.test',
  action,
  outcome,
  ...more,
});
const told = (...entries) =>
  rowsOf(entries.reverse())
    .reverse()
    .map(({ agent = 'You', words, times, tag }) =>
      [agent, words, times > 1 && `×${times}`, tag?.label].filter(Boolean).join(' '),
    );

test('a request, its answer and the call that picks that up are one row', () => {
  const answer = call('action_request', undefined, { decision: 'allow: once' });
  const waited = call('activate', 'approval_pending', { deed: PAY });
  expect(told(waited, call('snapshot', 'ok'), waited, answer, call('activate', 'ok', { deed: PAY }))).toEqual([
    'a looked at the page',
    'a clicked the button "Pay"',
  ]);
  expect(told(waited)).toEqual(['a asked to click the button "Pay" not done: it had to wait for you']);
});

test('a send is one row, with its last word', () => {
  const send = (grant, outcome, decision?) => call('send', outcome, { grant, decision, deed: 'send an email to bob' });
  const entries = [send('1', 'pending'), send('2', 'pending'), send('1', 'dispatched'), send('1', 'sent')];
  expect(told(...entries, send('2', 'not_sent', 'deny: owner'), send('3', 'not_sent'))).toEqual([
    'a sent an email to bob sent',
    'a asked to send an email to bob you denied it',
    'a tried to send an email to bob not sent',
  ]);
});

test("looks run together, and changes and other agents' calls never do", () => {
  const click = call('activate', 'ok', { deed: PAY });
  expect(told(call('read', 'ok'), call('snapshot', 'ok'), call('read', 'ok', { agent: 'b' }), click, click)).toEqual([
    'a looked at the page ×2',
    'b read the page',
    'a clicked the button "Pay"',
    'a clicked the button "Pay"',
  ]);
});
