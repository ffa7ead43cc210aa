// Works out a mail composer's address fields from the one that the owner filled.
import type { RecipientsHooks, SiteProfile, ValueHook } from '../../../../actions/profile.ts';
import { RECIPIENT_FIELDS, type RecipientField } from '../../../../actions/recipient-fields.ts';
import { addressesIn } from '../../../shared/sites/addresses.ts';
import { isTextField } from '../../dom/roles.ts';
import { contentOf, findAll } from '../../profile/selectors.ts';
import { isVisible } from '../../visibility/index.ts';
import { isTelling, ownSelector, selectorFor } from './selector-for.ts';

type Chips = NonNullable<RecipientsHooks['chips']>;
type Addressing = Pick<SiteProfile['composer'], RecipientField | 'recipientMarks'>;

export const ADDRESS = '([^\\s<>"(),;:]+@[^\\s<>"(),;:]+)';
/** How far above its box a field's chips may be. */
const CELL_DEPTH = 6;

function hasAddress(text: string | null): boolean {
  return addressesIn(text ?? '').length > 0;
}

/** Which header a field is, by the name that it is submitted under. */
export function headerOf(field: Element): string | undefined {
  const names = [field.getAttribute('name'), field.id].map((name) =>
    (name ?? '').toLowerCase().replace(/^send_|[^a-z]/g, ''),
  );
  const is = (header: string): boolean =>
    names.some((name) => name.replace(/^to(?=b?cc$)/, '') === header.replace('_', ''));
  return [...RECIPIENT_FIELDS, 'from', 'subject'].find(is);
}

/** A field that the site fills from its chips, and that nobody sees. */
function isHolder(field: Element): boolean {
  const isUnseen = field.matches('[type=hidden], [tabindex="-1"], [aria-hidden=true]');
  return RECIPIENT_FIELDS.some((header) => header === headerOf(field)) && (isUnseen || !isVisible(field));
}

function fieldsIn(scope: Element): Element[] {
  return findAll(scope, 'input, textarea').filter((field) => isTextField(field) || field.matches('[type=hidden]'));
}

/** The widest part around a field that holds no other header. */
function cellOf(field: Element): Element {
  let cell = field;
  for (let depth = 0; depth < CELL_DEPTH && cell.parentElement; depth++) {
    const fields = fieldsIn(cell.parentElement);
    const holders = fields.filter(isHolder);
    const boxes = fields.filter((each) => isTextField(each) && !isHolder(each));
    if (holders.length > 1 || boxes.length > 1 || cell.parentElement.querySelector('[contenteditable=true], iframe'))
      break;
    cell = cell.parentElement;
  }
  return cell;
}

function addressAttribute(element: Element): string | undefined {
  return [...element.attributes].find(({ value }) => addressesIn(value)[0] === value.toLowerCase())?.name;
}

function chipBeside(box: Element): Element | undefined {
  const showsAddress = (element: Element): boolean =>
    addressAttribute(element) !== undefined || hasAddress(element.textContent);
  const isList = (element: Element): boolean =>
    element.contains(box) || element.matches('ul, ol, [role=list], [role=listbox]');
  return findAll(cellOf(box), ':not(input, textarea, label)').find(
    (element) =>
      !isList(element) && !element.querySelector('ul, ol, [role=list], [role=listbox]') && showsAddress(element),
  );
}

/** Whether an address is in this box, or has gone from it into a chip or a hidden field. */
export function isAddressBox(box: Element): boolean {
  if (headerOf(box) === 'subject') return false;
  return (
    fieldsIn(cellOf(box))
      .concat(box)
      .some((field) => hasAddress(contentOf(field))) || chipBeside(box) !== undefined
  );
}

/** What only this field is in. The rows of other headers may come later, so it is as narrow as its chip allows. */
function anchorOf(box: Element, chip: Element, root: Element): string | undefined {
  const cell = cellOf(box);
  const around = [cell, ...findAll(cell, '*')].filter((each) => each !== box && each.contains(box));
  const candidates = cell.contains(chip) ? around.filter((each) => each.contains(chip)).reverse() : around;
  return (
    candidates.map((each) => ownSelector(each)).find((each) => isTelling(each) && findAll(root, each).length === 1) ??
    selectorFor(cell, root)
  );
}

function chipsLike(chip: Element, anchor: string): Chips {
  const attribute = addressAttribute(chip);
  const address: ValueHook = attribute ? { attribute } : { pattern: ADDRESS };
  const remover = findAll(chip, 'button, a, [role=button], [aria-hidden=true]').at(-1);
  return { chip: `${anchor} ${ownSelector(chip)}`, address, remove: remover && selectorFor(remover, chip) };
}

function hooksOf(
  box: Element,
  holder: Element | undefined,
  chip: Element | undefined,
  root: Element,
): RecipientsHooks | undefined {
  const anchor = chip && anchorOf(box, chip, root);
  const anchored = anchor && `${anchor} ${ownSelector(box)}`;
  const input = anchored && findAll(root, anchored).length === 1 ? anchored : selectorFor(box, root);
  const chips = chip && anchor ? chipsLike(chip, anchor) : undefined;
  return input ? { input, chips, submitted: holder && selectorFor(holder, root) } : undefined;
}

/** `marks` are the fields in which an address would be a recipient that the hooks have missed. */
export function learnRecipients(toBox: Element, root: Element, marks: string): Addressing {
  const chip = chipBeside(toBox);
  const named = fieldsIn(root).filter((field) => field !== toBox);
  const holderOf = (header: string): Element | undefined => named.find((field) => headerOf(field) === header);
  const toHolder = named.find((field) => isHolder(field) && headerOf(field) === 'to' && hasAddress(contentOf(field)));
  const others = RECIPIENT_FIELDS.filter((header) => header !== 'to').flatMap((header) => {
    const field = holderOf(header);
    if (!field) return [];
    if (!toHolder) return chip ? [] : [[header, hooksOf(field, undefined, undefined, root)]];
    const box = fieldsIn(cellOf(field)).find((each) => isTextField(each) && each !== field && !isHolder(each));
    return [[header, hooksOf(box ?? field, field, box && chip, root)]];
  });
  return {
    to: hooksOf(toBox, toHolder, chip, root),
    ...Object.fromEntries(others),
    recipientMarks: [marks, chip && isTelling(ownSelector(chip)) && ownSelector(chip)].filter(Boolean).join(', '),
  };
}
