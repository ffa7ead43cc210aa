// Fails where the source breaks a rule of `scripts/structure/rules.ts`. `npm run lint` runs it.
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { faultsIn } from './structure/check.ts';
import { MAY_IMPORT } from './structure/rules.ts';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const files = Object.keys(MAY_IMPORT)
  .filter((folder) => !folder.includes('/') || folder.startsWith('extension/'))
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`.replaceAll('\\', '/')),
  )
  .filter((file) => /\.tsx?$/.test(file) && !file.endsWith('.test.ts'));
const faults = faultsIn(new Map(files.map((file) => [file, readFileSync(file, 'utf8')])));

for (const fault of faults) console.error(fault);
console.log(`Checked the structure of ${files.length} files: ${faults.length} faults.`);
process.exitCode = faults.length > 0 ? 1 : 0;
