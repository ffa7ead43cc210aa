import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from './cleanup.ts';

/** Windows lets only an administrator make a symbolic link, unless its own Developer Mode is on. */
export function canLinkFiles(): boolean {
  if (process.platform !== 'win32') return true;
  try {
    symlinkSync(process.execPath, join(temporaryFolder('link'), 'link'));
    return true;
  } catch {
    return false;
  }
}
