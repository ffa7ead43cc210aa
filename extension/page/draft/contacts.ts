// Turns a contact's name into an address, by what the site suggests for it.
import { PosternError } from '../../../actions/errors.ts';
import { addressesIn, named, parseEntry, type Recipient } from '../../shared/sites/addresses.ts';
import { plainText } from '../dom/plain-text.ts';
import { comparable } from '../dom/strings.ts';
import { sleep, waitFor } from '../dom/timing.ts';
import { referencedBy } from '../dom/tree.ts';
import { EVENT_INIT } from '../input/shortcuts.ts';
import { setText } from '../input/text-editing.ts';
import { findAll } from '../profile/selectors.ts';
import { isRendered } from '../visibility/index.ts';

const SUGGESTION_MS = 4000;
/** Several address books may answer one after another. */
const REST_MS = 400;

/** The rows of the list that a combobox says is its own. */
function suggestionsOf(box: Element): string[] {
  const lists = ['aria-controls', 'aria-owns'].flatMap((name) => referencedBy(box, name));
  const rows = [...new Set(lists)].flatMap((list) => findAll(list, '[role=option]')).filter((row) => isRendered(row));
  return rows.map((row) => plainText([row]).replace(/\s+/g, ' ').trim());
}

function recipientIn(row: string): Recipient | undefined {
  const [address, ...others] = new Set(addressesIn(row));
  if (!address || others.length > 0 || !parseEntry(address)) return undefined;
  const name = row
    .slice(0, row.toLowerCase().indexOf(address))
    .replace(/[<(]\s*$/, '')
    .trim();
  return named(address, name.replace(/^"|"$/g, '').replace(/[\p{Cc}\p{Cf}]/gu, ''));
}

/** Some sites look a name up on a key, and not on input. This one stands for no character. */
async function type(box: Element, text: string): Promise<void> {
  await setText(box, text);
  for (const kind of ['keydown', 'keyup'])
    box.dispatchEvent(new KeyboardEvent(kind, { key: 'Unidentified', ...EVENT_INIT }));
}

async function suggestionsFor(box: Element, name: string, signal: AbortSignal): Promise<string[]> {
  try {
    await type(box, name);
    await waitFor(() => suggestionsOf(box).length > 0, signal, SUGGESTION_MS);
    for (let rows = suggestionsOf(box); ; rows = suggestionsOf(box)) {
      await sleep(REST_MS);
      signal.throwIfAborted();
      if (String(suggestionsOf(box)) === String(rows)) return rows;
    }
  } finally {
    await type(box, '');
    await waitFor(() => suggestionsOf(box).length === 0, signal, REST_MS);
  }
}

/** A site finds "Anna" in Joanna too. One that matched by a nickname does not show the name at all. */
function isInsideWord(name: string, row: string): boolean {
  const parts = comparable(row).split(comparable(name));
  return parts.length > 1 && parts.slice(0, -1).every((before) => /[a-z\u00df-\u04ff]$/.test(before));
}

/** Nothing is picked from the list: the address is read from it, and then written like any other. */
export async function lookUp(box: Element, field: string, name: string, signal: AbortSignal): Promise<Recipient> {
  const suggested = box.matches('[role=combobox], [aria-autocomplete]') ? await suggestionsFor(box, name, signal) : [];
  const rows = suggested.filter((row) => !isInsideWord(name, row));
  const matches = new Map(rows.map((row) => [recipientIn(row)?.address ?? row, row]));
  const [only] = matches.size === 1 ? rows.map(recipientIn) : [];
  if (only) return only;
  const found = matches.size > 1 ? `${matches.size} contacts` : matches.size === 1 ? 'no single address' : 'no contact';
  throw new PosternError(
    'invalid_request',
    `${field}: ${JSON.stringify(name)} is not an address, and the site suggests ${found} for it.`,
    {
      next: 'Give the address, or a name that fits one contact. Nothing was written.',
      page: [...new Set(suggested)].join('\n') || undefined,
    },
  );
}
