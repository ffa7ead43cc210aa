import type { LoadedFile } from '../../../actions/files.ts';
import type { Frame } from '../frames/frames.ts';
import { mediaTypeOf } from './media-types.ts';

/** Small enough that encoding one piece overlaps with the page decoding the last. */
const PIECE_BYTES = 3 * 256 * 1024;
const CHARS_AT_ONCE = 8192;

function encode(bytes: Uint8Array): string {
  if (typeof bytes.toBase64 === 'function') return bytes.toBase64();
  let binary = '';
  for (let at = 0; at < bytes.length; at += CHARS_AT_ONCE) {
    binary += String.fromCharCode(...bytes.subarray(at, at + CHARS_AT_ONCE));
  }
  return btoa(binary);
}

/** Carries files to the extension's world in a document, where `takeFiles` has them. The page sees nothing yet. */
export async function sendFiles(frame: Frame, files: readonly LoadedFile[]): Promise<string> {
  const parcel = crypto.randomUUID();
  const deliveries = files.flatMap(({ name, bytes }, file) =>
    Array.from({ length: Math.max(1, Math.ceil(bytes.length / PIECE_BYTES)) }, (_, piece) => () => {
      const base64 = encode(bytes.subarray(piece * PIECE_BYTES, (piece + 1) * PIECE_BYTES));
      return frame.call('receivePiece', { parcel, file, name, type: mediaTypeOf(name), base64 });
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
  return parcel;
}
