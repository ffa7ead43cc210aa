import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FROM_AGENT, FROM_BROWSER, TO_AGENT, TO_BROWSER } from '../../actions/wire/tables.ts';
import { type Given, transcriptOf } from '../link/transcript.ts';
import vectors from '../protocol-vectors.json';

test.each(vectors)('the role $given.role puts the published bytes on the wire', async ({ given, expected }) => {
  expect(await transcriptOf(given as Given)).toEqual(expected);
});

test('the protocol describes every request on the channel', () => {
  const prose = readFileSync(new URL('../protocol.md', import.meta.url), 'utf8');
  const names = Object.keys({ ...FROM_AGENT, ...FROM_BROWSER, ...TO_AGENT, ...TO_BROWSER });
  expect(names.filter((name) => !prose.includes(`\`${name}\``))).toEqual([]);
});
