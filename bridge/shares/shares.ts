import { EventEmitter, once } from 'node:events';
import type { Args } from '../../actions/catalog.ts';
import { PosternError } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { ReplyTo } from '../../actions/reply.ts';
import type { ShareListing } from '../../actions/tools/shares.ts';
import type { SharedPage } from '../../actions/wire/sharing.ts';
import type { ShareRow, ShareStore } from '../../receipts/sharing-shares.ts';
import type { ToolContext } from '../plugin.ts';

const CURSOR = /^(s\d+)\.(\d{1,9})$/;

function listingOf({ id, kind, url, note, at, chars, unread }: ShareRow): ShareListing {
  return {
    id: `s${id}`,
    kind,
    origin: new URL(url).origin,
    ...(note ? { note } : {}),
    at: new Date(at).toISOString(),
    chars,
    ...(unread ? { unread: true } : {}),
  };
}

function named(rows: ShareRow[], id: string): ShareRow {
  const row = rows.find((candidate) => `s${candidate.id}` === id);
  if (row) return row;
  throw new PosternError('invalid_request', `id: there is no share ${JSON.stringify(id)}. Shares lapse after a day.`, {
    next: 'Call `shares` with no arguments to list them.',
  });
}

/** Where the part that begins at `start` ends: at a line's end where one is near, and never inside a character. */
function endOfPart(text: string, start: number): number {
  const most = text.slice(start, start + LIMITS.sharePageBytes + 1);
  const { read } = new TextEncoder().encodeInto(most, new Uint8Array(LIMITS.sharePageBytes));
  const limit = start + read;
  if (limit >= text.length) return text.length;
  const afterLine = text.lastIndexOf('\n', limit - 1) + 1;
  return afterLine > limit - read / 10 ? afterLine : limit;
}

/** The pages that the owner sent, as agents get them. */
export class Shares {
  readonly #arrivals = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly store: ShareStore,
    private readonly onChange: () => void,
  ) {}

  add(page: SharedPage): void {
    this.store.add(page, Date.now());
    this.#arrivals.emit('share');
    this.onChange();
  }

  prune(): void {
    if (this.store.prune(Date.now())) this.onChange();
  }

  list(agent: string | undefined): ShareListing[] {
    return this.store.list(agent, Date.now()).map(listingOf);
  }

  /** One share, whole, as an MCP resource has it. */
  read(id: string | undefined): ReplyTo<'shares'> {
    const rows = this.store.list(undefined, Date.now());
    const row = id === undefined ? rows[0] : named(rows, id);
    if (!row) return { head: { shares: [] } };
    return { head: { shares: [listingOf({ ...row, unread: 0 })], id: `s${row.id}` }, page: this.#content(row) };
  }

  async answer(context: ToolContext, { id, cursor, wait_ms }: Args<'shares'>): Promise<ReplyTo<'shares'>> {
    if (cursor !== undefined) return this.#continue(context.agent, cursor);
    const live = (): ShareRow[] => this.store.list(context.agent, Date.now());
    if (wait_ms && id === undefined && !live().some(({ unread }) => unread)) await this.#arrival(context, wait_ms);
    context.signal.throwIfAborted();

    const rows = live();
    const next = rows.findLast(({ unread }) => unread) ?? (wait_ms ? undefined : rows[0]);
    const row = id === undefined ? next : named(rows, id);
    if (!row) return { head: { shares: rows.map(listingOf) } };
    this.store.markRead(row.id, context.agent);
    return this.#part(row, 0, this.list(context.agent));
  }

  #continue(agent: string, cursor: string): ReplyTo<'shares'> {
    const [, id, start] = CURSOR.exec(cursor) ?? [];
    if (!id) throw new PosternError('invalid_request', 'cursor: expected the `cursor` of an earlier `shares` result.');
    const row = named(this.store.list(agent, Date.now()), id);
    return this.#part(row, Number(start), [listingOf(row)]);
  }

  #part(row: ShareRow, start: number, shares: ShareListing[]): ReplyTo<'shares'> {
    const content = this.#content(row);
    if (start >= content.length) throw new PosternError('invalid_request', 'cursor: it is past the end of the share.');
    const end = endOfPart(content, start);
    const more = end < content.length ? { cursor: `s${row.id}.${end}` } : {};
    return { head: { shares, id: `s${row.id}`, ...more }, page: content.slice(start, end) };
  }

  #content({ id, title, url }: ShareRow): string {
    return `Title: ${title}\nURL: ${url}\n\n${this.store.text(id)}`;
  }

  async #arrival({ signal, deadline }: ToolContext, waitMs: number): Promise<void> {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), Math.min(waitMs, deadline - performance.now()));
    await once(this.#arrivals, 'share', { signal: AbortSignal.any([signal, patience.signal]) }).catch(() => {});
    clearTimeout(timer);
  }
}
