// Tells requests apart for "Guard": a GraphQL query from a write, one kind from another, and a repeat from a new one.
import { Kind, OperationTypeNode, parse } from 'graphql/language/index.js';
import { endpointOf } from '../actions/digest.ts';
import { parsedJson } from '../actions/json.ts';
import { fieldsOfRequest, type RequestField, type Write } from './request-fields.ts';

const GRAPHQL_KEYS = ['query', 'variables', 'operationName', 'extensions'];
const MOST_GRAPHQL_TOKENS = 20_000;

/** By the last word of a field's name. These say what to do, so their values count even when they are numbers. */
const VERB_NAME =
  /^(action|act|op|opcode|operation|cmd|command|method|route|do|mode|type|fn|func|function|task|verb|event|hash|rpcids|override|target|soapaction)$/;
/** These say what to look at. */
const SUBJECT_NAME =
  /^(q|s|query|search|term|terms|text|keywords?|filter|prefix|page|cursor|after|before|sort|order|id|ids|slug|title|db|table)$/;
/** These are new in each request, and change nothing of what it does. */
const VOLATILE_NAME =
  /^_$|nonce|csrf|xsrf|nocache|idempoten|^_?(token|authenticity_token|ts|timestamp)$|(request|mutation|trace|correlation)[_-]?id\]?$/i;
/** These say which page it came from, or goes back to. */
const PLACE_NAME = /referr?er|redirect|return_?(to|url)/i;
/** A look-up and a deletion can be one request with different text. */
const CHANGING_WORD =
  /\b(insert|update|delete|drop|alter|create|truncate|replace|rename|grant|revoke|merge|call|set)\b/gi;
const NUMBER = /^[\d\s.,:+TZ-]*$/;
const RANDOM = /^(?=.*\d)(?=.*[a-z])[\w.~+/=:-]{16,}$/i;
const MOMENT_MS = 15 * 60_000;

function isQuery(source: unknown): boolean {
  try {
    const { definitions } = parse(String(source), { noLocation: true, maxTokens: MOST_GRAPHQL_TOKENS });
    return definitions.every(
      (each) =>
        each.kind === Kind.FRAGMENT_DEFINITION ||
        (each.kind === Kind.OPERATION_DEFINITION && each.operation === OperationTypeNode.QUERY),
    );
  } catch {
    return false;
  }
}

/** Whether all that it holds is GraphQL queries, in full. One that is named by its hash could be anything. */
export function isGraphqlQuery({ method, url, body }: Write): boolean {
  if (method !== 'POST' || !body.isWhole || new URL(url).searchParams.has('query')) return false;
  const { text } = body;
  const given =
    parsedJson(text) ?? (/^\w+=/.test(text) ? Object.fromEntries(new URLSearchParams(text)) : { query: text });
  const operations = [given].flat() as Record<string, unknown>[];
  return (
    operations.length > 0 &&
    operations.every((each) => isQuery(each?.query) && Object.keys(each).every((key) => GRAPHQL_KEYS.includes(key)))
  );
}

function lastWordOf(name: string): string {
  const words = name.replace(/([a-z])([A-Z])/g, '$1 $2').match(/[a-z]+/gi);
  return words?.at(-1)?.toLowerCase() ?? '';
}

export function withoutIds(text: string): string {
  return text.replace(/[^/[\]]+/g, (part) => (/^\d+$/.test(part) || RANDOM.test(part) ? '*' : part));
}

/** What of a value belongs to its request's kind. A value that could say what to do is kept whole. */
function tellingPartOf({ name, value, isFile }: RequestField, typed: readonly string[]): string {
  const word = lastWordOf(name);
  const isOperation = VERB_NAME.test(word) || /^(doc|document|query|operation)_?(id|name)$/i.test(name);
  if (isOperation || /\bmutation\b/.test(value)) return value;
  if (isFile || VOLATILE_NAME.test(name) || PLACE_NAME.test(name) || NUMBER.test(value) || RANDOM.test(value))
    return '';
  const isSubject = SUBJECT_NAME.test(word) || typed.some((text) => text.startsWith(value));
  return isSubject ? [...new Set(value.toLowerCase().match(CHANGING_WORD))].sort().join() : value;
}

/** The method and the address, without its query and its IDs. */
export function endpointKind({ method, url }: Pick<Write, 'method' | 'url'>): string {
  const { protocol, host, origin, pathname } = new URL(url);
  return `${method} ${host ? `${protocol}//${host}${withoutIds(pathname)}` : `${protocol}${origin}`}`;
}

/** Names a write that the page itself holds back, alike in the page and in the worker. */
export function keyOfHeld(write: Write): string {
  return `${endpointKind(write)}\n${write.body.text}`;
}

/** The same for requests that differ only in numbers, IDs, tokens, what they look for, and what agents `typed`. */
export function kindOfWrite(write: Write, typed: readonly string[] = []): string {
  if (write.type === 'Page') return endpointKind(write);
  const fields = fieldsOfRequest(write).map((field) =>
    JSON.stringify([withoutIds(field.name), tellingPartOf(field, typed)]),
  );
  return [endpointKind(write), write.body.isWhole, ...[...new Set(fields)].sort()].join('\n');
}

/** The fields that say what it does, such as `action=heartbeat`. */
export function verbsOf(write: Write): RequestField[] {
  return fieldsOfRequest(write).filter(({ name, value }) => value !== '' && VERB_NAME.test(lastWordOf(name)));
}

/** By its own account. The owner is not offered to take it for a look-up. */
export function isDeletion(write: Write): boolean {
  return write.method === 'DELETE' || verbsOf(write).some(({ value }) => /^(delete|trash|destroy)$/i.test(value));
}

function isRecent(value: string, now: number): boolean {
  const moments = /^\d{4}-\d\d-\d\dT/.test(value) ? [Date.parse(value)] : [Number(value), Number(value) * 1000];
  return moments.some((moment) => Math.abs(now - moment) < MOMENT_MS);
}

/** The fields whose values differ, tokens and the time of day apart. Returns undefined if more than values differ. */
function differences(one: Write, other: Write, now: number): [RequestField, RequestField][] | undefined {
  const [fields, others] = [fieldsOfRequest(one), fieldsOfRequest(other)];
  const shapeOf = ({ method, url, body }: Write, all: RequestField[]): string =>
    JSON.stringify([method, endpointOf(url), body.bytes, all.map(({ name }) => name)]);
  if (shapeOf(one, fields) !== shapeOf(other, others)) return undefined;
  return fields
    .map((field, index): [RequestField, RequestField] => [field, others[index] as RequestField])
    .filter(([{ name, value }, { value: later }]) => {
      return value !== later && !VOLATILE_NAME.test(name) && !(isRecent(value, now) && isRecent(later, now));
    });
}

/** Whether `write` is the one that a card showed. That said of the `fresh` fields that they are new each time. */
export function isSameWrite(shown: Write, write: Write, now: number, fresh: readonly string[] = []): boolean {
  const differing = differences(shown, write, now);
  return differing?.every(([{ name }, { value }]) => fresh.includes(name) && RANDOM.test(value)) ?? false;
}

/** The fields in which one control has sent a new random ID each time, if nothing else differs. */
export function freshFields(first: Write, second: Write, now: number): string[] {
  const differing = differences(first, second, now) ?? [];
  return differing.flat().every(({ value }) => RANDOM.test(value)) ? differing.map(([{ name }]) => name) : [];
}
