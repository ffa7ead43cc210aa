// Assistants' clients cut a long result where they like, and its cursor or closing boundary goes with it. So it is cut
// here first, and what is left of its page waits behind a cursor of this process's own.
import { randomBytes } from 'node:crypto';
import { PosternError } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { Answer } from '../../actions/wire/agent.ts';
import { renderAnswer } from '../calls/render.ts';

/** By the name that each gives itself. Any other client may be a program that wants all that it asked for. */
const CUTTING_CLIENTS = /^(claude|codex|gemini|opencode)/i;
/** OpenCode also keeps only 2,000 lines. */
const LINE_CUTTING_CLIENT = /^opencode/i;
const MOST_LINES = 1990;
const CURSOR = /^rest-[0-9a-f]{8}$/;
const RESTS_KEPT = 4;
/** No ID, hash or address of mail is longer. */
const SHORTEST_CUT = 256;
const CHARS_PER_ITEM = 128;

type Head = Record<string, unknown>;

/** Codex counts a result as it stands in JSON. */
function sizeOf(answer: Answer): number {
  return Buffer.byteLength(JSON.stringify(renderAnswer(answer)));
}

function partsOf(answer: Answer): { head: Head; page: string } {
  if ('reply' in answer) return { head: answer.reply.head, page: answer.reply.page ?? '' };
  return { head: answer.failure.details ?? {}, page: answer.failure.page ?? '' };
}

function withParts(answer: Answer, head: Head, page: string): Answer {
  if ('reply' in answer) return { ...answer, reply: { ...answer.reply, head, page } };
  return { ...answer, failure: { ...answer.failure, details: head, page } };
}

/** Cuts each string to `chars` and each list in proportion, and adds the path of each that it cut to `paths`. */
function clipped(value: unknown, chars: number, path: string, paths: Set<string>): unknown {
  const most = Array.isArray(value) ? Math.floor(chars / CHARS_PER_ITEM) : chars;
  if ((typeof value === 'string' || Array.isArray(value)) && value.length > most) paths.add(path);
  if (typeof value === 'string') return value.length > most ? `${value.slice(0, most)}…` : value;
  if (Array.isArray(value)) return value.slice(0, most).map((item) => clipped(item, chars, `${path}[]`, paths));
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([key, each]) => [key, clipped(each, chars, path ? `${path}.${key}` : key, paths)]),
  );
}

/** The first line leaves at least a quarter of the room to a page. `cut` names what was shortened in it. */
function withShortHead(answer: Answer): Answer {
  const { head, page } = partsOf(answer);
  const room = page ? 0.75 * LIMITS.resultBytes : LIMITS.resultBytes;
  let short = head;
  for (let chars = room; chars >= SHORTEST_CUT && sizeOf(withParts(answer, short, '')) > room; chars *= 0.8) {
    const paths = new Set<string>();
    short = { ...(clipped(head, Math.floor(chars), '', paths) as Head), cut: [...paths] };
  }
  return short === head ? answer : withParts(answer, short, page);
}

/** Where to end a part of `page`: as late as `fits` allows, at a line's end where one is near, never inside a character. */
function endOfPart(page: string, fits: (part: string) => boolean): number {
  let end = Math.min(page.length, LIMITS.resultBytes);
  while (end > SHORTEST_CUT && !fits(page.slice(0, end))) end = Math.floor(0.9 * end);
  const afterLine = page.lastIndexOf('\n', end - 1) + 1;
  if (afterLine > end / 2) return afterLine;
  return (page.codePointAt(end - 1) ?? 0) > 0xffff ? end - 1 : end;
}

/** Fits each result of one connection to what its client passes on whole. */
export class Delivery {
  readonly #rests = new Map<string, Answer>();

  constructor(private readonly client: () => string) {}

  /** The rest of an earlier result. Returns undefined unless `cursor` is one that `fit` gave. */
  resume(cursor: unknown): Answer | undefined {
    if (typeof cursor !== 'string' || !CURSOR.test(cursor)) return undefined;
    const next = 'Call again without `cursor`.';
    return (
      this.#rests.get(cursor) ?? { failure: new PosternError('stale_ref', 'That cursor has lapsed.', { next }).failure }
    );
  }

  /** `isSized` says that the caller chose a size of its own. */
  fit(whole: Answer, isSized = false): Answer {
    const cuts = CUTTING_CLIENTS.test(this.client());
    const countsLines = LINE_CUTTING_CLIENT.test(this.client());
    if (isSized && !cuts) return whole;
    const answer = cuts ? withShortHead(whole) : whole;
    const { head, page } = partsOf(answer);
    const fits = (first: Head, part: string): boolean =>
      part.length <= LIMITS.resultBytes &&
      (!countsLines || part.split('\n').length <= MOST_LINES) &&
      sizeOf(withParts(answer, first, part)) <= LIMITS.resultBytes;
    if (!page || fits(head, page)) return answer;
    const cursor = `rest-${randomBytes(4).toString('hex')}`;
    const first = { ...head, cursor };
    // A first line that fills the room by itself is a program's to read, and no cut of the page would help.
    if (!fits(first, page.slice(0, SHORTEST_CUT))) return answer;
    const end = endOfPart(page, (part) => fits(first, part));
    const { tab, id, revision, cursor: onward } = head;
    this.#rests.set(cursor, { reply: { head: { tab, id, revision, cursor: onward }, page: page.slice(end) } });
    for (const old of [...this.#rests.keys()].slice(0, -RESTS_KEPT)) this.#rests.delete(old);
    return withParts(answer, first, page.slice(0, end));
  }
}
