import * as z from 'zod';
import { failureSchema } from '../failure.ts';

const id = z.number().int().min(1);
/** The sender's clock, in milliseconds since 1970. */
const at = z.number();

/** Every message on the channel. A request with no `id` gets no answer. */
export const envelopeSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('request'), id: id.optional(), at, method: z.string(), params: z.unknown() }),
  z.strictObject({ kind: z.literal('result'), id, at, result: z.unknown().optional() }),
  z.strictObject({ kind: z.literal('failure'), id, failure: failureSchema }),
  z.strictObject({
    kind: z.literal('progress'),
    id,
    update: z.object({ message: z.string(), done: z.number().optional(), total: z.number().optional() }),
  }),
  z.strictObject({ kind: z.literal('cancel'), id }),
]);
export type Envelope = z.infer<typeof envelopeSchema>;
export type Sent<Kind extends Envelope['kind']> = Extract<Envelope, { kind: Kind }>;

/** What a peer needs of a channel. */
export interface MessagePipe {
  /** Throws a `RangeError` for a message that is past a limit. */
  send(message: Envelope, onSent?: (done: number, total: number) => void): void;
  onMessage(message: unknown): void;
  close(): void;
  readonly closed: AbortSignal;
}
