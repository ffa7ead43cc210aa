// Excel's files.
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import readSheets from 'read-excel-file/node';
import type { Content } from '../messages.ts';

const SHEET = /^xl\/worksheets\/[^/]+\.xml$/;
const LEFT_OUT = /^xl\/(comments|threadedComments|charts|media)/;
const ERROR_CELL = /(<c\s[^<>]*)\bt="e"/g;
/** Programs that write a workbook often leave its formulas for Excel to work out. */
const UNWORKED_FORMULA = /<c (r="\w+")(?![^<>]*t="str")[^<>]*><f[^<>]*>([^<]+)<\/f>(?:<v ?\/>|<v><\/v>)?<\/c>/g;
/** Excel stores a time, or a length of time, as that long after this day. */
const DAY_ZERO = Date.UTC(1899, 11, 30);

/** The parser would give these two kinds of cell as empty. */
function withEveryCell(xml: Uint8Array): Uint8Array {
  const cells = strFromU8(xml).replace(ERROR_CELL, '$1t="str"');
  return strToU8(cells.replace(UNWORKED_FORMULA, '<c $1 t="str"><v>=$2</v></c>'));
}

function timeOf(date: Date): string {
  const ms = Math.round(date.getTime() / 1000) * 1000;
  const [day = '', time = ''] = new Date(ms).toISOString().split(/[T.]/);
  if (day < '1901') return String(Math.floor((ms - DAY_ZERO) / 3_600_000)).padStart(2, '0') + time.slice(2);
  return time === '00:00:00' ? day : `${day} ${time}`;
}

/** Excel keeps 15 digits. More are only the noise of binary fractions. */
function cellOf(value: unknown): string {
  if (value instanceof Date) return timeOf(value);
  const text = String(typeof value === 'number' ? Number(value.toPrecision(15)) : (value ?? ''));
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function lineOf(row: unknown[]): string {
  const end = row.findLastIndex((cell) => cell !== null) + 1;
  return row.slice(0, end).map(cellOf).join();
}

/** Every sheet as CSV, with no row taken for a header. */
export async function readWorkbook(bytes: Buffer): Promise<Content> {
  const parts: Record<string, Uint8Array> = unzipSync(bytes);
  for (const [name, xml] of Object.entries(parts)) if (SHEET.test(name)) parts[name] = withEveryCell(xml);
  const sheets = await readSheets(Buffer.from(zipSync(parts, { level: 0 })), { trim: false });
  // A sheet that is one chart has no data.
  const texts = sheets.map(({ sheet, data }) => `[sheet ${sheet}]\n${data?.map(lineOf).join('\n') ?? '(a chart)'}`);
  const lacks = Object.keys(parts).some((name) => LEFT_OUT.test(name))
    ? ' Comments, charts and pictures are left out.'
    : '';
  const note = `Cells are as stored: formulas give their last result, and 25% is 0.25.${lacks}`;
  return { type: 'xlsx', sheets: sheets.length, text: texts.join('\n\n'), note };
}
