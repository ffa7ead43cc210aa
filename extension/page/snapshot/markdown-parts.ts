// Links, fields, code and tables as Markdown.
import { isSecret, redact, redactAddress } from '../dom/secrets.ts';
import { collapse } from '../dom/strings.ts';
import { checkedOf, isFilled, shownValue } from '../elements/field-state.ts';

const LONGEST_ADDRESS = 300;
const WIDEST_SPAN = 20;

/** Where a link leads, as briefly as is still clear. Returns undefined for one that leads nowhere that could be opened. */
export function addressOf(link: Element): string | undefined {
  if (!(link instanceof HTMLAnchorElement) || !/^(https?|mailto|tel):$/.test(link.protocol)) return undefined;
  const written = link.getAttribute('href') ?? '';
  const address = written.startsWith('#')
    ? link.hash
    : link.origin === location.origin
      ? link.pathname + link.search + link.hash
      : link.href;
  if (!address || address.length > LONGEST_ADDRESS || link.password) return undefined;
  return redactAddress(address).replaceAll('(', '%28').replaceAll(')', '%29');
}

export function fieldOf(field: Element, flat: boolean): string {
  const checked = checkedOf(field);
  if (checked !== undefined) return checked ? '[x]' : '[ ]';
  if (isSecret(field)) return `[secret, ${isFilled(field) ? 'filled' : 'empty'}]`;
  if (field instanceof HTMLInputElement && /^(submit|button|reset)$/.test(field.type)) return redact(field.value);
  const value = shownValue(field) ?? '';
  return value && `[${flat ? collapse(value) : value}]`;
}

export function markerOf(list: { next?: number } | undefined): string {
  return list?.next === undefined ? '- ' : `${list.next++}. `;
}

export function fenced(code: string, block: Element): string {
  const longest = (code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  const language =
    /\blang(?:uage)?-([\w+#]{1,20})/.exec(`${block.className} ${block.firstElementChild?.className}`)?.[1] ?? '';
  return `${fence}${language}\n${code}\n${fence}`;
}

/** Mail and old sites lay pages out with tables, which read better as plain blocks. */
export function isDataTable(table: Element, role: string): boolean {
  if (role === 'none') return false;
  if (!(table instanceof HTMLTableElement)) return true;
  if (table.querySelector('table, h1, h2, h3, blockquote, pre, iframe')) return false;
  return table.querySelector('th') !== null || (table.rows.length > 1 && (table.rows[1]?.cells.length ?? 0) > 1);
}

/** A cell that spans columns is followed by empty ones, so that the columns still line up. */
export function cellOf(cell: Element, text: string): string[] {
  const span = cell instanceof HTMLTableCellElement ? Math.min(cell.colSpan, WIDEST_SPAN) : 1;
  return [text.replaceAll('|', '\\|'), ...Array<string>(span - 1).fill('')];
}

export function tableRow(cells: string[], isFirst: boolean): string {
  const row = `| ${cells.join(' | ')} |`;
  return isFirst ? `${row}\n|${'---|'.repeat(cells.length)}` : row;
}
