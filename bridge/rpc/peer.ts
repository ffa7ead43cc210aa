import { describeIssues } from '../../actions/catalog.ts';
import { type Failure, failureOf, PosternError } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import { envelopeSchema, type MessagePipe, type Sent } from '../../actions/wire/envelope.ts';
import type { Exchange, Handlers, Method, Methods, Remote } from '../../actions/wire/method.ts';
import { Calling, type CallingOptions, post } from './calling.ts';

export interface PeerOptions<Ours extends Methods, Theirs extends Methods> extends CallingOptions<Theirs> {
  ours: Ours;
  /** Called with the first request, so that handlers can hold the `Remote`. */
  handlers(): Partial<Handlers<Ours>>;
  /** Sees each parsed request first, and how long it was on its way. Returns the handler's `params`, or throws. */
  admit?(method: string, params: unknown, delayMs: number): unknown;
  /** What to tell the caller of whatever a handler threw. */
  explain?(thrown: unknown): Failure;
}

type AnyHandler = (params: unknown, exchange: Exchange) => unknown;

/** Typed requests in both directions over one channel. A malformed envelope closes it. */
export function createPeer<Ours extends Methods, Theirs extends Methods>(
  pipe: MessagePipe,
  options: PeerOptions<Ours, Theirs>,
): Remote<Theirs> {
  const { ours, admit, explain = (thrown) => failureOf(thrown, 'outcome_unknown') } = options;
  const calling = new Calling(pipe, options);
  const serving = new Map<number, AbortController>();
  let handlers: Partial<Record<string, AnyHandler>> | undefined;

  function invoke({ method, params, at }: Sent<'request'>, exchange: Exchange): unknown {
    handlers ??= options.handlers() as Partial<Record<string, AnyHandler>>;
    const handler = Object.hasOwn(ours, method) ? handlers[method] : undefined;
    if (!handler) {
      throw new PosternError('invalid_request', `The request ${JSON.stringify(method.slice(0, 80))} is not known.`, {
        next: 'Update Postern and its extension to the same version.',
      });
    }
    if (serving.size > LIMITS.requestsInFlight) {
      throw new PosternError('too_large', `More than ${LIMITS.requestsInFlight} requests are in flight.`);
    }
    const parsed = (ours[method] as Method).params.safeParse(params);
    if (!parsed.success) throw new PosternError('invalid_request', describeIssues(parsed.error));
    const delayMs = calling.clockOffset === undefined ? 0 : Math.max(0, Date.now() + calling.clockOffset - at);
    return handler(admit ? admit(method, parsed.data, delayMs) : parsed.data, exchange);
  }

  async function serve(request: Sent<'request'>, id: number): Promise<void> {
    const cancellation = new AbortController();
    serving.set(id, cancellation);
    const progress: Exchange['progress'] = (update) => {
      if (serving.has(id)) pipe.send({ kind: 'progress', id, update });
    };
    try {
      const result = await invoke(request, { signal: cancellation.signal, progress });
      post(pipe, { kind: 'result', id, at: Date.now(), result });
    } catch (thrown) {
      post(pipe, { kind: 'failure', id, failure: explain(thrown) });
    } finally {
      serving.delete(id);
    }
  }

  async function notice(request: Sent<'request'>): Promise<void> {
    try {
      await invoke(request, { signal: pipe.closed, progress() {} });
    } catch (thrown) {
      console.error(`Could not handle ${request.method.slice(0, 80)}: ${explain(thrown).message}`);
    }
  }

  pipe.onMessage = (raw) => {
    const message = envelopeSchema.parse(raw);
    if (message.kind === 'cancel')
      serving.get(message.id)?.abort(new PosternError('timeout', 'The call was cancelled.'));
    else if (message.kind !== 'request') calling.receive(message);
    else if (message.id === undefined) void notice(message);
    else if (serving.has(message.id)) throw new Error('A request ID is in use.');
    else serve(message, message.id).catch(() => pipe.close());
  };
  pipe.closed.addEventListener('abort', () => {
    const reason = new PosternError('timeout', `The connection to the ${options.other} closed.`);
    for (const cancellation of serving.values()) cancellation.abort(reason);
  });
  return calling.remote;
}
