// What became of the requests that an activation caused. The commit is the one that carries the send.
import type { CommitFacts } from '../../../actions/reasons.ts';
import { isTelemetry } from '../../../authz/guard.ts';
import type { RequestEvent } from '../platform/network.ts';
import { type Carriers, isRefusal, isWrite } from './carrier.ts';

/** After an acknowledgement, how long a commit has to start, and how long other requests have to end. */
const LATE_START_MS = 1000;
const OTHERS_MS = 3000;
/** Where the page has sent nothing at all, it may be waiting for typing to stop. */
const DEBOUNCE_MS = 3000;
/** These repeat the request elsewhere, and answer nothing. */
const FORWARDING = [307, 308];

interface Write {
  method: string;
  url: string;
  carries: boolean;
  isOwnSite: boolean;
  isDocument: boolean;
  /** It began after a carrier had been answered, so it may be the send's second step. */
  follows: boolean;
  end?: 'answered' | 'failed' | 'cancelled';
  status?: number;
  /** Of the page that a redirect led to. */
  landing?: number;
}

function rankOf({ carries, isOwnSite }: Write): number {
  return 2 * Number(carries) + Number(isOwnSite);
}

function hasFailed({ end, status = 0, landing = 0 }: Write): boolean {
  return end === 'failed' || status >= 400 || landing >= 400;
}

export class Commit {
  /** When a request that matters last began or ended. */
  changedAt = 0;
  readonly #writes = new Map<string, Write>();
  readonly #stopped = new Set<string>();
  #hasUsedSocket = false;

  constructor(private readonly carriers: Carriers) {}

  note(event: RequestEvent): void {
    this.#hasUsedSocket ||= event.phase === 'frame';
    const write = this.#writes.get(event.id);
    const before = JSON.stringify(this.#decisive);
    if (event.phase === 'sent' && !write) this.#begin(event);
    else if (!write) return;
    else if (event.phase === 'sent' && !FORWARDING.includes(event.redirectedBy ?? 0))
      this.#answer(write, event.redirectedBy);
    else if (event.phase === 'answered') this.#answer(write, event.status);
    else if (event.phase === 'failed') write.end ??= event.isCancelled ? 'cancelled' : 'failed';
    if (JSON.stringify(this.#decisive) !== before) this.changedAt = performance.now();
  }

  /** Postern stopped this one, so it never left. */
  discount(id: string): void {
    this.#stopped.add(id);
    this.#writes.delete(id);
  }

  /** Nothing more will be heard of the open requests: their page, or the debugger, has gone. */
  loseSight({ ofDocuments }: { ofDocuments: boolean }): void {
    for (const write of this.#writes.values()) if (ofDocuments || !write.isDocument) write.end ??= 'cancelled';
  }

  get isOpen(): boolean {
    return this.#decisive.some(({ end }) => !end);
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  /** A page often makes such a request again, once it has a new token or has waited. */
  get wasRefused(): boolean {
    const failure = this.#failure;
    return failure !== undefined && !failure.isDocument && isRefusal(failure.status);
  }

  get wasAnswered(): boolean {
    return this.#decisive.length > 0 && !this.isOpen && !this.hasFailed;
  }

  get isNavigation(): boolean {
    return this.#decisive.some(({ isDocument }) => isDocument);
  }

  get wasRedirected(): boolean {
    return this.#decisive.some(({ status = 0 }) => status >= 300 && status < 400);
  }

  /** Whether an acknowledgement of this age can stand. A page may show one before it sends anything. */
  confirms(ageMs: number): boolean {
    if (this.isOpen || this.hasFailed) return false;
    const [first] = this.#decisive;
    if (!first && !this.#hasUsedSocket) return ageMs >= DEBOUNCE_MS;
    const mayYetStart = !first || (!first.carries && this.carriers.isRecognisable);
    return ageMs >= (this.#others.some(({ end }) => !end) ? OTHERS_MS : mayYetStart ? LATE_START_MS : 0);
  }

  facts(): CommitFacts | undefined {
    const write = this.#failure ?? this.#decisive.find(({ end }) => !end) ?? this.#decisive[0];
    return write && { method: write.method, path: new URL(write.url).pathname, status: write.status };
  }

  #begin(request: Extract<RequestEvent, { phase: 'sent' }>): void {
    const { id, method, url, type } = request;
    if (this.#stopped.has(id) || request.redirectedBy) return;
    const all = [...this.#writes.values()];
    const isRetry = all.some(
      (write) => write.carries && isRefusal(write.status) && write.method === method && write.url === url,
    );
    const carries = this.carriers.carries(request) || isRetry;
    if (!carries && (!isWrite(request) || isTelemetry(url))) return;
    const follows = all.some((write) => write.carries && write.end === 'answered' && !hasFailed(write));
    this.#writes.set(id, {
      method,
      url,
      carries,
      isOwnSite: this.carriers.isOwnSite(request),
      isDocument: type === 'Document',
      follows,
    });
  }

  #answer(write: Write, status: number | undefined): void {
    if (write.status === undefined) Object.assign(write, { end: 'answered', status });
    else write.landing = status;
  }

  /** The likeliest requests, without those that failed and were tried again. */
  get #candidates(): Write[] {
    const all = [...this.#writes.values()];
    const best = Math.max(...all.map(rankOf));
    const likeliest = all.filter((write) => rankOf(write) === best);
    const isRetried = (write: Write, index: number): boolean =>
      (write.carries ? hasFailed(write) : isRefusal(write.status)) &&
      likeliest.slice(index + 1).some(({ method, url }) => method === write.method && url === write.url);
    return likeliest.filter((write, index) => !isRetried(write, index));
  }

  /** Each of these must be answered well. Where none is known to carry the send, the first is taken to. */
  get #decisive(): Write[] {
    return this.#candidates.filter(({ carries }, index) => carries || index === 0);
  }

  /** These count against a send if they fail, but are not waited for long. */
  get #others(): Write[] {
    const steps = [...this.#writes.values()].filter(
      ({ carries, follows, isOwnSite }) => !carries && follows && isOwnSite,
    );
    return [...this.#candidates.filter(({ carries }, index) => !carries && index > 0), ...steps];
  }

  get #failure(): Write | undefined {
    return (
      this.#decisive.find((write) => hasFailed(write) || write.end === 'cancelled') ?? this.#others.find(hasFailed)
    );
  }
}
