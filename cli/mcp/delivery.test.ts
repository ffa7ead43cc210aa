import { expect, test } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { renderAnswer } from '../calls/render.ts';
import { Delivery } from './delivery.ts';

const sizeOf = (answer) => Buffer.byteLength(JSON.stringify(renderAnswer(answer)));
const replyOf = (page, head = { tab: 't11', cursor: 'onward' }) => ({ reply: { head, page } });

function partsFor(client, answer, isSized) {
  const delivery = new Delivery(() => client);
  const parts = [delivery.fit(answer, isSized)];
  for (;;) {
    const rest = delivery.resume(parts.at(-1).reply.head.cursor);
    if (!rest) return parts;
    parts.push(delivery.fit(rest));
  }
}

test.each([
  ['claude-code', 'e11k link "Next"\n'.repeat(10_000), true],
  ['codex-mcp-client', '"\\'.repeat(40_000), true],
  ['gemini-cli-mcp-client', `x${'😀'.repeat(40_000)}`, true],
  ['opencode', '1\n'.repeat(8000), false],
  ['a-program', '\u0001'.repeat(16_000), false],
])(
  '%s gets a long page in parts that it passes on whole, and then the cursor that it came with',
  (client, page, isSized) => {
    const parts = partsFor(client, replyOf(page), isSized);
    expect(parts.length).toBeGreaterThan(1);
    expect(parts.map(({ reply }) => reply.page).join('')).toBe(page);
    expect(parts.at(-1).reply.head).toMatchObject({ tab: 't11', cursor: 'onward' });
    for (const part of parts) {
      expect(sizeOf(part)).toBeLessThanOrEqual(LIMITS.resultBytes);
      expect(part.reply.page.isWellFormed()).toBe(true);
      if (client === 'opencode') expect(renderAnswer(part).split('\n').length).toBeLessThanOrEqual(2000);
    }
  },
);

const SEAL = { snapshot_id: 's', digest: 'd'.repeat(64), payload: { to: ['a@x.test'], body: 'word '.repeat(50_000) } };

test('a program gets all that it asked for, and a result that fits is left as it is', () => {
  for (const [client, answer, isSized] of [
    ['a-program', replyOf('line\n'.repeat(100_000)), true],
    ['a-program', replyOf(undefined, SEAL), false],
    ['claude-code', replyOf('"\n'.repeat(LIMITS.snapshotBytes / 2)), false],
  ])
    expect(new Delivery(() => client).fit(answer, isSized)).toBe(answer);
});

test('a long first line keeps its IDs, and names what was cut', () => {
  const delivery = new Delivery(() => 'codex-mcp-client');
  const seal = delivery.fit(replyOf(undefined, SEAL));
  expect(seal.reply.head).toMatchObject({ ...SEAL, payload: { to: ['a@x.test'] }, cut: ['payload.body'] });
  const files = delivery.fit(replyOf(undefined, { artifacts: Array(500).fill({ name: 'n'.repeat(200) }) }));
  expect(files.reply.head.cut).toEqual(['artifacts']);
  expect(Math.max(sizeOf(seal), sizeOf(files))).toBeLessThanOrEqual(LIMITS.resultBytes);
});

test('an error stays one, and a lapsed cursor says so', () => {
  const delivery = new Delivery(() => 'opencode');
  const failure = { error: 'fill_rejected', message: 'No.', next: 'Look.', page: 'option\n'.repeat(3000) };
  const { error, details } = delivery.fit({ failure }).failure;
  expect([error, delivery.resume(details.cursor).reply.page]).toEqual([
    'fill_rejected',
    expect.stringMatching(/^option\n/),
  ]);
  expect(delivery.resume('rest-00000000').failure.error).toBe('stale_ref');
});
