// Writes the reference pages that derive from the source. A test fails when they have drifted.
import { writeFileSync } from 'node:fs';
import { generatedPages } from './docs/pages.ts';

for (const { file, text } of await generatedPages()) writeFileSync(file, text);
