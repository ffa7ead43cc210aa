import { expect, test } from 'vitest';
import { siteProfileSchema } from '../../../actions/profile.ts';
import { classOfAddress } from '../../../authz/addresses.ts';
import { gmail } from '../../shared/sites/gmail.ts';
import { joinMends, mended } from '../../shared/sites/overlay.ts';
import { type Shown, taughtProfile } from './taught-profile.ts';

function chat(text: string, isWhole = true, editor = '#box'): Shown {
  const composer = { root: 'form', body: { editor }, send: '#go' };
  return {
    address: 'https://a-very-long-name-for-a-team.chat.example.com:8443/app?room=a.b',
    sent: { kind: 'chat', composer, sendLabel: 'Go', text, mends: {}, timeOrigin: 0 },
    account: { hook: { selector: '#me' }, value: 'ada' },
    conversation: { hook: { selector: 'h1' }, value: 'plans' },
    row: { hooks: { type: 'log', row: 'li', text: 'p' }, isWhole },
  };
}

const refused = ({ composer }) =>
  ['/kick', 'a\nb'].filter((body) => composer.body.refuse.some(({ pattern }) => new RegExp(pattern, 'u').test(body)));

test('a taught profile is an ordinary one that frees no control, and only the page where it was taught', () => {
  const shown = chat('Hi');
  const profile = siteProfileSchema.parse(JSON.parse(JSON.stringify(taughtProfile(shown))));
  expect(profile.controls).toEqual({ browsing: [], housekeeping: [], sending: [] });
  const classes = ['/', '/app', '/app?room=a.b', '/app?room=axb', '/logout'].map((path) =>
    classOfAddress(profile, new URL(path, shown.address)),
  );
  expect(classes).toEqual(['showing', 'showing', 'showing', 'unknown', 'unknown']);
});

test('a refusal goes only when a message of its kind came back whole, and stays gone for the same composer', () => {
  expect(refused(taughtProfile(chat('Hi')))).toEqual(['/kick', 'a\nb']);
  expect(refused(taughtProfile(chat('One\nTwo', false)))).toEqual(['/kick', 'a\nb']);
  const lines = taughtProfile(chat('One\nTwo'));
  expect(refused(lines)).toEqual(['/kick']);
  expect(refused(taughtProfile(chat('/x'), lines))).toEqual([]);
  expect(refused(taughtProfile(chat('Hi', true, '#other'), lines))).toEqual(['/kick', 'a\nb']);
});

test('teaching again keeps what the owner added, and the hooks of another kind of conversation', () => {
  const earlier = taughtProfile(chat('Hi'));
  earlier.controls.sending.push('.later');
  const elsewhere = { 'composer.body.editor': ['#box'], 'composer.send': ['#go'] };
  const { controls, fallbacks } = taughtProfile({ ...chat('Hi', true, '#other'), elsewhere }, earlier);
  expect([controls.sending, fallbacks]).toEqual([['.later'], { 'composer.body.editor': ['#box'] }]);
});

test("an overlay comes after the built-in's own hooks, whatever a later release makes of them", () => {
  const mends = joinMends(
    { 'composer.root': ['.new'], 'controls.gone': ['.x'] },
    { 'composer.root': ['.old', '.new'] },
  );
  const later = { ...gmail, fallbacks: { 'composer.root': ['.later'] } };
  expect(mended(later, mends)).toEqual({ ...later, fallbacks: { 'composer.root': ['.later', '.new', '.old'] } });
});
