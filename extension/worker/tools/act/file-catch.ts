// The network's half of `download`: an answer that is a file is read on its way, and never reaches Chrome's downloads.
import { parse as parseDisposition } from 'content-disposition';
import mime from 'mime';
import { PosternError } from '../../../../actions/errors.ts';
import type { TakenFile } from '../../../../actions/files.ts';
import { withoutInvisible } from '../../../../actions/invisible.ts';
import { LIMITS } from '../../../../actions/limits.ts';
import { originOf } from '../../../../authz/origins.ts';
import type { TabContext } from '../../core/context.ts';
import { readyDebugger } from '../../core/debugger.ts';
import type { FrameAccess } from '../../core/frame-access.ts';
import { allFrames, topFrame } from '../../core/frames.ts';
import { Emitter } from '../../lib/emitter.ts';
import type { Follower, PausedAnswer, PausedRequest } from '../../platform/network.ts';
import { DocumentGone } from '../../platform/page-port.ts';
import type { State } from '../../state/state.ts';

const UNKNOWN_TYPE = 'application/octet-stream';
const REDIRECTS = [301, 302, 303, 307, 308];

export function checkSize(size: number): void {
  if (size <= LIMITS.fileBytes) return;
  throw new PosternError('too_large', `The file is over the ${LIMITS.fileBytes} bytes that a file may have.`, {
    next: 'Ask the owner to download it.',
  });
}

/** A name is the site's to choose, so it is cut down to one plain line with no folder in it. */
export function fileOf(site: string, given: string | undefined, contentType: string, bytes: Uint8Array): TakenFile {
  const plain = withoutInvisible(given ?? '').replace(/\p{Cc}/gu, ' ');
  const base = plain.split(/[\\/]/).at(-1)?.trim().replace(/^\.+/, '') || 'download';
  const declared = /^[\w.+-]{1,60}\/[\w.+-]{1,100}/.exec(contentType.trim().toLowerCase())?.[0] ?? UNKNOWN_TYPE;
  const type = declared === UNKNOWN_TYPE ? (mime.getType(base) ?? declared) : declared;
  const extension = base.includes('.') || type === UNKNOWN_TYPE ? null : mime.getExtension(type);
  const name = (extension ? `${base}.${extension}` : base).slice(-LIMITS.nameChars).toWellFormed();
  return { site, name, type, charset: /charset="?([\w-]{1,40})/i.exec(contentType)?.[1], bytes };
}

function nameInAddress(url: string): string {
  const last = new URL(url).pathname.split('/').at(-1) ?? '';
  return new URLSearchParams(`name=${last.replace(/[+&]/g, encodeURIComponent)}`).get('name') ?? '';
}

async function bytesOf({ headers, body }: PausedAnswer): Promise<Uint8Array> {
  checkSize(Number(headers.get('content-length') ?? 0));
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const part of body()) {
    size += part.length;
    checkSize(size);
    parts.push(part as Uint8Array<ArrayBuffer>);
  }
  // Chrome ends the stream of a broken connection as it ends any other.
  if (!headers.has('content-encoding') && size < Number(headers.get('content-length') ?? 0))
    throw new PosternError('not_reachable', 'The connection broke before the whole file had come.', {
      reason: 'no_file',
      next: 'Call again.',
    });
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

/** It can outlast its call, so that a file that comes late is neither lost nor saved by Chrome. */
export class FileCatch {
  readonly changed = new Emitter();
  outcome?: { file: TakenFile } | { error: unknown };
  /** Further files of the same click, which were dropped. */
  others = 0;
  /** Why an address that Postern loaded gave no file. */
  miss?: string;
  /** While a call is using it. */
  isInUse = true;
  /** The call ended before the page had answered, so the next one waits on and does not click again. */
  isOwed = false;
  isOver = false;
  /** Addresses that Postern is about to load itself, and then their requests, each with the name that the page gave. */
  readonly #aside = new Map<string, { name?: string }>();
  readonly #underway = new Set<string>();
  readonly #stops: (() => void)[] = [];
  #isTaking = false;
  #access?: FrameAccess;

  constructor(
    private readonly state: State,
    private readonly agent: string,
    readonly ref: string | undefined,
  ) {}

  get isBusy(): boolean {
    return this.#underway.size > 0 || (this.#isTaking && !this.outcome);
  }

  async begin(context: TabContext): Promise<void> {
    await readyDebugger(context);
    const { chromeTab, tab } = context;
    const { debugger: session } = chromeTab;
    const follow = (request: PausedRequest): Follower => this.#follow(request);
    this.#access = { chromeTab, signal: AbortSignal.any([]), site: this.state.policy.siteAt };
    this.#stops.push(
      session.events.on(({ method }) => method === 'Page.javascriptDialogClosed' && !this.isInUse && this.release()),
      await session.network.intercept({ type: 'Document', bypassServiceWorker: true, allows: () => true, follow }),
      session.detached.on(() => this.end()),
      session.network.requests.on(({ phase, id }) => phase === 'failed' && this.#finish(id)),
      // "Export all rows?" is part of the click.
      this.state.inputGiven.on(({ tab: id }) => id === tab.id && !this.isInUse && !session.dialog && this.end()),
    );
  }

  /** Between calls. What the owner then does in the tab by hand is their own, so their first input ends the catch. */
  release(): void {
    const wasInUse = this.isInUse;
    this.isInUse = false;
    const end = (): unknown => this.isInUse || this.end();
    const listen = async (access: FrameAccess): Promise<void> => {
      for (const frame of await allFrames(await topFrame(access)))
        frame.call('stopCatching').then(end, (thrown) => thrown instanceof DocumentGone && !frame.parent && end());
    };
    if (this.#access) listen(this.#access).catch(end);
    if (this.outcome && wasInUse) this.end();
  }

  end(): void {
    this.isOver = true;
    for (const stop of this.#stops.splice(0)) stop();
    this.changed.emit();
  }

  /** Returns false for an address that was loaded already. */
  expect(url: string, name: string | undefined): boolean {
    const bare = url.replace(/#.*/, '');
    if (this.#aside.has(bare)) return false;
    this.#aside.set(bare, { name });
    this.#underway.add(bare);
    return true;
  }

  /** The first file of a click is the one. */
  async take(read: () => Promise<TakenFile>): Promise<void> {
    if (this.#isTaking) return void this.others++;
    this.#isTaking = true;
    this.outcome = await read().then(
      (file) => ({ file }),
      (error: unknown) => ({ error }),
    );
    this.changed.emit();
  }

  #finish(id: string): void {
    this.#underway.delete(id);
    this.changed.emit();
  }

  #follow({ id, url }: PausedRequest): Follower {
    const aside = this.#aside.get(id) ?? (this.#underway.delete(url) ? this.#aside.get(url) : undefined);
    if (aside) this.#aside.set(id, aside);
    this.#underway.add(id);
    const onAnswer = (status?: number): void => {
      if (aside && status === undefined) this.miss = 'The site did not answer.';
      if (status === undefined) this.#finish(id);
    };
    const takes = (answer: PausedAnswer): Promise<void> | undefined => {
      if (REDIRECTS.includes(answer.status) && answer.headers.has('location')) return undefined;
      const taking = this.#consider(url, answer, aside) ?? (aside && Promise.resolve());
      this.#finish(id);
      return taking;
    };
    return { expectsContinue: false, onAnswer, takes };
  }

  #consider(url: string, answer: PausedAnswer, aside?: { name?: string }): Promise<void> | undefined {
    const { status, headers } = answer;
    const type = headers.get('content-type') ?? '';
    const { type: disposition, parameters } = parseDisposition(headers.get('content-disposition') ?? 'inline');
    const isPage =
      /^\s*(text\/html|application\/xhtml|$)/i.test(type) && disposition !== 'attachment' && aside?.name === undefined;
    if (status >= 300 || status === 204 || isPage) {
      if (aside) this.miss = status === 200 ? 'It leads to a web page.' : `The site answered with status ${status}.`;
      return undefined;
    }
    return this.take(async () => {
      const origin = originOf(url);
      if (this.state.policy.siteAt(origin))
        return fileOf(origin, parameters.filename || aside?.name || nameInAddress(url), type, await bytesOf(answer));
      this.state.siteRequests.add(this.agent, origin);
      throw new PosternError('site_not_allowed', `The file is on ${origin}, which the owner has not allowed.`, {
        next: 'A request to allow it is waiting in Postern. Tell the owner, then call again.',
        details: { origin },
      });
    });
  }
}
