// A request as named values, whatever its encoding. "Guard" compares these, and a card shows them.
import { parsedJson } from '../actions/json.ts';

/** A request on its way out. */
export interface Write {
  method: string;
  url: string;
  /** Chrome's resource type, or for what is stopped in the page, `Page`. */
  type: string;
  headers?: Record<string, string>;
  /** Its text, without the content of files. `bytes` tells apart bodies that are no text. */
  body: { text: string; isWhole: boolean; bytes?: string };
}

export interface RequestField {
  name: string;
  value: string;
  /** `value` is then its name. */
  isFile?: true;
}

/** These choose what a server does, though the method and the address stay the same. */
const ROUTING_HEADER = /^(x-(http-)?method(-override)?|x-amz-target|soapaction|next-action)$/i;
const FORM_ENCODED = /^[^\s=&]+=[^\s]*$/;
const PART = /^\r\nContent-Disposition: form-data; name="([^"]*)"(?:; filename="([^"]*)")?.*?\r\n\r\n(.*)\r\n$/is;
const DEEPEST = 32;

/** A form's value may itself be JSON. */
function flattened(name: string, given: unknown, depth = 0): RequestField[] {
  const value = (typeof given === 'string' && parsedJson(given)) || given;
  const entries = typeof value === 'object' && value !== null && depth < DEEPEST ? Object.entries(value) : [];
  if (entries.length === 0) return [{ name, value: typeof given === 'string' ? given : JSON.stringify(value) }];
  return entries.flatMap(([key, inner]) => flattened(name ? `${name}[${key}]` : key, inner, depth + 1));
}

function fromPairs(pairs: Iterable<[string, string]>): RequestField[] {
  return [...pairs].flatMap(([name, value]) => flattened(name, value));
}

function fromParts(text: string, boundary: string): RequestField[] {
  const parts = text.split(boundary).filter((part) => part !== '' && part.trimEnd() !== '--');
  return parts.flatMap((part): RequestField[] => {
    const [, name = '', file, value = part] = PART.exec(part) ?? [];
    return file ? [{ name, value: file, isFile: true }] : flattened(name, value);
  });
}

function fromBody(text: string): RequestField[] {
  const boundary = /^--\S+(?=\r\n)/.exec(text)?.[0];
  if (boundary) return fromParts(text, boundary);
  if (!parsedJson(text) && FORM_ENCODED.test(text)) return fromPairs(new URLSearchParams(text));
  return text ? flattened('', text) : [];
}

/** Those of the address come first. A body that has no fields is one with no name. */
export function fieldsOfRequest({ url, headers = {}, body }: Write): RequestField[] {
  const routing = Object.entries(headers).filter(([name]) => ROUTING_HEADER.test(name));
  return [...fromPairs(new URL(url).searchParams), ...fromPairs(routing), ...fromBody(body.text)];
}
