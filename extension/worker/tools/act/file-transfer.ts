// Carries files to the page in chunks.
import { base64 } from '@scure/base';
import mime from 'mime';
import type { LoadedFile } from '../../../../actions/files.ts';
import type { Frame } from '../../core/frame.ts';

/** Small enough that encoding one chunk overlaps with the page decoding the last. */
const CHUNK_BYTES = 3 * 256 * 1024;

/** Carries files to the extension's world in a document, where `takeFiles` has them. The page sees nothing yet. */
export async function sendFiles(frame: Frame, files: readonly LoadedFile[]): Promise<string> {
  const transferId = crypto.randomUUID();
  const deliveries = files.flatMap(({ name, bytes, sha256, source }, file) =>
    Array.from({ length: Math.max(1, Math.ceil(bytes.length / CHUNK_BYTES)) }, (_, chunk) => () => {
      const data = base64.encode(bytes.subarray(chunk * CHUNK_BYTES, (chunk + 1) * CHUNK_BYTES));
      // Pages check a file's type, which a chooser takes from its name, and leaves empty when unknown.
      return frame.call('receiveChunk', {
        transferId,
        file,
        name,
        type: mime.getType(name) ?? '',
        data,
        sha256,
        source,
      });
    }),
  );
  let previous: Promise<unknown> | undefined;
  for (const deliver of deliveries) {
    const delivery = deliver();
    delivery.catch(() => undefined);
    await previous;
    previous = delivery;
  }
  await previous;
  return transferId;
}
