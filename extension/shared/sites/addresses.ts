// Parses and formats mail addresses.
import emailAddresses from 'email-addresses';
import { PosternError } from '../../../actions/errors.ts';

export interface Recipient {
  /** In lower case. */
  address: string;
  name?: string;
}

/** An address, or a name that is left to the site's own suggestions. */
export type Addressee = Recipient | { contact: string };

const QUOTED = /"(?:[^"\\]|\\.)*"/g;
const ENTRY = /(?:"(?:[^"\\]|\\.)*"|\([^()]*\)|[^,;\r\n])+/g;
const BARE_ADDRESS = /^[^\s<>"()@]+@[^\s<>"()@]+$/;
const ADDRESS_AS_OWN_NAME = /^(\S+) ?<(?:mailto:)?\1>$/i;
const DELIVERABLE = /^[^\s"@\p{C}]+@(?:[\p{L}\p{M}\p{N}-]+\.)+[\p{L}\p{M}\p{N}-]{2,}$/u;

/** A name that is not one quoted string. The standard would drop its brackets and spaces, or refuse it. */
const LOOSE_NAME = /^(?!"(?:[^"\\]|\\.)*" ?<)((?:[^<>@:"\\]|"[^<>@"\\]*")+?) ?(<[^<>]*>)$/;

/** What word processors, mail programs and Markdown do to a list of addresses, and how to undo each. */
const HABITS: [RegExp, string][] = [
  [/^[\u200e\u202a]+|[\u200e\u202c]+$/g, ''],
  [/[“„]([^"“”„]*)[”“]/g, '"$1"'],
  [/(^|[,;])\s*'([^"<>@]*)'(?=\s*<)/g, '$1"$2"'],
  [/(?<=^|[,;]\s*)(["'])([^\s"'<>,;]+@[^\s"'<>,;]+)\1(?=\s*(?:[,;]|$))/g, '$2'],
  [/\[([^\s\]]+)\]\(mailto:\1\)/gi, '$1'],
  [/\[mailto:([^\s\]]+)\]/gi, '<$1>'],
  [/(?<=@[\p{L}\p{N}.-]+>?)(?:\s*[，；、]|,?\s+and\s|\.\s*$)/gu, ','],
];

function tidy(text: string): string {
  return HABITS.reduce((sofar, habit) => sofar.replace(...habit), text);
}

/** Splits at commas, semicolons and line ends outside quotes, and at the spaces between bare addresses. */
export function splitEntries(text: string): string[] {
  return (text.match(ENTRY) ?? []).flatMap((entry) => {
    const words = entry.split(/\s+/).filter(Boolean);
    return words.every((word) => BARE_ADDRESS.test(word)) ? words : words.join(' ').replace(ADDRESS_AS_OWN_NAME, '$1');
  });
}

/** Returns undefined unless the entry is one mailbox that every mail program would read alike. */
export function parseEntry(entry: string): Recipient | undefined {
  if (entry.replace(QUOTED, '').split('@').length !== 2) return undefined;
  const input = entry
    .replace(/(^|<)\s*mailto:/i, '$1')
    .replace(LOOSE_NAME, (_, name: string, address: string) => `"${name.replaceAll('"', '\\"')}" ${address}`);
  const parsed = emailAddresses.parseOneAddress({ input, rfc6532: true });
  if (parsed?.type !== 'mailbox' || !DELIVERABLE.test(parsed.address)) return undefined;
  return named(parsed.address, parsed.name ?? undefined);
}

/** A name that only repeats the address is no name. */
export function named(address: string, name: string | undefined): Recipient {
  const lower = address.toLowerCase();
  const trimmed = name?.trim();
  return trimmed && trimmed.toLowerCase() !== lower ? { address: lower, name: trimmed } : { address: lower };
}

export function formatRecipient({ address, name }: Recipient): string {
  if (!name) return address;
  return /^[\p{L}\p{M}\p{N} '-]+$/u.test(name)
    ? `${name} <${address}>`
    : `"${name.replace(/["\\]/g, '\\$&')}" <${address}>`;
}

/** Recipients as people and models write them, each once. Throws `invalid_request` naming an ambiguous entry. */
export function parseRecipients(field: string, written: readonly string[]): Recipient[] {
  const recipients = new Map<string, Recipient>();
  for (const entry of written.map(tidy).flatMap(splitEntries)) {
    const recipient = parseEntry(entry);
    if (!recipient || /[@\p{Cc}\u202a-\u202e\u2066-\u2069]/u.test(recipient.name ?? '')) {
      throw new PosternError('invalid_request', `${field}: ${JSON.stringify(entry)} is not exactly one address.`, {
        next: 'Write name@example.com or Name <name@example.com>, and put a name that has a comma in double quotes.',
      });
    }
    if (!recipients.has(recipient.address)) recipients.set(recipient.address, recipient);
  }
  return [...recipients.values()];
}

/** As `parseRecipients`, but an entry with no address in it is a contact's name. */
export function parseAddressees(field: string, written: readonly string[]): Addressee[] {
  const isName = (entry = ''): boolean => /^[^@<>\p{Cc}\p{Cf}]+$/u.test(entry) && /\p{L}/u.test(entry);
  return written.flatMap((text): Addressee[] => {
    const entries = splitEntries(tidy(text));
    // In `Doe, Jo <jo@example.com>` the first word is no recipient.
    const isCutName = entries.some((entry, index) => isName(entry) && /\S\s*</.test(entries[index + 1] ?? ''));
    if (isCutName || !entries.some(isName)) return parseRecipients(field, [text]);
    return entries.flatMap((entry): Addressee[] =>
      isName(entry) ? [{ contact: entry.replace(/^["“]|["”]$/g, '') }] : parseRecipients(field, [entry]),
    );
  });
}

/** Whatever looks like an address in any text. */
export function addressesIn(text: string): string[] {
  return text.toLowerCase().match(/(?<![^\s<>"(),;:])[^\s<>"(),;:@]+@[^\s<>"(),;:@]+/g) ?? [];
}
