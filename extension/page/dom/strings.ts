// String helpers for text that comes from the page.

/** One space for each run of ASCII white space, as the browser draws it. */
export function collapse(text: string): string {
  return text.replace(/[ \t\n\r\f]{2,}|[\t\n\r\f]/g, ' ').trim();
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

/** One kind of apostrophe and of quotation mark. Offsets stay as they were. */
export function foldQuotes(text: string): string {
  return text.replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"');
}

/** The form in which labels, `find` and `wait` compare text. */
export function comparable(text: string): string {
  return foldQuotes(text.normalize('NFC').replace(/\s+/g, ' ').trim()).toLowerCase();
}
