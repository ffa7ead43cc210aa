import { createHash, randomBytes } from 'node:crypto';
import type { Answer } from '../../actions/wire/agent.ts';
import { escapeCharacter, jsonLine, printable } from '../text.ts';

const LOOKS_LIKE_BOUNDARY = /<(?=\s*\/?\s*untrusted-page)/gi;

/** A page cannot know the boundary's mark, and is not even let to show something like the boundary. */
function defuse(text: string): string {
  return text.replace(LOOKS_LIKE_BOUNDARY, escapeCharacter);
}

/** A page cannot guess it. A receipt's comes from its seal's random ID, so that a repeated `send` gives the same bytes. */
function markFor(head: object): string {
  const isReceipt = 'idempotency_key' in head && 'snapshot_id' in head;
  const bytes = isReceipt ? createHash('sha256').update(String(head.snapshot_id)).digest() : randomBytes(3);
  return bytes.toString('hex', 0, 3);
}

function fence(page: string, mark: string): string {
  return `<untrusted-page ${mark}>\n${defuse(printable(page.replaceAll('\r\n', '\n')))}\n</untrusted-page ${mark}>`;
}

function partsOf(answer: Answer): { head: object; page?: string } {
  if ('reply' in answer) return answer.reply;
  const { error, message, next, details, page } = answer.failure;
  const fixed = { error, message, next };
  // The three fixed keys come first, and no detail replaces one.
  return { head: { ...fixed, ...details, ...fixed }, page };
}

/** A result's text: one line of JSON, then whatever came from a page, inside a boundary. */
export function renderAnswer(answer: Answer): string {
  const { head, page } = partsOf(answer);
  const line = defuse(jsonLine(answer.late?.length ? { ...head, late: answer.late } : head));
  return page ? `${line}\n${fence(page, markFor(head))}` : line;
}
