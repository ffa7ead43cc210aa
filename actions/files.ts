import * as z from 'zod';
import { bytes, sha256Hex, shortName } from './action.ts';
import { LIMITS } from './limits.ts';

/** A file as an agent names it: a staged artifact by its hash, or bytes inline with name and size. */
const fileArgument = z
  .strictObject({
    sha256: sha256Hex,
    name: shortName.optional(),
    size: z.number().int().min(0).optional(),
    base64: z.string().optional(),
  })
  .refine(({ base64, name, size }) => base64 === undefined || (name !== undefined && size !== undefined), {
    message: 'inline bytes need `name` and `size`',
  })
  // As listed to agents: the command computes the hash and size of inline bytes that come without them.
  .meta({ required: [] });
export type FileArgument = z.infer<typeof fileArgument>;

export const fileArguments = z.array(fileArgument).max(LIMITS.files);

/** The origin that a file was downloaded from, and the name that it had there. */
export const fileSource = z.strictObject({ site: z.string().max(LIMITS.urlChars), name: shortName });
export type FileSource = z.infer<typeof fileSource>;

export const fileFacts = z.object({
  name: shortName,
  size: z.number().int().min(0),
  sha256: sha256Hex,
  source: fileSource.optional(),
});
export type FileFacts = z.infer<typeof fileFacts>;

/** A file as it travels to the extension, which checks size and hash again. */
export const loadedFile = fileFacts.extend({ bytes });
export type LoadedFile = z.infer<typeof loadedFile>;

/** A file that `download` took, on its way to the bridge. `charset` is the one that its server named. */
export const takenFile = fileSource.extend({ type: shortName, charset: shortName.optional(), bytes });
export type TakenFile = z.infer<typeof takenFile>;

export function fileCursor(sha256: string, offset: number): string {
  return `f${sha256}-${offset}`;
}

/** Where in which file a `read` starts. Returns undefined for the reading of a page. */
export function placeInFile(args: {
  artifact?: string;
  cursor?: string;
}): { sha256: string; offset: number } | undefined {
  const [, sha256 = args.artifact, offset = 0] = /^f([0-9a-f]{64})-(\d{1,9})$/.exec(args.cursor ?? '') ?? [];
  return sha256 === undefined ? undefined : { sha256, offset: Number(offset) };
}
