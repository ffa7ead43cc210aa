import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { VERSION } from '../../actions/version.ts';
import { temporaryFolder } from '../support/cleanup.ts';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
/** The bundler may continue any string on the next line. */
const QUOTED_VERSION = new RegExp([...`"${VERSION}"`].map((each) => `[${each}]`).join('(?:\\\\\\n)?'), 'g');

/** The built command, installed somewhere else as if it were another release. Gives its entry. */
export function copyOfBuild({ version = VERSION, hasPackages = true } = {}): string {
  const root = temporaryFolder('release');
  const [cli, extension] = [join(root, 'dist/cli'), join(root, 'dist/extension')];
  cpSync(join(CHECKOUT, 'dist'), join(root, 'dist'), { recursive: true });
  cpSync(join(CHECKOUT, 'package.json'), join(root, 'package.json'));
  if (hasPackages) symlinkSync(join(CHECKOUT, 'node_modules'), join(root, 'node_modules'), 'junction');
  for (const folder of [cli, extension]) {
    for (const name of readdirSync(folder).filter((name) => /\.js(on)?$/.test(name))) {
      const file = join(folder, name);
      writeFileSync(file, readFileSync(file, 'utf8').replaceAll(QUOTED_VERSION, `"${version}"`));
    }
  }
  return join(cli, 'main.js');
}
