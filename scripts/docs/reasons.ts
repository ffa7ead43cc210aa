import { UNREACHABLE_REASONS } from '../../actions/errors.ts';
import { NOT_SENT_REASONS, UNKNOWN_REASONS } from '../../actions/reasons.ts';
import { code, table } from './markdown.ts';

export function reasonsTable(): string {
  const rows = Object.entries({ not_sent: NOT_SENT_REASONS, unknown: UNKNOWN_REASONS }).flatMap(([outcome, reasons]) =>
    Object.entries(reasons).map(([reason, sentence], index) => [
      index === 0 ? code(outcome) : '',
      code(reason),
      sentence,
    ]),
  );
  return table(['`outcome`', '`reason`', 'Means'], rows);
}

export function unreachableTable(): string {
  return table(
    ['`reason`', 'Means'],
    Object.entries(UNREACHABLE_REASONS).map(([reason, words]) => [code(reason), words]),
  );
}
