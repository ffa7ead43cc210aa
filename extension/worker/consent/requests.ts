import { PosternError } from '../../../actions/errors.ts';
import type { FileFacts } from '../../../actions/files.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { viewChanged } from '../owner/changed.ts';
import { record } from '../owner/record.ts';
import type { ActionCard, FileCard, HandoffCard } from '../owner/view.ts';
import { Signal } from '../signal.ts';
import { tabReleased } from '../tabs/held.ts';
import { currentPolicy, policyChanged, updatePolicy } from './policy.ts';

type RequestCard = ActionCard | FileCard | HandoffCard;
type Unnumbered<Card> = Card extends unknown ? Omit<Card, 'id' | 'at'> : never;

export type Answer = 'once' | 'hour' | 'deny';

export interface Request {
  readonly card: RequestCard;
  /** Which call it belongs to. */
  readonly key: string;
  /** What the page held when the owner was asked. */
  readonly binding: string;
  answer?: Answer;
  picked?: FileFacts[];
  lapse?: ReturnType<typeof setTimeout>;
}

/** What an approved action is left of its call, to do its work in. */
const TIME_TO_ACT_MS = 3000;

const requests = new Map<string, Request>();
const requestsChanged = new Signal();

requestsChanged.on(() => viewChanged.emit());
tabReleased.on(({ id }) => dropRequests((card) => 'tab' in card && card.tab === id));

export function requestCards(): RequestCard[] {
  return [...requests.values()].filter(({ answer }) => !answer).map(({ card }) => card);
}

export function dropRequest(request: Request): void {
  clearTimeout(request.lapse);
  if (requests.get(request.key) === request) requests.delete(request.key);
  requestsChanged.emit();
}

export function dropRequests(which: (card: RequestCard) => boolean): void {
  for (const request of [...requests.values()]) if (which(request.card)) dropRequest(request);
}

function keepAlive(request: Request): void {
  clearTimeout(request.lapse);
  request.lapse = setTimeout(dropRequest, LIMITS.answerMs, request);
}

function refuseFlood(agent: string): void {
  const waiting = requestCards();
  if (
    waiting.length < LIMITS.requests &&
    waiting.filter((card) => card.agent === agent).length < LIMITS.requestsPerAgent
  )
    return;
  throw new PosternError('approval_pending', 'Too many requests are waiting, so the owner was not shown this one.', {
    next: 'Tell the owner that requests are waiting in Postern, and call again once they are answered.',
  });
}

/** The same call finds its earlier request, answered or not. One made of a page that has changed since is void. */
export function raise(key: string, card: Unnumbered<RequestCard>, binding = ''): Request {
  const earlier = requests.get(key);
  if (earlier?.binding === binding) {
    if (!earlier.answer) keepAlive(earlier);
    return earlier;
  }
  if (earlier) dropRequest(earlier);
  refuseFlood(card.agent);
  const request: Request = { key, binding, card: { ...card, id: crypto.randomUUID(), at: Date.now() } };
  requests.set(key, request);
  keepAlive(request);
  requestsChanged.emit();
  return request;
}

/**
 * Waits until the request is answered or dropped, or `isMoot` holds after a change of policy. Throws `denied`, which
 * uses the answer up, or `approval_pending` when the call runs out of time.
 */
export async function waitForOwner(
  request: Request,
  { deadline, signal }: { deadline: number; signal: AbortSignal },
  isMoot: () => boolean = () => false,
): Promise<void> {
  const over = (): boolean => request.answer !== undefined || requests.get(request.key) !== request || isMoot();
  if (!over() && !signal.aborted) {
    const { promise, resolve } = Promise.withResolvers<unknown>();
    const timer = setTimeout(resolve, deadline - TIME_TO_ACT_MS - Date.now());
    const stops = [requestsChanged, policyChanged].map((changed) => changed.on(() => over() && resolve(undefined)));
    signal.addEventListener('abort', resolve);
    await promise;
    clearTimeout(timer);
    signal.removeEventListener('abort', resolve);
    for (const stop of stops) stop();
  }
  signal.throwIfAborted();
  if (!over()) throw new PosternError('approval_pending', 'The owner has not answered yet. Nothing was done.');
  if (request.answer !== 'deny') return;
  dropRequest(request);
  throw new PosternError('denied', 'The owner said no.');
}

export function unansweredRequest(id: string): Request {
  const request = [...requests.values()].find(({ card, answer }) => card.id === id && !answer);
  if (!request) throw new PosternError('invalid_request', 'That request is no longer waiting.');
  return request;
}

function grantHour({ agent, origin }: ActionCard): Promise<void> {
  const others = currentPolicy().grants.filter((grant) => grant.agent !== agent || grant.origin !== origin);
  return updatePolicy({
    grants: [...others, { id: crypto.randomUUID(), agent, origin, until: Date.now() + LIMITS.grantMs }],
  });
}

export async function answerRequest(id: string, answer: Answer, picked?: FileFacts[]): Promise<void> {
  const request = unansweredRequest(id);
  const { card } = request;
  const site = 'origin' in card ? card.origin : undefined;
  record({
    agent: card.agent,
    site,
    action: `${card.kind}_request`,
    decision: answer === 'deny' ? 'deny: owner' : `allow: ${answer}`,
  });
  if (answer === 'hour' && card.kind === 'action' && card.hour) {
    // The grant alone carries this answer, so that removing the grant takes all of it back.
    const granted = grantHour(card);
    dropRequest(request);
    return granted;
  }
  Object.assign(request, { answer, picked });
  keepAlive(request);
  requestsChanged.emit();
}
