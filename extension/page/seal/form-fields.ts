// A form's fields, as the owner is shown them and as the digest covers them.

import { COVERT } from '../../../actions/invisible.ts';
import type { SubmitForm } from '../../../actions/payload.ts';
import { isEditor, isTextField } from '../dom/roles.ts';
import { isSecret, redact } from '../dom/secrets.ts';
import { collapse, shorten } from '../dom/strings.ts';
import { closest, descendants, parentOf } from '../dom/tree.ts';
import { viewOf } from '../elements/drawn-editors.ts';
import { checkedOf, holdsValue, shownValue } from '../elements/field-state.ts';
import { drawnEditorText } from '../elements/field-text.ts';
import { findSurface } from '../elements/hit-test.ts';
import { nameOf } from '../elements/names.ts';
import { changedFields, choicesInOpenMenus } from '../elements/touched.ts';
import { blocksOf, layoutCache, readableText } from '../visibility/index.ts';
import { BUTTON, isField } from './form-group.ts';
import { rowHeadingOf } from './row-heading.ts';

/** A field as it will be shown, but with its files not hashed yet. */
export type ShownField = Omit<SubmitForm['fields'][number], 'files'> & { files?: File[] };

const LONGEST_IDENTIFIER = 60;
const SPELT_OUT = new RegExp(COVERT, 'gu');
const ONLY_IN_VIEW = '[This editor shows only part of its text, and the seal does not cover the rest.]';
const FOREIGN = 'Postern cannot read what is in this frame, so the seal does not cover it.';

function filesOf(field: Element): File[] {
  return field instanceof HTMLInputElement ? [...(field.files ?? [])] : [];
}

/** The element that holds what a rich editor would send, if the field is one. */
function editorIn(field: Element): HTMLElement | undefined {
  if (!(field instanceof HTMLIFrameElement)) return isEditor(field) ? field : undefined;
  const body = field.contentDocument?.body;
  return body?.isContentEditable ? body : undefined;
}

export function typedIn(field: Element): string | undefined {
  const drawn = drawnEditorText(field);
  if (drawn) return drawn.isPartial ? `${drawn.text}\n${ONLY_IN_VIEW}` : drawn.text;
  // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks exist only in its layout.
  return isTextField(field) ? field.value : editorIn(field)?.innerText.replace(/\n$/, '');
}

function addressesIn(field: Element): string[] {
  const linked = editorIn(field)?.querySelectorAll('[href], [src]') ?? [];
  return [...linked].map((each) => each.getAttribute('href') ?? each.getAttribute('src') ?? '');
}

function chosenIn(widget: Element): string {
  if (widget.role !== 'listbox') return collapse(readableText(widget));
  return [...widget.querySelectorAll('[aria-selected=true]')].map(nameOf).join(', ');
}

/** All that could travel for this field, for the digest alone. */
export function stateOf(field: Element): string {
  const value = field instanceof HTMLSelectElement ? [...field.selectedOptions].map((each) => each.value) : undefined;
  return JSON.stringify([
    field.getAttribute('name'),
    field.matches(':disabled'),
    checkedOf(field) ?? field.ariaPressed,
    value ??
      drawnEditorText(field)?.text ??
      (field instanceof HTMLInputElement ? field.value : (editorIn(field)?.textContent ?? typedIn(field))),
    field.ariaValueNow,
    addressesIn(field),
    filesOf(field).map(({ name, size, lastModified }) => [name, size, lastModified]),
  ]);
}

function identifierOf(field: Element): string {
  return shorten(redact(field.getAttribute('name') || field.id), LONGEST_IDENTIFIER);
}

function holdsAnotherControl(part: Element, field: Element): boolean {
  for (const each of descendants(part)) {
    if (each !== field && (isField(each) || each.matches(BUTTON)) && !each.matches('[type=hidden]')) return true;
  }
  return false;
}

/** The few words that share a row or a box with this field alone, where the page has tied no label to it. */
function captionOf(field: Element): string {
  for (let part = parentOf(field); part && !holdsAnotherControl(part, field); part = parentOf(part)) {
    const words = blocksOf(part, (each) => each === field || holdsValue(each)).map(({ text }) => text);
    if (words.length === 0) continue;
    return words.join(' ').length > LONGEST_IDENTIFIER || part.matches('nav') ? '' : words.join(' ');
  }
  return '';
}

/** The field's own name. An intent goes by it, so it must stay as it is. */
function labelOf(field: Element): string {
  const fallback = field.localName === 'iframe' ? 'Embedded frame' : 'Unnamed field';
  return nameOf(field) || captionOf(field) || identifierOf(field) || fallback;
}

function labelled(field: Element, name: string, hasOwnWords: boolean): Pick<ShownField, 'label' | 'name'> {
  const label = hasOwnWords ? '' : rowHeadingOf(field);
  return label ? { label, name } : { label: name };
}

/** Characters that draw nothing are sent too, so they are spelt out. */
function spelt(text: string): string {
  const spell = (found: string): string => `[U+${found.codePointAt(0)?.toString(16).toUpperCase()}]`;
  return redact(text.replace(SPELT_OUT, spell));
}

function valueIn(field: Element): string {
  const checked = checkedOf(field) ?? (field.ariaPressed === null ? undefined : field.ariaPressed === 'true');
  if (checked !== undefined) return checked === 'mixed' ? 'partly checked' : checked ? 'checked' : 'not checked';
  const typed = typedIn(field);
  // A searchable select keeps its box empty, and shows the choice beside it.
  if (typed === '' && field.role === 'combobox' && captionOf(field) !== labelOf(field)) return captionOf(field);
  if (typed !== undefined) return spelt([typed, ...addressesIn(field).map((address) => `<${address}>`)].join('\n'));
  return field.localName === 'iframe' ? FOREIGN : (shownValue(field) ?? chosenIn(field));
}

function showField(field: Element): ShownField {
  const names = labelled(field, labelOf(field), Boolean(nameOf(field) || captionOf(field)));
  if (isSecret(field)) {
    const filled = typedIn(field) ?? (field instanceof HTMLSelectElement && field.value);
    return { ...names, value: filled ? 'filled' : 'empty', secret: true };
  }
  const files = filesOf(field);
  return { ...names, value: valueIn(field), ...(files.length > 0 && { files }) };
}

/** What ties a radio button to the others of its set. Returns undefined for any other field. */
function setOf(field: Element): unknown {
  if (field.matches('input[type=radio]')) return field.getAttribute('name') || field;
  return field.role === 'radio' ? (closest(field, (each) => each.role === 'radiogroup') ?? field) : undefined;
}

function showChoice(first: Element, radios: Element[]): ShownField {
  const around = closest(first, (each) => each.matches('fieldset, [role=radiogroup], [role=group]'));
  const chosen = radios.find((radio) => checkedOf(radio) === true);
  const code = shorten(redact(chosen?.getAttribute('value') ?? ''), LONGEST_IDENTIFIER);
  const value = chosen && (nameOf(chosen) || captionOf(chosen) || code);
  const own = around && nameOf(around);
  return { ...labelled(first, own || identifierOf(first) || 'Choice', Boolean(own)), value: value ?? 'nothing chosen' };
}

let typedInTab = new Set<string>();

export function noteTypedInTab(values: string[]): void {
  typedInTab = new Set(values.filter((value) => value.length > 1));
}

/** Hidden fields that carry what an agent typed on an earlier page, and that no field here shows. */
function showHandedOn(fields: readonly Element[], shown: ShownField[]): ShownField[] {
  return fields.flatMap((field) => {
    const value = field.matches('input[type=hidden]') ? (field.getAttribute('value') ?? '') : '';
    if (!typedInTab.has(value) || shown.some((each) => each.value === spelt(value))) return [];
    return { label: identifierOf(field) || 'Hidden field', value: spelt(value), set_earlier: true };
  });
}

function showSetEarlier(field: Element, name: string): ShownField {
  const { label, name: _name, ...shown } = showField(field);
  // A field that has left the page has lost its label too.
  return { ...shown, label: name || label, set_earlier: true };
}

/**
 * The fields that a person can see, and how many more there are. A chosen file is shown though its input is hidden, and
 * so is whatever an agent set that may still travel, be it folded away or, as in a wizard's earlier step, gone.
 */
export function showFields(
  fields: readonly Element[],
  mayTravel: (field: Element) => boolean,
): { shown: ShownField[]; hidden: number } {
  const layouts = layoutCache();
  const seen = fields.filter((field) => findSurface(field, layouts) || viewOf(field) || filesOf(field).length > 0);
  const shown = seen.flatMap((field) => {
    const set = setOf(field);
    if (!set) return showField(field);
    const radios = seen.filter((other) => setOf(other) === set);
    return radios[0] === field ? showChoice(field, radios) : [];
  });
  const earlier = [...changedFields()].filter(
    ([field]) => !seen.includes(field) && (fields.includes(field) || mayTravel(field)),
  );
  const chosen = choicesInOpenMenus().map(
    (choice): ShownField => ({
      label: 'Picked in a menu that is still open',
      value: readableText(choice),
      set_earlier: true,
    }),
  );
  const all = [...shown, ...earlier.map(([field, { name }]) => showSetEarlier(field, name)), ...chosen];
  const handedOn = showHandedOn(fields, all);
  return {
    shown: [...all, ...handedOn],
    hidden: fields.length - seen.length - handedOn.length - earlier.filter(([field]) => fields.includes(field)).length,
  };
}

/** The first field that the browser itself would refuse to submit, with its complaint. */
export function complaintIn(fields: readonly Element[]): string | undefined {
  const field = fields.find((each) => each.matches(':is(input, select, textarea):invalid'));
  if (!field) return undefined;
  if (!findSurface(field, layoutCache())) return 'A hidden field is not valid.';
  const { validationMessage } = field as HTMLInputElement;
  return `${JSON.stringify(labelOf(field))}: ${isSecret(field) ? 'The owner must fill this in.' : redact(validationMessage)}`;
}
