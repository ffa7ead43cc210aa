import { CommandError } from './command-error.ts';
import { jsonLine, printable, printableLine } from './text.ts';

export interface ReportOptions {
  json?: boolean;
}

/** Each column's heading, and how to get its cell from a row. */
type Columns<Row> = Record<string, (row: Row) => string | undefined>;

export function print(text = ''): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  print(jsonLine(value));
}

export function formatTable<Row>(rows: Row[], columns: Columns<Row>): string {
  const cellsOf = (row: Row): string[] => Object.values(columns).map((cell) => printableLine(cell(row) || '-'));
  const lines = [Object.keys(columns), ...rows.map(cellsOf)];
  const widths = Object.keys(columns).map((_, column) =>
    lines.reduce((widest, cells) => Math.max(widest, cells[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number): string => cell.padEnd(widths[column] ?? 0);
  return lines.map((cells) => cells.map(pad).join('  ').trimEnd()).join('\n');
}

/** Rows as JSON or as a table, or the sentence `whenEmpty`. */
export function printRows<Row>(rows: Row[], columns: Columns<Row>, whenEmpty: string, { json }: ReportOptions): void {
  if (json) printJson(rows);
  else print(rows.length > 0 ? formatTable(rows, columns) : whenEmpty);
}

/** What went wrong and how to mend it, for the owner. */
export function explain(error: unknown): { message: string; fix: string } {
  if (error instanceof CommandError) return error;
  // Read by shape: importing `PosternError` would load every schema for every command.
  const { message = String(error), failure } = (error ?? {}) as { message?: string; failure?: { next: string } };
  const next = failure?.next ?? 'Run `postern doctor` to check each link.';
  return { message, fix: next.replace(/^Ask the owner to (.)/, (_, first: string) => first.toUpperCase()) };
}

export function report(error: unknown): void {
  const { message, fix } = explain(error);
  process.stderr.write(printable(`${message}\n${fix}\n`));
}
