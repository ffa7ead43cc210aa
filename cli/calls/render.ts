import { randomBytes } from 'node:crypto';
import type { Answer } from '../../actions/wire/agent.ts';
import { escapeCharacter, jsonLine, printable } from '../text.ts';

const LOOKS_LIKE_BOUNDARY = /<(?=\s*\/?\s*untrusted-page)/gi;

/** A page cannot know the boundary's mark, and is not even let to show something like the boundary. */
function defuse(text: string): string {
  return text.replace(LOOKS_LIKE_BOUNDARY, escapeCharacter);
}

function fence(page: string): string {
  const mark = randomBytes(3).toString('hex');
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
  return page ? `${line}\n${fence(page)}` : line;
}
