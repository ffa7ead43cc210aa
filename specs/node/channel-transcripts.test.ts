import { expect, test } from 'vitest';
import { type Given, transcriptOf } from '../link/transcript.ts';
import vectors from '../protocol-vectors.json';

test.each(vectors)('the role $given.role puts the published bytes on the wire', async ({ given, expected }) => {
  expect(await transcriptOf(given as Given)).toEqual(expected);
});
