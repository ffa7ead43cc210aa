import fc from 'fast-check';
import { test } from 'vitest';
import { PARSER_PROPERTIES } from '../link/parser-properties.ts';

const seed = Number(process.env.SEED ?? 2);

test.each(Object.entries(PARSER_PROPERTIES))('%s', (_name, property) =>
  fc.assert(property, { seed, numRuns: 100_000 }),
);
