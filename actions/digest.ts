import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { canonicalJson, type JsonValue } from './canonical-json.ts';
import type { Payload, SendExternal } from './payload.ts';

type Domain = 'seal' | 'intent' | 'audience' | 'concealed';

/** The bytes that a digest covers. No value in one domain encodes like a value in another. */
export function encodeForDigest(domain: Domain, value: JsonValue): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(`postern/${domain}/1\n${canonicalJson(value)}`) as Uint8Array<ArrayBuffer>;
}

function digestOf(domain: Domain, value: JsonValue): string {
  return bytesToHex(sha256(encodeForDigest(domain, value)));
}

/** Where a payload was read. */
export type Binding = {
  tab: string;
  frameId: number;
  documentId: string;
  handle: string;
  /** A MAC of the values that the agent may not see, so that it cannot test guesses against the digest. */
  concealed: string;
};

/** Covers everything that the owner approves, and the very node that it was read from. */
export function sealDigest(payload: Payload, binding: Binding): string {
  return digestOf('seal', { payload, binding });
}

/** A form's target without its query, which may hold a fresh token on each load. */
export function endpointOf(target: string): string {
  return target.replace(/[?#].*/s, '');
}

export function mailboxOf(address: string): string {
  return (/<([^<>]*)>\s*$/.exec(address)?.[1] ?? address).trim().toLowerCase();
}

function recipientsOf({ to = [], cc = [], bcc = [] }: SendExternal): string[] {
  return [...new Set([...to, ...cc, ...bcc].map(mailboxOf))].sort();
}

function audienceOf(payload: Payload): JsonValue {
  const { site } = payload;
  if (payload.type === 'SubmitForm') return { site, endpoint: endpointOf(payload.target) };
  return { site, recipients: recipientsOf(payload), channel: payload.channel };
}

/** Covers whom a payload goes to. */
export function audienceDigest(payload: Payload): string {
  return digestOf('audience', audienceOf(payload));
}

function wordsOf(text = ''): string {
  return text.normalize('NFC').replace(/\s+/g, ' ').trim();
}

function contentOf(payload: Payload): JsonValue {
  if (payload.type === 'SubmitForm') {
    // Stored intents must go on matching, so a field counts under its own name, and only while it is in view.
    const fields = payload.fields
      .filter(({ set_earlier }) => !set_earlier)
      .map(({ label, name = label, value, files }) => ({ label: name, value: wordsOf(value), files }));
    return { control: payload.control, fields };
  }
  return {
    // A mail's thread changes with the way its composer was opened; a chat's is part of where the message goes.
    thread: payload.channel === undefined ? undefined : payload.thread,
    subject: wordsOf(payload.subject),
    body: wordsOf(payload.body),
    attachments: payload.attachments.map(({ name, sha256: hash }) => hash ?? name).sort(),
  };
}

/**
 * Covers what a payload says and to whom, and nothing that a retry could change without meaning to: the document, the
 * order or spelling of recipients, white space, markup, hidden fields, the confirmation text expected.
 */
export function intentDigest(payload: Payload): string {
  return digestOf('intent', { audience: audienceOf(payload), content: contentOf(payload) });
}

/** Whom a payload is for, in a few words. */
export function summaryOf(payload: Payload): string {
  if (payload.type === 'SubmitForm') return `"${payload.control}" to ${endpointOf(payload.target)}`.slice(0, 200);
  const recipients = recipientsOf(payload);
  const more = recipients.length > 3 ? ` and ${recipients.length - 3} more` : '';
  return (payload.channel_name ?? payload.channel ?? recipients.slice(0, 3).join(', ') + more).slice(0, 200);
}
