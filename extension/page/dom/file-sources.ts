// Where the files that an agent gave this page were downloaded from, for a seal to say.
import type { FileSource } from '../../../actions/files.ts';

const sources = new Map<string, FileSource>();

export function noteSource(sha256: string, source: FileSource | undefined): void {
  if (source) sources.set(sha256, source);
}

export function withSource<File extends { sha256: string | null }>(file: File): File & { source?: FileSource } {
  const source = sources.get(file.sha256 ?? '');
  return source ? { ...file, source } : file;
}
