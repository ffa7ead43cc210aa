import { expect, test } from 'vitest';
import { ACTION_NAMES, ACTIONS, parseCall } from '../../actions/catalog.ts';
import { refPrefix, tabId } from '../../actions/ids.ts';
import { Binding } from './binding.ts';

const [own, other] = [tabId(1, 1), tabId(1, 2)];
const [ownRef, otherRef] = [own, other].map((tab) => `${refPrefix(tab)}1`);
const never = new AbortController().signal;

function attempt(call, turn = { tab: own, signal: never }) {
  const binding = new Binding('copilot');
  binding.turn = turn;
  return binding.call(call, never, async ({ args }, signal) => ({ head: { args, signal } }));
}

const tabTools = ACTION_NAMES.filter((name) => 'tab' in ACTIONS[name].args.shape && name !== 'close');

test.each(tabTools)('%s is pinned to the tab', async (action) => {
  expect((await attempt({ action, args: {} })).head.args).toEqual({ tab: own });
  await expect(attempt({ action, args: { tab: other } })).rejects.toMatchObject({ code: 'tab_not_found' });
});

test.each([
  ['activate', { ref: otherRef }],
  ['snapshot', { within: otherRef }],
  ['drag', { ref: ownRef, to: otherRef }],
  ['fill', { fields: [ownRef, otherRef].map((ref) => ({ ref, value: 'x' })) }],
])('%s cannot name an element of another tab', async (action, args) => {
  await expect(attempt(parseCall(action, args))).rejects.toMatchObject({ code: 'tab_not_found' });
});

test('Stop aborts the call under way, and nothing runs outside a turn', async () => {
  const stop = new AbortController();
  const turn = { tab: own, signal: stop.signal };
  const call = parseCall('activate', { ref: ownRef });
  const { head } = await attempt(call, turn);
  stop.abort();
  expect(head.signal.aborted).toBe(true);
  await expect(attempt(call, turn)).rejects.toMatchObject({ code: 'denied' });
  await expect(attempt(call, null)).rejects.toMatchObject({ code: 'denied' });
});
