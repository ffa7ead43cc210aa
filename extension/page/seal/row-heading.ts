// Names a field that has no label by the row and the column that it stands in.
import { shorten } from '../dom/strings.ts';
import { closest, contains, descendants, parentOf } from '../dom/tree.ts';
import { holdsValue } from '../elements/field-state.ts';
import { blocksOf } from '../visibility/index.ts';
import { BUTTON, isField, ROW } from './form-group.ts';

const LONGEST = 60;
/** A box with more fields than this is a section, and no row. */
const MOST_FIELDS = 5;

function firstWordsIn(part: Element, before?: Element): string {
  const [first] = blocksOf(part, (each) => holdsValue(each) || each.matches(BUTTON));
  const leads = first && (!before || before.compareDocumentPosition(first.start) & Node.DOCUMENT_POSITION_PRECEDING);
  return leads ? shorten(first.text, LONGEST) : '';
}

function columnOf(field: Element): string {
  const cell = closest(field, (each) => each.matches('td')) as HTMLTableCellElement | undefined;
  const table = cell?.closest('table');
  const head = table?.tHead?.rows[0] ?? table?.rows[0];
  if (!cell || !head || contains(head, cell)) return '';
  const startOf = (own: HTMLTableCellElement): number =>
    [...(own.parentElement as HTMLTableRowElement).cells]
      .slice(0, own.cellIndex)
      .reduce((sum, { colSpan }) => sum + colSpan, 0);
  const heading = [...head.cells].findLast((each) => startOf(each) <= startOf(cell));
  return heading && (table?.tHead || heading.localName === 'th') ? firstWordsIn(heading) : '';
}

function rowOf(field: Element): string {
  const row = closest(field, (each) => each.matches(ROW));
  if (row) return firstWordsIn(row, field);
  for (
    let part = parentOf(field);
    part && !part.matches('form, body, main, nav, fieldset, dialog');
    part = parentOf(part)
  ) {
    const fields = [...descendants(part)].filter((each) => isField(each) && !each.matches('[type=hidden]'));
    if (fields.length > MOST_FIELDS || part.querySelector('label')) break;
    const words = firstWordsIn(part, fields[0]);
    if (words) return words;
  }
  return '';
}

/** Returns '' if it stands in neither. */
export function rowHeadingOf(field: Element): string {
  const [row, column] = [rowOf(field), columnOf(field)];
  return row && column ? `${row} (${column})` : row || column;
}
