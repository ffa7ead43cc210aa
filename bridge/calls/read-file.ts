// `read` of an artifact, which the bridge answers itself, a page at a time.
import { PosternError } from '../../actions/errors.ts';
import { fileCursor, type LoadedFile } from '../../actions/files.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { Reply } from '../../actions/reply.ts';
import { decideReading } from '../../authz/files.ts';
import type { LinkedBrowser } from '../daemon/browsers.ts';
import type { Core } from '../daemon/core.ts';
import type { ToolContext } from '../plugin.ts';

/** It ends with a line where it can. Pages join with nothing between them. */
function pageAt(text: string, offset: number): string {
  const most = text.slice(offset, offset + LIMITS.snapshotBytes + 1);
  const { read } = new TextEncoder().encodeInto(most, new Uint8Array(LIMITS.snapshotBytes));
  const lineEnd = most.lastIndexOf('\n', read - 1) + 1;
  return most.slice(0, offset + read < text.length && lineEnd > read / 2 ? lineEnd : read);
}

/** One browser's settings must allow all of it. `locate` is told which decided, for the record of a refusal. */
export async function readFile(
  core: Core,
  { agent, signal }: ToolContext,
  { sha256, offset }: { sha256: string; offset: number },
  offered: readonly LoadedFile[],
  locate: (place: { browser: LinkedBrowser; site?: string }) => void,
): Promise<Reply> {
  const { artifacts, browsers, fileParser } = core;
  await browsers.awaitAll();
  const known = [...artifacts.list(agent), ...offered].find((file) => file.sha256 === sha256);
  const site = known?.source?.site;
  const permit = (): { browser: string; decision: string } => {
    const rulings = browsers.all().map((browser) => ({
      browser,
      decision: decideReading(browser.state.policy, agent, known?.source, Date.now()),
    }));
    const ruling = rulings.find(({ decision }) => decision.verdict === 'allow') ?? rulings[0];
    if (!ruling) throw browsers.absence();
    const { browser, decision } = ruling;
    locate({ browser, site });
    if (decision.verdict === 'deny') throw new PosternError(decision.code, decision.reason);
    return { browser: browser.name, decision: `${decision.verdict}: ${decision.reason}` };
  };
  permit();
  if (!known) {
    throw new PosternError('invalid_request', 'artifact: you have no file with this hash, or it has expired.', {
      next: 'Call `artifacts` to see your files, or `download` it again.',
    });
  }
  const { name } = known;
  const load = (): Uint8Array => (artifacts.load(agent, 'artifact', [{ sha256 }], offered)[0] as LoadedFile).bytes;
  const request = { name, charset: artifacts.charsetOf(agent, sha256) };
  const { text = '', image, ...about } = await fileParser.parse(sha256, request, load, signal);
  if (offset > text.length) throw new PosternError('invalid_request', 'cursor: it is past the end of the file.');
  // The owner may have changed their mind while it was parsed.
  core.record({ agent, site, action: 'read_file', ...permit(), outcome: 'ok' });
  if (image) return { head: { name, ...about }, image };
  const page = pageAt(text, offset);
  const end = offset + page.length;
  return {
    head: { name, ...about, chars: text.length, ...(end < text.length && { cursor: fileCursor(sha256, end) }) },
    page,
  };
}
