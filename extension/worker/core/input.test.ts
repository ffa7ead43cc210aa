import { afterEach, expect, test, vi } from 'vitest';
import { PAYMENTS, SHOP, WorkerBench } from '../../../specs/faults/worker-bench.ts';
import { frameById } from './frames.ts';

const POINT = { id: 1, x: 5, y: 5 };
const WAYS = {
  gesture: (input, frame) => input.gesture(frame, POINT),
  press: (input, frame) => input.press(frame, POINT, 'Enter'),
  type: (input, frame) => input.type(frame, POINT, 'ab'),
  insertText: (input, frame) => input.insertText(frame, POINT, 'ab'),
  call: (input, frame) => input.call(frame, 'queueField', {}),
  command: async (input) => input.command('Page.handleJavaScriptDialog', { accept: true }),
};
const REVOCATIONS = {
  disabled: ({ state }) => state.policy.setSwitch('pageControl', false),
  read_only: ({ state }) => state.policy.updateSite(PAYMENTS, { mode: 'read' }),
  approval_pending: ({ state }) => state.policy.updateSite(PAYMENTS, { mode: 'ask' }),
  tab_not_found: ({ state, tab }) => state.tabs.takeBack(state.tabs.get(tab)),
  timeout: () => vi.setSystemTime(Date.now() + 25_000),
};

const changeOf = (binding) => async () => ({ origin: PAYMENTS, summary: 'click', values: [], binding });
const inputsOf = ({ calls }) => calls.filter((name) => /^(Input\.|Page\.|queueField)/.test(name));

async function benchIn(mode) {
  const bench = await WorkerBench.start();
  for (const origin of [SHOP, PAYMENTS]) await bench.state.policy.updateSite(origin, { mode });
  bench.answers.awaitVerdict = { got: 'all' };
  return bench;
}

function act(bench, way, { between = () => {}, binding = () => 'as shown' } = {}) {
  return bench.run('change', async (context) => {
    const frame = await frameById(context, 1, 'inner');
    await context.authorize(() => changeOf(binding())());
    await between();
    await WAYS[way](context.input, frame);
  });
}

afterEach(() => vi.useRealTimers());

test.each(Object.keys(WAYS))('%s reaches the page while it is allowed', async (way) => {
  const bench = await benchIn('act');
  await act(bench, way);
  expect(inputsOf(bench)).not.toEqual([]);
});

test.each(Object.keys(WAYS).flatMap((way) => Object.keys(REVOCATIONS).map((code) => [way, code])))(
  '%s sends nothing when its authority goes after consent, and says %s',
  async (way, code) => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const bench = await benchIn('act');
    await expect(act(bench, way, { between: () => REVOCATIONS[code](bench) })).rejects.toMatchObject({ code });
    expect(inputsOf(bench)).toEqual([]);
  },
);

test.each(Object.keys(WAYS))('under "Ask", %s sends nothing for a tool that never asked', async (way) => {
  const bench = await benchIn('ask');
  const acting = bench.run('change', async (context) => WAYS[way](context.input, await frameById(context, 1, 'inner')));
  await expect(acting).rejects.toMatchObject({ code: 'approval_pending' });
  expect(inputsOf(bench)).toEqual([]);
});

test('"Allow once" covers only the page that the owner was shown', async () => {
  const bench = await benchIn('ask');
  const { requests } = bench.state;
  let page = 'first';
  const acting = act(bench, 'gesture', { binding: () => page });
  await expect.poll(() => requests.cards()).toHaveLength(1);
  const [first] = requests.cards();
  page = 'second';
  await requests.answer(first.id, 'once');
  await expect.poll(() => requests.cards().filter(({ id }) => id !== first.id)).toHaveLength(1);
  expect(bench.clicks).toEqual([]);
  await requests.answer(requests.cards()[0].id, 'once');
  await acting;
  expect(bench.clicks).toHaveLength(1);
});
