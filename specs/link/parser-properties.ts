import fc from 'fast-check';
import { expect } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { FROM_AGENT, FROM_BROWSER } from '../../actions/wire/tables.ts';
import { decodeMessage, encodeMessage } from '../../bridge/channel/cbor.ts';
import { chunkJoiner } from '../../bridge/channel/frames.ts';
import { createPeer } from '../../bridge/rpc/peer.ts';

const { plainData } = fc.letrec((tie) => ({
  plainData: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(fc.constant(null), fc.boolean(), fc.maxSafeInteger(), fc.string({ unit: 'binary' })),
    fc.double({ noNaN: true }).filter((value) => !Object.is(value, -0)),
    fc.uint8Array(),
    fc.array(tie('plainData'), { maxLength: 5 }),
    fc.dictionary(fc.stringMatching(/^[a-z]{0,8}$/), tie('plainData'), { maxKeys: 5, noNullPrototype: true }),
  ),
}));

const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
const damaged = fc.tuple(plainData, edits).map(([value, changes]) => {
  const bytes = Uint8Array.from(encodeMessage(value, LIMITS));
  for (const [place, byte] of changes) bytes[place % bytes.length] = byte;
  return bytes;
});

function isPlain(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'function' && typeof value !== 'bigint';
  if (value instanceof Uint8Array) return true;
  return (
    (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) && Object.values(value).every(isPlain)
  );
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    expect(error).not.toBeInstanceOf(TypeError);
    return undefined;
  }
}

const METHODS = { ...FROM_BROWSER, ...FROM_AGENT };
const envelope = fc.record(
  {
    kind: fc.constantFrom('request', 'request', 'request', 'result', 'failure', 'progress', 'cancel', 'other'),
    id: fc.oneof({ weight: 9, arbitrary: fc.integer({ min: 1, max: 9 }) }, { weight: 1, arbitrary: plainData }),
    at: fc.oneof({ weight: 9, arbitrary: fc.nat() }, { weight: 1, arbitrary: plainData }),
    method: fc.constantFrom(...Object.keys(METHODS), 'constructor', '__proto__', 'toString'),
    params: fc.oneof(fc.constant({}), plainData),
  },
  { noNullPrototype: true },
);

/** What must hold of each parser, whatever it is given. CI runs a few cases of each, and the fuzz run many. */
export const PARSER_PROPERTIES = {
  'CBOR gives back the plain data that it was given': fc.property(plainData, (value) => {
    expect(decodeMessage(Uint8Array.from(encodeMessage(value, LIMITS)), LIMITS)).toEqual(value);
  }),
  'CBOR turns any bytes into plain data or an error': fc.property(fc.oneof(fc.uint8Array(), damaged), (bytes) => {
    expect(isPlain(attempt(() => decodeMessage(bytes, LIMITS)))).toBe(true);
  }),
  'CBOR refuses every message that is cut short': fc.property(plainData, fc.nat(), (value, cut) => {
    const bytes = encodeMessage(value, LIMITS);
    expect(() => decodeMessage(bytes.subarray(0, cut % bytes.length), LIMITS)).toThrow('cut short');
  }),
  'a short frame is a whole message of its stated length, or an error': fc.property(
    fc.oneof(fc.nat(12), fc.nat(2 ** 32 - 1)),
    fc.uint8Array({ maxLength: 12 }),
    (length, body) => {
      const chunk = Uint8Array.of(0, 0, 0, 0, ...body);
      new DataView(chunk.buffer).setUint32(0, length);
      if (length === body.length) expect(chunkJoiner(1000)(chunk)).toEqual(body);
      else expect(() => chunkJoiner(1000)(chunk)).toThrow(/wrong length|is over/);
    },
  ),
  'a handler sees only what its schema accepts': fc.asyncProperty(fc.oneof(envelope, plainData), async (message) => {
    const handled: [keyof typeof METHODS, unknown][] = [];
    const answers: unknown[] = [];
    const handlers = Object.keys(METHODS).map((name) => [
      name,
      (params: unknown) => handled.push([name as never, params]),
    ]);
    const { signal: closed } = new AbortController();
    const pipe = { send: (answer: unknown) => answers.push(answer), onMessage(_: unknown) {}, close() {}, closed };
    createPeer(pipe, { ours: METHODS, theirs: {}, other: 'agent', handlers: () => Object.fromEntries(handlers) });
    const accepted = attempt(() => [pipe.onMessage(message)]);
    await Promise.resolve();
    for (const [name, params] of handled) expect(METHODS[name].params.safeParse(params).success).toBe(true);
    if (accepted) expect(answers).toMatchObject([{ kind: handled.length > 0 ? 'result' : 'failure' }]);
    else expect([handled, answers]).toEqual([[], []]);
  }),
};
