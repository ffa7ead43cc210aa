// Shortens a seal's payload for the agent. What it wrote stays, with some text on each side, and each cut has a mark.
import type { Payload } from '../../../actions/payload.ts';

const MARGIN = 80;
/** A shorter cut would save little more than its mark costs. */
const SHORTEST_CUT = 120;
/** Shorter words are likely to stand in other places too. */
const SHORTEST_SOUGHT = 3;
const MOST_PLACES = 3;
const MOST_SOUGHT = 200;

type Span = [from: number, to: number];

function placesOf(part: string, text: string): Span[] {
  const places: Span[] = [];
  for (let at = text.indexOf(part); at >= 0 && places.length < MOST_PLACES; at = text.indexOf(part, at + part.length))
    places.push([at, at + part.length]);
  return places;
}

/** A page may change line ends or take Markdown's marks away, so a text that is not there whole is sought by its parts. */
function writtenSpans(text: string, written: readonly string[]): Span[] {
  const parts = written
    .slice(-MOST_SOUGHT)
    .flatMap((each) => (text.includes(each) ? each : each.split(/[\n*_`#>[\]|]+/)));
  const sought = parts.map((part) => part.trim()).filter(({ length }) => length >= SHORTEST_SOUGHT);
  return [...new Set(sought)].slice(-MOST_SOUGHT).flatMap((part) => placesOf(part, text));
}

export function abridgeText(text: string, written: readonly string[]): string {
  const ends: Span[] = [
    [0, 0],
    [text.length, text.length],
  ];
  const kept = [...ends, ...writtenSpans(text, written)].sort(([one], [other]) => one - other);
  let [result, copiedTo, keptTo] = ['', 0, 0];
  for (const [from, to] of kept) {
    const cut = from - MARGIN - keptTo;
    if (cut >= SHORTEST_CUT) {
      result += `${text.slice(copiedTo, keptTo).toWellFormed()}[… ${cut} characters …]`;
      copiedTo = from - MARGIN;
    }
    keptTo = Math.max(keptTo, to + MARGIN);
  }
  return (result + text.slice(copiedTo)).toWellFormed();
}

/** Who gets it, its subject and its files are never cut. */
export function abridge(payload: Payload, written: readonly string[]): Payload {
  const short = (text: string): string => abridgeText(text, written);
  if (payload.type === 'SubmitForm') {
    const fields = payload.fields.map((field) => ({ ...field, value: short(field.value) }));
    return { ...payload, fields, context: short(payload.context) };
  }
  const { body, markup } = payload;
  return { ...payload, body: short(body), ...(markup !== undefined && { markup: short(markup) }) };
}
