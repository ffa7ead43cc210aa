import { createHash } from 'node:crypto';
import { constants, type Stats, statSync } from 'node:fs';
import { lstat, readdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { PosternError } from '../../actions/errors.ts';
import type { FileFacts, LoadedFile } from '../../actions/files.ts';
import { LIMITS } from '../../actions/limits.ts';
import { CommandError } from '../command-error.ts';

/**
 * The files that the owner offers with `--artifacts`: plain files directly in the folder.
 * Links, hidden files and subfolders are left out, so nothing beyond the folder can be named.
 */
export class ArtifactFolder {
  readonly #path: string;
  #known = new Map<string, { stamp: string; facts: FileFacts }>();

  constructor(path: string) {
    this.#path = resolve(path);
    if (!statSync(this.#path, { throwIfNoEntry: false })?.isDirectory()) {
      throw new CommandError(`${this.#path} is not a folder.`, 'Give --artifacts a folder that exists.');
    }
  }

  /** Hashes only what changed since the last look. */
  async list(): Promise<FileFacts[]> {
    const known = new Map<string, { stamp: string; facts: FileFacts }>();
    for (const name of (await readdir(this.#path).catch(() => [])).sort()) {
      const stats = await lstat(join(this.#path, name)).catch(() => undefined);
      if (!stats || !isOffered(name, stats)) continue;
      const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
      const earlier = this.#known.get(name);
      const file = earlier?.stamp === stamp ? earlier.facts : await this.#read(name);
      if (file) known.set(name, { stamp, facts: { name, size: file.size, sha256: file.sha256 } });
    }
    this.#known = known;
    return [...known.values()].map(({ facts }) => facts);
  }

  /** Those of the hashes that are in the folder now, with their bytes. */
  async load(hashes: string[]): Promise<LoadedFile[]> {
    if (hashes.length === 0) return [];
    const listed = await this.list();
    const wanted = [...new Set(hashes)].flatMap((hash) => listed.find(({ sha256 }) => sha256 === hash) ?? []);
    if (wanted.reduce((total, { size }) => total + size, 0) > LIMITS.filesBytes) {
      throw new PosternError('too_large', `The files of one call may hold ${LIMITS.filesBytes} bytes in all.`);
    }
    return (await Promise.all(wanted.map(({ name }) => this.#read(name)))).filter((file) => file !== undefined);
  }

  async #read(name: string): Promise<LoadedFile | undefined> {
    const flag = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0);
    const bytes = await readFile(join(this.#path, name), { flag }).catch(() => undefined);
    return bytes && { name, size: bytes.length, sha256: createHash('sha256').update(bytes).digest('hex'), bytes };
  }
}

function isOffered(name: string, stats: Stats): boolean {
  return stats.isFile() && !name.startsWith('.') && name.length <= LIMITS.nameChars && stats.size <= LIMITS.fileBytes;
}
