// A stranger's file is parsed in a process of its own, which can read only its own code and so holds no keys.
import { spawn } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { PosternError } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { Reply } from '../../actions/reply.ts';
import { type Content, type ParseRequest, parseAnswerSchema } from './messages.ts';

export type Parsed = Omit<Content, 'image'> & Pick<Reply, 'image'>;

const BUILT = fileURLToPath(new URL('./parser', import.meta.url));
const MOST_RUNNING = 4;
/** So that a file is parsed once for all its pages. */
const REMEMBERED = 3;
const REMEMBERED_MS = 5 * 60_000;
const NEXT = 'Ask the owner to open it. Its hash still attaches it.';

/** Node's permission model: no writing, no other program, and no reading outside `folder`. */
export function confinement(folder: string): string[] {
  const flag = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';
  return [flag, `--allow-fs-read=${join(folder, '*')}`, '--allow-worker', '--disallow-code-generation-from-strings'];
}

function answerIn(output: string): ReturnType<typeof parseAnswerSchema.parse> {
  try {
    return parseAnswerSchema.parse(JSON.parse(output));
  } catch {
    return { error: 'invalid_request', message: 'The file broke its parser, so it is probably damaged.' };
  }
}

async function run(folder: string, request: ParseRequest, bytes: Uint8Array, signal: AbortSignal): Promise<Parsed> {
  // The heap may grow past the cap, so that it is the process's own watch that ends it, and says why.
  const heap = `--max-old-space-size=${(2 * LIMITS.parseBytes) / 2 ** 20}`;
  const child = spawn(
    process.execPath,
    [...confinement(folder), heap, join(folder, 'main.mjs'), JSON.stringify(request)],
    {
      cwd: folder,
      env: { TZ: 'UTC' },
      stdio: ['pipe', 'pipe', 'ignore'],
      windowsHide: true,
      killSignal: 'SIGKILL',
      signal,
    },
  );
  child.on('error', () => undefined);
  child.stdin.on('error', () => undefined).end(bytes);
  const output = await text(child.stdout);
  if (signal.aborted) throw new PosternError('timeout', 'The call was cancelled.');
  const answer = answerIn(output);
  if ('error' in answer) throw new PosternError(answer.error, answer.message, { next: NEXT });
  const { image, ...content } = answer.content;
  return { ...content, image: image && { mimeType: image.mimeType, bytes: Buffer.from(image.base64, 'base64') } };
}

export class FileParser {
  readonly #remembered = new Map<string, Parsed>();
  #running = 0;

  /** `folder` holds the built parser. */
  constructor(private readonly folder = BUILT) {}

  async parse(sha256: string, request: ParseRequest, load: () => Uint8Array, signal: AbortSignal): Promise<Parsed> {
    const key = JSON.stringify([sha256, request]);
    const known = this.#remembered.get(key);
    if (known) return known;
    if (this.#running === MOST_RUNNING)
      throw new PosternError('too_large', `${MOST_RUNNING} files are being parsed already.`, { next: 'Call again.' });
    const [bytes, folder] = [load(), realpathSync(this.folder)];
    this.#running++;
    const parsed = await run(folder, request, bytes, signal).finally(() => this.#running--);
    this.#remembered.set(key, parsed);
    for (const old of [...this.#remembered.keys()].slice(0, -REMEMBERED)) this.#remembered.delete(old);
    setTimeout(() => this.#remembered.delete(key), REMEMBERED_MS).unref();
    return parsed;
  }
}
