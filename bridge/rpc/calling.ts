import { describeIssues } from '../../actions/catalog.ts';
import { messageOf, PosternError } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { Envelope, MessagePipe, Sent } from '../../actions/wire/envelope.ts';
import type { Exchange, Method, Methods, Remote } from '../../actions/wire/method.ts';

/** An answer that took longer says too little about the other end's clock. */
const QUICK_ANSWER_MS = 1000;
const PROGRESS_STEP_BYTES = 1024 * 1024;

type OnSent = Parameters<MessagePipe['send']>[1];

export interface CallingOptions<Theirs extends Methods> {
  theirs: Theirs;
  /** Who is at the other end. */
  other: 'browser' | 'bridge' | 'agent';
  /** The methods that close the connection when they go unanswered for 32 seconds. */
  timed?: Methods;
}

interface Waiter {
  name: string;
  method: Method;
  sentAt: number;
  progress?: Exchange['progress'];
  resolve(result: unknown): void;
  reject(error: PosternError): void;
}

/** Sends an envelope, or throws `too_large` or `invalid_request` with nothing sent. */
export function post(pipe: MessagePipe, envelope: Envelope, onSent?: OnSent): void {
  try {
    pipe.send(envelope, onSent);
  } catch (error) {
    if (error instanceof RangeError) throw new PosternError('too_large', `The message is too large. ${error.message}`);
    throw new PosternError('invalid_request', `The message cannot be encoded. ${messageOf(error)}`);
  }
}

/** Reports each megabyte of a large request as it leaves. */
function transferProgress(other: string, progress: Exchange['progress']): OnSent {
  let reported = 0;
  return (done, total) => {
    if (total < PROGRESS_STEP_BYTES || (done < total && done - reported < PROGRESS_STEP_BYTES)) return;
    reported = done;
    progress({ message: `Uploading to the ${other}`, done, total });
  };
}

/** The half of a peer that makes requests. */
export class Calling<Theirs extends Methods> {
  /** The other end's clock less this one's, once an answer has shown it. */
  clockOffset: number | undefined;
  private readonly waiters = new Map<number, Waiter>();
  private lastId = 0;
  private readonly pipe: MessagePipe;
  private readonly options: CallingOptions<Theirs>;

  constructor(pipe: MessagePipe, options: CallingOptions<Theirs>) {
    this.pipe = pipe;
    this.options = options;
    pipe.closed.addEventListener('abort', () => {
      const lost = new PosternError(
        'outcome_unknown',
        `The connection to the ${options.other} closed before it answered.`,
      );
      for (const waiter of this.waiters.values()) waiter.reject(lost);
    });
  }

  readonly remote: Remote<Theirs> = {
    request: (name, params, options = {}) => this.request(name, params, options) as Promise<never>,
    notify: (method, params) => {
      try {
        post(this.pipe, { kind: 'request', at: Date.now(), method, params });
      } catch (error) {
        console.error(`Could not send ${method}: ${messageOf(error)}`);
      }
    },
  };

  private async request(name: string, params: unknown, { signal, progress }: Partial<Exchange>): Promise<unknown> {
    const { pipe } = this;
    const { theirs, other, timed } = this.options;
    if (pipe.closed.aborted) {
      const code = other === 'browser' ? 'browser_disconnected' : 'bridge_unavailable';
      throw new PosternError(code, `The ${other} is no longer connected.`);
    }
    if (signal?.aborted) throw new PosternError('timeout', 'The call was cancelled before it started.');

    const id = ++this.lastId;
    const sentAt = Date.now();
    post(
      pipe,
      { kind: 'request', id, at: sentAt, method: name, params },
      progress && transferProgress(other, progress),
    );
    const cancel = (): void => pipe.send({ kind: 'cancel', id });
    const expiry = timed?.[name] && setTimeout(() => pipe.close(), LIMITS.commandMs);
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.waiters.set(id, { name, method: theirs[name] as Method, sentAt, progress, resolve, reject });
      });
    } finally {
      this.waiters.delete(id);
      clearTimeout(expiry);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Throws for an answer to nothing. */
  receive(message: Sent<'result' | 'failure' | 'progress'>): void {
    const waiter = this.waiters.get(message.id);
    if (!waiter) throw new Error('Nothing waits for this answer.');
    if (message.kind === 'progress') waiter.progress?.(message.update);
    else if (message.kind === 'failure') waiter.reject(PosternError.from(message.failure));
    else this.accept(waiter, message);
  }

  private accept(waiter: Waiter, { at, result }: Sent<'result'>): void {
    const now = Date.now();
    if (this.clockOffset === undefined || now - waiter.sentAt < QUICK_ANSWER_MS) this.clockOffset = at - now;
    const parsed = waiter.method.result.safeParse(result);
    if (parsed.success) {
      waiter.resolve(parsed.data);
    } else {
      const message = `The ${this.options.other}'s answer to ${waiter.name} is malformed: ${describeIssues(parsed.error)}`;
      waiter.reject(new PosternError('outcome_unknown', message));
    }
  }
}
