import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js';
import * as z from 'zod';
import { messageOf, PosternError } from '../actions/errors.ts';
import { type KeyPair, keyPair } from './channel/handshake.ts';
import type { StatePaths } from './state-folder.ts';

export interface Keys {
  bridge: KeyPair;
  agent: KeyPair;
}

const STICKY = 0o1000;
const FORBIDDEN = ['EROFS', 'EACCES', 'EPERM'];

export const IN_SANDBOX = 'If this is a sandbox, run the command outside it, or use Postern through MCP.';

const key = z
  .string()
  .regex(/^[0-9a-f]{64}$/)
  .transform((hex) => hexToBytes(hex));
const pair = z.object({ secret: key, public: key });
const keysSchema = z.object({ format: z.literal(1), bridge: pair, agent: pair });

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.some((code) => code === error.code);
}

function unusable(path: string, why: string, next: string): PosternError {
  return new PosternError('bridge_unavailable', `${path} ${why}.`, { next });
}

/** Makes the state folder, and closes it to other users. On Windows the profile's own access list does that. */
export function prepareFolder({ folder }: StatePaths): void {
  const next = 'Set POSTERN_HOME to a folder of your own.';
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw unusable(folder, `cannot be made (${messageOf(error)})`, next);
  }
  closeToOthers(folder, next);
  checkWritable(folder);
}

function closeToOthers(folder: string, next: string): void {
  if (!process.getuid) return;
  const { uid, mode } = statSync(folder);
  if (uid !== process.getuid()) throw unusable(folder, 'belongs to another user', next);
  if ((mode & 0o777) === 0o700) return;
  // Closing /tmp or a whole home folder would break other programs.
  if (mode & STICKY || folder === homedir())
    throw unusable(folder, 'is shared with other programs', 'Set POSTERN_HOME to a new folder.');
  chmodSync(folder, 0o700);
}

/** It tries, since neither the mode nor `access` knows of a sandbox's rules. A full disk is left for the write to report. */
export function checkWritable(folder: string): void {
  const probe = join(folder, `probe.${randomUUID()}`);
  try {
    writeFileSync(probe, '', { mode: 0o600 });
    rmSync(probe);
  } catch (error) {
    if (hasCode(error, ...FORBIDDEN))
      throw unusable(folder, 'is read-only', `${IN_SANDBOX} Otherwise make the folder writable.`);
  }
}

/** Readers see the whole file or none. With `exclusive`, returns false if it is already there. */
export function writeWhole(path: string, content: string | Uint8Array, { exclusive = false } = {}): boolean {
  const draft = `${path}.${randomUUID()}`;
  try {
    writeFileSync(draft, content, { mode: 0o600, flush: true });
    (exclusive ? linkSync : renameSync)(draft, path);
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw unusable(path, `cannot be written (${messageOf(error)})`, 'Check that the disk has room.');
  } finally {
    rmSync(draft, { force: true });
  }
}

function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw unusable(path, `cannot be read (${messageOf(error)})`, 'Run Postern as the user who owns that folder.');
  }
}

/** Returns undefined before the first start. */
export function readPort({ port: path }: StatePaths): number | undefined {
  const text = readIfThere(path)?.trim();
  if (text === undefined) return undefined;
  if (/^[1-9]\d{0,4}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw unusable(path, 'does not hold a port', 'Delete it, then run `postern pair` again.');
}

/** Returns undefined before the first start. */
export function readKeys({ keys: path }: StatePaths): Keys | undefined {
  const text = readIfThere(path);
  if (text === undefined) return undefined;
  try {
    return keysSchema.parse(JSON.parse(text));
  } catch {
    throw unusable(path, 'is damaged, or from a newer Postern', 'Update Postern, or delete it and pair again.');
  }
}

/** With `exclusive`, keys that another process wrote first win. */
export function writeNewKeys(paths: StatePaths, options: { exclusive: boolean }): Keys {
  const inHex = (pair: KeyPair): object => ({ secret: bytesToHex(pair.secret), public: bytesToHex(pair.public) });
  writeWhole(paths.keys, JSON.stringify({ format: 1, bridge: inHex(keyPair()), agent: inHex(keyPair()) }), options);
  return readKeys(paths) as Keys;
}

export function portTaken(paths: StatePaths, port: number): PosternError {
  return new PosternError('bridge_unavailable', `Another program holds the bridge's port, ${port}.`, {
    next: `Stop that program, or delete ${paths.port} to get a new port and run \`postern pair\` again.`,
    details: { port },
  });
}

/** A file that cannot be read admits nobody. */
export function readExtensionIds({ extensionIds: path }: StatePaths): string[] {
  try {
    return readFileSync(path, 'utf8').match(/\b[a-p]{32}\b/g) ?? [];
  } catch {
    return [];
  }
}

export function admitExtensionId(paths: StatePaths, id: string): void {
  prepareFolder(paths);
  writeWhole(paths.extensionIds, `${[...new Set([...readExtensionIds(paths), id])].join('\n')}\n`);
}

export function rememberNode({ node: path }: StatePaths): void {
  if (readIfThere(path) !== process.execPath) writeWhole(path, process.execPath);
}

/** What to start a bridge with. Claude Desktop runs a bundle inside Electron, whose program will not act as Node. */
export function nodeProgram({ node: path }: StatePaths): string {
  if (!process.versions.electron) return process.execPath;
  const remembered = readIfThere(path);
  return remembered && existsSync(remembered) ? remembered : 'node';
}
