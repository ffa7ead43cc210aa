import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { prepareFolder, writeWhole } from '../../bridge/state-files.ts';
import { stateFolder, statePaths } from '../../bridge/state-folder.ts';
import { BUILT_EXTENSION } from '../installation.ts';

const MANIFEST = 'manifest.json';

/** Chrome reads an unpacked extension from its folder for good, so the folder must outlive npm's cache and upgrades. */
export function stableExtensionFolder(): string {
  return join(stateFolder(), 'extension');
}

function filesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names.filter((name) => statSync(join(folder, name)).isFile());
}

/** Returns undefined if the folder holds no readable extension. */
export function extensionVersionIn(folder: string): string | undefined {
  try {
    return z.object({ version: z.string() }).parse(JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8'))).version;
  } catch {
    return undefined;
  }
}

/** Makes the stable folder match this build, file by file, so that Chrome never finds it missing. */
export function installExtension(): { folder: string; wasUpdated: boolean } {
  prepareFolder(statePaths());
  const folder = stableExtensionFolder();
  const present = filesIn(folder);
  const built = filesIn(BUILT_EXTENSION);
  const contentOf = (name: string): Buffer => readFileSync(join(BUILT_EXTENSION, name));
  const changed = built.filter(
    (name) => !present.includes(name) || !contentOf(name).equals(readFileSync(join(folder, name))),
  );
  for (const name of changed) {
    mkdirSync(dirname(join(folder, name)), { recursive: true, mode: 0o700 });
    writeWhole(join(folder, name), contentOf(name));
  }
  for (const name of present) if (!built.includes(name)) rmSync(join(folder, name));
  return { folder, wasUpdated: present.length > 0 && changed.length > 0 };
}
