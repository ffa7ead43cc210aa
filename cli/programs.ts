import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';

function isRunnable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The full path of a program, given its path or its name on PATH. */
export function findProgram(name: string): string | undefined {
  const folders = basename(name) === name ? (process.env.PATH ?? '').split(delimiter).filter(Boolean) : ['.'];
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', ''] : [''];
  return folders.flatMap((folder) => endings.map((ending) => resolve(folder, name + ending))).find(isRunnable);
}
