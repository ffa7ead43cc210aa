// One request for one approval: stops a script's repeat of a commit, and keeps Chrome from repeating one by itself.
import { endpointOf } from '../../../actions/digest.ts';
import type { Follower, PausedRequest } from '../platform/network.ts';
import { type Carriers, isRefusal, isWrite } from './carrier.ts';

interface Passed {
  endpoint: string;
  carries: boolean;
  /** Its address and body. Undefined where two different requests could look the same. */
  likeness?: string;
  isFirst: boolean;
  isOwnSite: boolean;
  at: number;
  end?: 'accepted' | 'refused' | 'in doubt';
}

/** Requests that start this close together are parts of one send. */
const TOGETHER_MS = 250;

/** Each multipart body has a random boundary of its own. */
function withoutBoundary(body: string): string {
  const boundary = /^--\S+(?=\r\n)/.exec(body)?.[0];
  return boundary ? body.replaceAll(boundary, '') : body;
}

function isRepeat(request: Passed, earlier: Passed): boolean {
  if (earlier.end === 'refused') return false;
  const isSameEndpoint = earlier.endpoint === request.endpoint;
  const isAlike = isSameEndpoint && request.likeness !== undefined && request.likeness === earlier.likeness;
  // No second step follows a failure, so then a fresh token in the body, or another address, makes no new request.
  if (earlier.end === 'in doubt')
    return isAlike || (earlier.carries && request.carries && (isSameEndpoint || earlier.isOwnSite));
  // A script that has given up waiting drops its request, and no answer is ever seen.
  if (!earlier.end && isSameEndpoint && earlier.carries && request.carries && request.at - earlier.at > TOGETHER_MS)
    return true;
  // A page that asks the same thing again and again, such as how a job is doing, repeats no commit.
  return isAlike && (earlier.carries || earlier.isFirst);
}

export class RepeatGuard {
  readonly #passed = new Map<string, Passed>();

  /** Only requests to `continueAt`, an origin, get `Expect: 100-continue`. */
  constructor(
    private readonly carriers: Carriers,
    private readonly continueAt: string | undefined,
  ) {}

  allows(request: PausedRequest): boolean {
    if (!isWrite(request) || request.isRedirect) return true;
    const { text, isWhole } = request.body();
    const carries = this.carriers.carries(request);
    const likeness = isWhole || carries ? `${request.url} ${withoutBoundary(text)}` : undefined;
    const passed = {
      endpoint: `${request.method} ${endpointOf(request.url)}`,
      carries,
      likeness,
      isFirst: this.#passed.size === 0,
      isOwnSite: this.carriers.isOwnSite(request),
      at: performance.now(),
    };
    if ([...this.#passed.values()].some((earlier) => isRepeat(passed, earlier))) return false;
    // What came before the carrier, such as fetching a token, was no commit.
    if (carries) for (const earlier of this.#passed.values()) earlier.isFirst = false;
    this.#passed.set(request.id, passed);
    return true;
  }

  follow(request: PausedRequest): Follower | undefined {
    const passed = this.#passed.get(request.id);
    if (!passed || !isWrite(request)) return undefined;
    return {
      expectsContinue: !request.isRedirect && new URL(request.url).origin === this.continueAt,
      onAnswer(status) {
        passed.end = isRefusal(status) ? 'refused' : status !== undefined && status < 400 ? 'accepted' : 'in doubt';
      },
    };
  }
}
