import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PosternError } from '../actions/errors.ts';
import type { FileArgument, FileFacts, LoadedFile, TakenFile } from '../actions/files.ts';
import { LIMITS } from '../actions/limits.ts';
import { mayUseFile } from '../authz/files.ts';
import type { ArtifactIndex, StagedFile } from '../receipts/artifacts.ts';
import type { DownloadIndex } from '../receipts/downloads.ts';
import { writeWhole } from './state-files.ts';

/** No agent has this name. */
export const NOBODY_YET = '';

function sha256Of(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

function checkSize(name: string, size: number): void {
  if (size <= LIMITS.fileBytes) return;
  throw new PosternError(
    'too_large',
    `${JSON.stringify(name)} is over the ${LIMITS.fileBytes} bytes that a file may have.`,
  );
}

/** Node would skip what is not base64, and the error would then blame the hash. */
function decodeBase64(base64: string, field: string): Uint8Array {
  if (/[^\w+/=\s-]/.test(base64)) throw new PosternError('invalid_request', `${field}.base64: expected base64.`);
  return Buffer.from(base64, 'base64');
}

/** The files that the owner staged or an agent downloaded, and the check on every file before it goes to a browser. */
export class Artifacts {
  constructor(
    private readonly folder: string,
    private readonly index: ArtifactIndex,
    private readonly downloads: DownloadIndex,
  ) {}

  /** For the owner. */
  all(now = Date.now()): StagedFile[] {
    const downloaded = this.downloads
      .all()
      .filter(({ at }) => now < at + LIMITS.downloadLifeMs)
      .map(({ name, size, sha256, agent, site }) => ({ name, size, sha256, agent, source: { site, name } }));
    return [...downloaded, ...this.index.all()];
  }

  /** Each file once, under the name that this agent was given it by. */
  list(agent: string): FileFacts[] {
    const usable = this.all().filter((file) => mayUseFile(agent, file));
    return [...new Map(usable.map(({ agent: _, ...facts }) => [facts.sha256, facts])).values()];
  }

  /** With no agent, the file is common. */
  add(file: Pick<LoadedFile, 'name' | 'bytes'>, agent?: string): FileFacts {
    const facts = this.#write(file);
    this.index.add({ ...facts, agent });
    return facts;
  }

  addDownload(agent: string, file: TakenFile, now = Date.now()): FileFacts {
    const facts = this.#write(file);
    this.downloads.add({ ...facts, agent, site: file.site, charset: file.charset ?? null, at: now });
    this.prune(now);
    return facts;
  }

  /** Deletes the downloads that are past their life or a cap. Bytes that are also staged, or another agent's, stay. */
  prune(now = Date.now()): void {
    const dropped = this.downloads.prune(now);
    const kept = new Set(this.all(now).map(({ sha256 }) => sha256));
    for (const sha256 of dropped) if (!kept.has(sha256)) rmSync(join(this.folder, sha256), { force: true });
  }

  charsetOf(agent: string, sha256: string): string | undefined {
    return this.downloads.all().find((file) => file.agent === agent && file.sha256 === sha256)?.charset ?? undefined;
  }

  #write({ name, bytes }: Pick<LoadedFile, 'name' | 'bytes'>): FileFacts {
    checkSize(name, bytes.length);
    const facts = { name, size: bytes.length, sha256: sha256Of(bytes) };
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeWhole(join(this.folder, facts.sha256), bytes);
    return facts;
  }

  /** Gives an agent the files that were picked in answer to its call, where the extension did not say for whom. */
  claim(agent: string, picked: readonly FileFacts[]): void {
    const unclaimed = this.index.all().filter((file) => file.agent === NOBODY_YET);
    for (const file of unclaimed)
      if (picked.some(({ sha256 }) => sha256 === file.sha256)) this.index.add({ ...file, agent });
  }

  remove(sha256: string): boolean {
    const removed = [this.index.remove(sha256), this.downloads.remove(sha256)].includes(true);
    rmSync(join(this.folder, sha256), { force: true });
    return removed;
  }

  /** The bytes of each file that `field` names: inline, from the client's folder, or staged. */
  load(agent: string, field: string, named: readonly FileArgument[], offered: readonly LoadedFile[]): LoadedFile[] {
    const staged = this.list(agent);
    let total = 0;
    return named.map((file, index) => {
      const found = this.#find(file, offered, staged, `${field}[${index}]`);
      const { name = found.name, size = found.bytes.length, sha256 } = file;
      const { bytes } = found;
      checkSize(name, Math.max(size, bytes.length));
      total += bytes.length;
      if (total > LIMITS.filesBytes) {
        throw new PosternError('too_large', `The files of one call may hold ${LIMITS.filesBytes} bytes in all.`);
      }
      const label = `${field}[${index}], ${JSON.stringify(name)},`;
      if (size !== bytes.length) {
        throw new PosternError(
          'digest_mismatch',
          `${label} has ${bytes.length} bytes, but its size is given as ${size}.`,
        );
      }
      if (sha256Of(bytes) !== sha256)
        throw new PosternError('digest_mismatch', `${label} does not have its stated SHA-256.`);
      const source = staged.find((each) => each.sha256 === sha256)?.source;
      return { name, size, sha256, bytes, ...(source && { source }) };
    });
  }

  #find(
    file: FileArgument,
    offered: readonly LoadedFile[],
    usable: readonly FileFacts[],
    field: string,
  ): Pick<LoadedFile, 'name' | 'bytes'> {
    const { sha256, name = '', base64 } = file;
    if (base64 !== undefined) return { name, bytes: decodeBase64(base64, field) };
    const fromClient = offered.find((candidate) => candidate.sha256 === sha256);
    if (fromClient) return fromClient;
    const staged = usable.find((candidate) => candidate.sha256 === sha256);
    try {
      if (staged) return { name: staged.name, bytes: readFileSync(join(this.folder, sha256)) };
    } catch {
      // Deleted behind the bridge's back, which is the same as not staged.
    }
    throw new PosternError('invalid_request', `${field}.sha256: no staged file has this hash.`, {
      next: 'Call `artifacts` to see what is staged, or give the bytes inline as `name` and `base64`.',
    });
  }
}
