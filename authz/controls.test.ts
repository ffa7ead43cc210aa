import { expect, test } from 'vitest';
import { classOfControl, classOfDialog, isCoveredBy, mayTouchSecret, reachesClipboard } from './controls.ts';

const ENTER = { key: 'Enter' };
const CHORD = { ...ENTER, isChord: true };

/** A control of which only the given facts hold. */
function control({ listed = 'unknown', highlighted = [], ...facts }) {
  const given = { ...facts, listed, highlighted };
  return new Proxy({}, { get: (_target, name) => () => given[name] ?? false });
}

test.each([
  ['hover', { sends: true }, 'browsing'],
  ['click', { sends: true, listed: 'browsing', isComposerField: true }, 'sending'],
  ['click', {}, 'unknown'],
  ['click', { listed: 'housekeeping' }, 'housekeeping'],
  ['fill', { isComposerField: true }, 'browsing'],
  [ENTER, { isComposerField: true }, 'sending'],
  [ENTER, { isComposerField: true, makesChip: true }, 'browsing'],
  [ENTER, { isInEditorFrame: true }, 'sending'],
  [{ key: 'ArrowUp' }, { isComposerField: true }, 'browsing'],
  [{ key: 'ArrowUp' }, { isComposerField: true, mayRecall: true }, 'unknown'],
  [{ key: 'ArrowLeft' }, { isComposerField: true, mayRecall: true }, 'browsing'],
  [ENTER, { isSearchField: true, isField: true }, 'browsing'],
  [ENTER, { isField: true, listed: 'browsing' }, 'unknown'],
  [ENTER, { listed: 'browsing', highlighted: ['sending'] }, 'sending'],
  [ENTER, { listed: 'browsing', hasOpenMenu: true }, 'unknown'],
  [{ key: 'Delete' }, { listed: 'browsing' }, 'housekeeping'],
  [CHORD, { isInComposer: true, isComposerField: true, makesChip: true }, 'sending'],
  [{ ...CHORD, key: 'Space' }, { isInEditorFrame: true }, 'sending'],
  [CHORD, { listed: 'browsing', highlighted: ['sending'] }, 'sending'],
  [CHORD, { isSearchField: true }, 'unknown'],
  [{ ...CHORD, key: 'b' }, { isInComposer: true, isComposerField: true }, 'unknown'],
  [{ ...CHORD, key: 'b' }, { sends: true }, 'sending'],
  ['drag', { listed: 'browsing' }, 'housekeeping'],
  ['upload', { listed: 'browsing' }, 'unknown'],
  ['upload', { listed: 'browsing', isInComposer: true }, 'browsing'],
])('%j on %j is %s', (interaction, facts, expected) => {
  expect(classOfControl(interaction, control(facts))).toBe(expected);
});

test.each([
  ['confirm', true, 'unknown'],
  ['prompt', true, 'unknown'],
  ['beforeunload', true, 'housekeeping'],
  ['alert', true, 'browsing'],
  ['confirm', false, 'browsing'],
])('a %s dialog answered with %s is %s', (type, accept, expected) => {
  expect(classOfDialog(type, accept)).toBe(expected);
});

test('a secret field is edited only on a development site', () => {
  const edits = ['fill', 'drag', 'drop', ENTER];
  expect(edits.filter((each) => mayTouchSecret(each, {}))).toEqual([]);
  expect(edits.filter((each) => mayTouchSecret(each, { development: true }))).toEqual(edits);
  expect(mayTouchSecret('click', {})).toBe(true);
});

const POST = { method: 'POST', target: '/pay' };

test.each([
  [{}, {}, true],
  [{ control: 'unknown' }, { control: 'browsing' }, true],
  [{ control: 'browsing' }, { control: 'housekeeping' }, false],
  [{}, { control: 'browsing' }, false],
  [{ submits: POST }, {}, true],
  [{ submits: POST }, { submits: { ...POST } }, true],
  [{}, { submits: POST }, false],
  [{ submits: POST }, { submits: { ...POST, target: '/refund' } }, false],
  [{ submits: { ...POST, method: 'GET' } }, { submits: POST }, false],
])('consent to %j covers %j: %s', (allowed, now, covers) => {
  expect(isCoveredBy(allowed, now)).toBe(covers);
});

test.each([
  ['v', ['Control', 'Shift'], true],
  ['C', ['Meta'], true],
  ['Delete', ['Shift'], true],
  ['Delete', ['Control'], false],
  ['b', ['Control'], false],
])('%s with %j reaches the clipboard: %s', (key, modifiers, expected) => {
  expect(reachesClipboard(key, modifiers)).toBe(expected);
});
