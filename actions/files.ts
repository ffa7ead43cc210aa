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
  });
export type FileArgument = z.infer<typeof fileArgument>;

export const fileArguments = z.array(fileArgument).max(LIMITS.files);

export const fileFacts = z.object({ name: shortName, size: z.number().int().min(0), sha256: sha256Hex });
export type FileFacts = z.infer<typeof fileFacts>;

/** A file as it travels to the extension, which checks size and hash again. */
export const loadedFile = fileFacts.extend({ bytes });
export type LoadedFile = z.infer<typeof loadedFile>;
