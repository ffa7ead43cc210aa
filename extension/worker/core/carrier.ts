// Tells the request that carries a send from the others that a page makes at the same time.
import { endpointOf } from '../../../actions/digest.ts';
import type { Payload } from '../../../actions/payload.ts';
import { lettersAndDigits } from '../../shared/confirmation-text.ts';
import type { NetworkRequest } from '../platform/network.ts';

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS'];
/** A beacon's answer never reaches its page, so no site commits by one. */
const ANSWERED_TYPES = ['Document', 'XHR', 'Fetch'];
const STATE_WORDS = /^((not |partly )?checked|filled|empty|nothing chosen)$/;
const [SHORTEST_MARK, LONGEST_MARK] = [4, 24];

export function isWrite({ method, type }: NetworkRequest): boolean {
  return !SAFE_METHODS.includes(method) && ANSWERED_TYPES.includes(type);
}

/** The server said no, and did nothing. After a time-out it may have done anything. */
export function isRefusal(status: number | undefined): boolean {
  return status !== undefined && status >= 400 && status < 499 && status !== 408;
}

/** Undoes the escapes of forms and of JSON, in a body that may mix them or be neither. */
function unescaped(body: string): string {
  const unquoted = body.replace(/(%[\da-f]{2})+/gi, (run) => new URLSearchParams(`a=${run}`).get('a') ?? '');
  return unquoted.replace(/\\u([\da-f]{4})|\\[nrt]/gi, (_, code) =>
    code ? String.fromCharCode(Number(`0x${code}`)) : '',
  );
}

function siteOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname.split('.').slice(-2).join('.') : '';
}

export class Carriers {
  /** The start of each sealed text. */
  readonly #marks: string[];
  #toTarget: string | undefined;

  constructor(private readonly payload: Payload) {
    const texts =
      payload.type === 'SubmitForm' ? payload.fields.map(({ value }) => value) : [payload.subject ?? '', payload.body];
    this.#marks = texts
      .filter((text) => !STATE_WORDS.test(text))
      .map((text) => lettersAndDigits(text.trim().split('\n', 1)[0] ?? '').slice(0, LONGEST_MARK))
      .filter((mark) => mark.length >= SHORTEST_MARK);
  }

  /** Whether a carrier could be told from other requests at all. */
  get isRecognisable(): boolean {
    return this.#marks.length > 0;
  }

  /** It is the first request to the form's own target, or a write with sealed words in it. */
  carries(request: NetworkRequest): boolean {
    const { payload } = this;
    const isToTarget =
      payload.type === 'SubmitForm' &&
      payload.method === request.method &&
      endpointOf(payload.target) === endpointOf(request.url) &&
      (request.type === 'Document' || isWrite(request));
    if (isToTarget) this.#toTarget ??= request.id;
    if (this.#toTarget === request.id) return true;
    const text = isWrite(request) ? lettersAndDigits(unescaped(request.url + request.body().text)) : '';
    return this.#marks.some((mark) => text.includes(mark));
  }

  isOwnSite({ url }: NetworkRequest): boolean {
    return siteOf(url) === siteOf(this.payload.site);
  }
}
