import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../actions/errors.ts';
import { hasCode } from '../../bridge/state-files.ts';

/** Empty if there is no such file. Throws the end of a sentence about the file. */
export function readConfig(file: string): string {
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(file);
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return '';
    throw new Error(`cannot be read (${messageOf(error)})`);
  }
  const text = bytes.toString();
  if (text.includes('\0') || !bytes.equals(Buffer.from(text))) throw new Error('is not saved as UTF-8');
  return text;
}

function backUp(file: string): string {
  for (let serial = 1; ; serial++) {
    const backup = `${file}.postern-backup${serial === 1 ? '' : `-${serial}`}`;
    if (fs.existsSync(backup)) continue;
    fs.copyFileSync(file, backup, fs.constants.COPYFILE_EXCL);
    return backup;
  }
}

/** Writes whole or not at all, through a link if the file is one, and keeps its owner and mode. */
function replace(file: string, text: string): void {
  const target = fs.realpathSync(file);
  const { mode, uid, gid } = fs.statSync(target);
  const draft = `${target}.postern-${process.pid}`;
  try {
    fs.writeFileSync(draft, text, { mode: 0o600, flush: true });
    fs.chmodSync(draft, mode);
    if (process.getuid?.() === 0) fs.chownSync(draft, uid, gid);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Returns the backup's path, if there was a file to back up. Throws the end of a sentence about the file. */
export function writeConfig(file: string, text: string): string | undefined {
  try {
    if (!fs.existsSync(file)) {
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.writeFileSync(file, text, { mode: 0o600 });
      return undefined;
    }
    fs.accessSync(file, fs.constants.W_OK);
    const backup = backUp(file);
    replace(file, text);
    return backup;
  } catch (error) {
    throw new Error(`cannot be written (${messageOf(error)})`);
  }
}
