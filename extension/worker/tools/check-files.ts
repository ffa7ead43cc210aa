// Checks a call's files against their stated sizes and hashes.

import { bytesToHex } from '@noble/hashes/utils.js';
import type { Call } from '../../../actions/catalog.ts';
import { filesOf } from '../../../actions/catalog.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { FileArgument, LoadedFile } from '../../../actions/files.ts';
import { LIMITS } from '../../../actions/limits.ts';

async function check({ name, size, sha256, bytes }: LoadedFile, named: FileArgument | undefined): Promise<void> {
  const file = JSON.stringify(name);
  if (bytes.length > LIMITS.fileBytes)
    throw new PosternError('too_large', `${file} is over ${LIMITS.fileBytes} bytes.`);
  if (bytes.length !== size || size !== (named?.size ?? size)) {
    throw new PosternError('digest_mismatch', `${file} has ${bytes.length} bytes, which is not its stated size.`);
  }
  const actual = bytesToHex(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>)));
  if (actual !== sha256 || actual !== named?.sha256) {
    throw new PosternError('digest_mismatch', `${file} does not have its stated SHA-256.`);
  }
}

/** The bridge has checked these too, but the owner approves on the extension's word alone. */
export async function checkFiles(call: Call, files: readonly LoadedFile[]): Promise<void> {
  const named = filesOf(call);
  if (named.length !== files.length)
    throw new PosternError('digest_mismatch', 'The files that arrived are not those that the call names.');
  await Promise.all(files.map((file, index) => check(file, named[index])));
}
