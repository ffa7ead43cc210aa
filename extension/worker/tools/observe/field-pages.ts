// `read` within a field: its exact text, a page at a time.

import { SMUGGLED } from '../../../../actions/invisible.ts';
import { LIMITS } from '../../../../actions/limits.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import { mayTakeInput } from '../../../../authz/sites.ts';
import type { FieldReading } from '../../../shared/page-calls/input.ts';
import type { TabContext } from '../../core/context.ts';
import { readyDebugger } from '../../core/debugger.ts';
import { Frame } from '../../core/frame.ts';
import { frameOfRef } from '../../core/frames.ts';
import { type FieldRest, keepCursor } from './cursors.ts';

/** What cannot be shown as it is. */
const UNPRINTABLE = String.raw`${SMUGGLED}|[^\P{Cc}\t\n]|[\u2028\u2029\p{Cs}]`;

function spelled(characters: string): string {
  return characters.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Pages join with nothing between them, so a page has no line of Postern's own. */
export function fieldPage(context: TabContext, { text, marks, frame }: FieldRest): ReplyTo<'read'> {
  const { top } = new Frame(context, frame);
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(LIMITS.snapshotBytes));
  const cursor = read < text.length && keepCursor(context, top, { text: text.slice(read), marks, frame });
  const head = { tab: context.tab.id, revision: ++context.tab.refs.revision, ...marks, ...(cursor && { cursor }) };
  return { head, page: text.slice(0, read) };
}

async function readingOf(context: TabContext, frame: Frame, ref: string): Promise<FieldReading | undefined> {
  const drawn = await frame.call('readField', ref);
  if (!drawn?.mayCopy || !mayTakeInput(context.site(frame.origin)) || (await context.profileOf(frame))) return drawn;
  // An editor answers keys only in a page that believes it has the focus.
  await readyDebugger(context);
  return context.input.call(frame, 'copyField', ref);
}

/** Returns undefined if the ref is not of a field of text. */
export async function readField(context: TabContext, ref: string): Promise<ReplyTo<'read'> | undefined> {
  const frame = await frameOfRef(context, ref);
  const reading = await readingOf(context, frame, ref);
  if (!reading) return undefined;
  const held = context.tab.secrets.maskOutput(reading.text);
  const lines = held.replaceAll('\r\n', '\n');
  const text = lines.replace(new RegExp(UNPRINTABLE, 'gu'), (found, flag?: string) => flag ?? spelled(found));
  const marks = {
    chars: lines.length,
    ...(reading.isPartial && { partial: true as const }),
    ...(lines !== held && { crlf: true as const }),
    ...(text !== lines && { escaped: true as const }),
  };
  return fieldPage(context, { text, marks, frame: frame.info });
}
