import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generatedPages } from '../../scripts/docs/pages.ts';

test('the generated pages match the source (run `npm run docs` if not)', async () => {
  for (const { file, text } of await generatedPages()) {
    expect(readFileSync(file, 'utf8').replaceAll('\r\n', '\n'), file.pathname).toBe(text);
  }
});
