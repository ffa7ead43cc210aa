import fc from 'fast-check';
import { test } from 'vitest';
import { PARSER_PROPERTIES } from '../link/parser-properties.ts';

test.each(Object.entries(PARSER_PROPERTIES))('%s', (_name, property) => fc.assert(property, { seed: 1, numRuns: 400 }));
