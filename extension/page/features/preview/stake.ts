// What a control would act on: "Pay" means little without its row, and "Delete" without what is selected.
import { withoutTokens } from '../../../shared/address-tokens.ts';
import type { ActionPreview, ActionRequest, Stake } from '../../../shared/page-calls/input.ts';
import { handleOf } from '../../dom/handles.ts';
import { noteSecrets, redact } from '../../dom/secrets.ts';
import { shorten } from '../../dom/strings.ts';
import { formAround } from '../../dom/submission.ts';
import { closest, contains, descendants } from '../../dom/tree.ts';
import { holdsValue } from '../../elements/field-state.ts';
import { changedFields } from '../../elements/touched.ts';
import { aboutToChange, contentOf, mayPress } from '../../input/action-facts.ts';
import { RowContextReader } from '../../refs/row-context.ts';
import { contextOf, isAmount } from '../../seal/form-context.ts';
import { BUTTON, groupOf, isField } from '../../seal/form-group.ts';
import { type Block, blocksOf, isRendered } from '../../visibility/index.ts';

const LONGEST_TEXT = 600;
const LONGEST_ROW = 160;
const ROWS_SHOWN = 8;
const AMOUNTS_SHOWN = 6;
const LINES_SHOWN = 3;
const ITEM = 'tr, li, [role=row], [role=listitem], [role=option]';
const TICKED = 'input[type=checkbox]:checked, [role=checkbox][aria-checked=true]';
/** A chosen folder, tab or menu entry is where the page is, and nothing that a button acts on. */
const NAVIGATION = 'nav, thead, select, [role=navigation], [role=tree], [role=tablist], [role=menu], [role=menubar]';

function textOf(root: Element, control: Element, separator: string, most: number): string {
  const isLeftOut = (each: Element): boolean =>
    each !== root && (each === control || each.matches(BUTTON) || holdsValue(each));
  const texts = blocksOf(root, isLeftOut).map(({ text }) => text);
  return shorten(redact(texts.join(separator)), most);
}

function rowsAndDialog(control: Element): NonNullable<Stake['around']> {
  return new RowContextReader().around(control).flatMap(({ element, isDialog }) => {
    const root = element.deref();
    const text = root && textOf(root, control, isDialog ? '\n' : ' · ', LONGEST_TEXT);
    const isToolbar = root && !isDialog && closest(root, (each) => each.matches(`${NAVIGATION}, [role=toolbar]`));
    return text && !isToolbar ? { place: isDialog ? ('dialog' as const) : ('row' as const), text } : [];
  });
}

/** The amounts near the control, and the last lines before it that are no control's. */
function linesNear(control: Element): Block[] {
  const isProse = ({ start, text }: Block): boolean =>
    /[\p{L}\p{N}]/u.test(text) && !closest(start, (each) => each.matches(`a, label, ${BUTTON}, ${NAVIGATION}`));
  const { kept } = contextOf(control, groupOf(control), []);
  const isBefore = ({ start }: Block): boolean =>
    !(control.compareDocumentPosition(start) & Node.DOCUMENT_POSITION_FOLLOWING);
  const amounts = kept.filter(isAmount);
  const nearest = [...amounts.filter(isBefore).slice(-AMOUNTS_SHOWN), ...amounts.filter((line) => !isBefore(line))];
  const shown = [...nearest.slice(0, AMOUNTS_SHOWN + 1), ...kept.filter(isBefore).filter(isProse).slice(-LINES_SHOWN)];
  return kept.filter((line) => shown.includes(line));
}

function selectedItems(control: Element): Element[] {
  const marks = [...descendants(document)].filter((each) =>
    each.matches(`${TICKED}, :is(${ITEM})[aria-selected=true], :is(tr, [role=row])[class~=selected]`),
  );
  const items = new Set(marks.flatMap((mark) => closest(mark, (each) => each.matches(ITEM)) ?? []));
  return [...items].filter(
    (item) => isRendered(item) && !contains(item, control) && !closest(item, (each) => each.matches(NAVIGATION)),
  );
}

function linkOf(control: Element): string | undefined {
  const link = closest(control, (each) => each.matches('a[href], area[href]')) as HTMLAnchorElement | undefined;
  const address = link?.getAttribute('href')?.trim() ?? '';
  if (/^(#?$|javascript:)/i.test(address) || !URL.canParse(address, document.baseURI)) return undefined;
  return withoutTokens(redact(new URL(address, document.baseURI).href));
}

function typedFor(control: Element, isLeftOut: (field: Element) => boolean): Stake['typed'] {
  if (isField(control) || formAround(control)?.matches('[method], [action]')) return undefined;
  const { fields } = groupOf(control);
  const typed = [...changedFields()].filter(
    ([field]) => fields.includes(field) && isRendered(field) && !isLeftOut(field),
  );
  return typed.map(([field, { name }]) => ({ label: name || 'Typed', value: contentOf(field) }));
}

export function stakeOf(control: Element, action: ActionRequest): Omit<ActionPreview, 'handle'> {
  const { interaction } = action;
  const isLeftOut = aboutToChange(action);
  noteSecrets();
  const around = rowsAndDialog(control);
  const link = interaction === 'fill' ? undefined : linkOf(control);
  if (!mayPress(control, interaction)) return { stake: { around, link }, binding: '' };

  const isInRow = around.some(({ place }) => place === 'row');
  const items =
    isInRow && closest(control, (each) => each.matches('tr, [role=row]'))
      ? []
      : selectedItems(control).filter((item) => !isLeftOut(item));
  const rows = items.slice(0, ROWS_SHOWN).map((item) => textOf(item, control, ' · ', LONGEST_ROW));
  const near = around.length > 0 ? [] : linesNear(control);
  const lines = near
    .filter((line) => items.length === 0 || isAmount(line))
    .map(({ text }) => shorten(text, LONGEST_ROW));
  if (lines.length > 0) around.push({ place: 'page', text: lines.join('\n') });
  const selected = items.length > 0 ? { count: items.length, rows } : undefined;
  // Other words near a button come and go, as in a chat, and must not void every answer.
  const amounts = around.flatMap(({ text }) => text.split(/\n| · /)).filter((text) => isAmount({ text }));
  const binding = JSON.stringify([items.map(handleOf), amounts]);
  return { stake: { around, selected, link, typed: typedFor(control, isLeftOut) }, binding };
}
