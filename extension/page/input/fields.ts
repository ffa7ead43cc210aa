// Each kind of field: how it is set, and how it is read back.
import { PosternError } from '../../../actions/errors.ts';
import { parsedJson } from '../../../actions/json.ts';
import type { FieldEntry, FieldValue } from '../../shared/page-calls/input.ts';
import { isTextField, roleOf } from '../dom/roles.ts';
import { holdsSecret, isSecret, redact } from '../dom/secrets.ts';
import { comparable } from '../dom/strings.ts';
import { descendants } from '../dom/tree.ts';
import { fieldDrawnIn, viewOf } from '../elements/drawn-editors.ts';
import { checkedOf, isDisabled, isReadOnly } from '../elements/field-state.ts';
import { sentenceAbout } from '../elements/names.ts';
import { isVisible } from '../visibility/index.ts';
import { withLineFeeds } from './passages.ts';
import { textIn } from './text-editing.ts';

export type Kind = 'text' | 'editor' | 'picker' | 'select' | 'toggle' | 'slider';

const OFFERS_SHOWN = 25;
const PICKER_FORMATS: Record<string, string> = {
  date: '2031-12-31',
  time: '23:59',
  'datetime-local': '2031-12-31T23:59',
  month: '2031-12',
  week: '2031-W52',
  color: '#1a2b3c',
  range: 'a number on its scale',
};
const WAYS_ROUND: Record<string, string> = {
  combobox: 'Open it with `activate`, then `activate` the option.',
  listbox: 'Use `activate` on the option.',
  radiogroup: 'Fill the radio button itself with true.',
  slider: 'Move it with `press` and the arrow keys.',
  spinbutton: 'Step it with `press` and the arrow keys.',
};

function stateOf(element: Element): boolean | 'mixed' | undefined {
  return checkedOf(element) ?? (element.ariaPressed === null ? undefined : element.ariaPressed === 'true');
}

export function kindOf(element: Element): Kind | undefined {
  if (element instanceof HTMLSelectElement) return 'select';
  if (element instanceof HTMLInputElement && element.type in PICKER_FORMATS) return 'picker';
  if (viewOf(element)) return 'editor';
  if (isTextField(element)) return 'text';
  if (stateOf(element) !== undefined) return 'toggle';
  if (element.role === 'slider' && element.ariaValueNow !== null) return 'slider';
  return element instanceof HTMLElement && element.isContentEditable ? 'editor' : undefined;
}

/** The element itself, or the one field that a label or a widget's wrapper stands for. */
export function fieldFor(element: Element): Element {
  if (kindOf(element)) return element;
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  const drawn = fieldDrawnIn(element);
  if (drawn) return drawn;
  const isWrapper =
    /^(combobox|textbox|searchbox|spinbutton)$/.test(roleOf(element)) || element.localName.includes('-');
  const inner = isWrapper ? [...descendants(element)].filter((each) => isTextField(each) && isVisible(each)) : [];
  return inner.length === 1 && inner[0] ? inner[0] : element;
}

export function rejected(field: Element, why: string, extras?: { next?: string; page?: string }): PosternError {
  return new PosternError('fill_rejected', sentenceAbout(field, why), extras);
}

export function editableKind(field: Element): Kind {
  const kind = kindOf(field);
  const refuse = (why: string, next?: string): PosternError =>
    new PosternError('not_editable', sentenceAbout(field, why), { next });
  if (isDisabled(field)) throw refuse('is disabled');
  if (isReadOnly(field)) throw refuse('is read-only');
  if (kind) return kind;
  throw refuse('takes no value', field.matches('[type=file]') ? 'Use `upload`.' : WAYS_ROUND[roleOf(field)]);
}

export function refuseFormat(field: Element, { html }: FieldEntry): void {
  if (html === undefined) return;
  throw rejected(field, 'holds plain text, and cannot take formatting', {
    next: 'Leave out `format`. The value then goes in as it is written.',
  });
}

/** Whether a passage stands in a text, and how often, would tell of a secret in it piece by piece. */
export function refuseSearchOfSecret(field: Element, text: string, { replace }: FieldEntry): void {
  if (replace === undefined || !(isSecret(field) || holdsSecret(text))) return;
  throw new PosternError('secret_field', sentenceAbout(field, 'holds a secret, so no passage is looked for in it'), {
    next: 'Add text with `at`, or call `handoff` so that the owner can edit it.',
  });
}

export function asText(field: Element, value: FieldValue): string {
  if (typeof value === 'string' || typeof value === 'number') return withLineFeeds(String(value));
  throw rejected(field, 'takes text', { next: 'Give a string.' });
}

export function asState(field: Element, value: FieldValue): string {
  if (!Array.isArray(value) && /^(true|false)$/i.test(String(value))) return String(value).toLowerCase();
  throw rejected(field, 'is either on or off', { next: 'Give true or false.' });
}

/** What the browser would make of a value, learnt on a copy so that a bad one costs the field nothing. */
export function sanitised(input: HTMLInputElement, text: string): string {
  const copy = Object.assign(document.createElement('input'), { type: input.type });
  for (const name of ['min', 'max', 'step'] as const) copy[name] = input[name];
  copy.value = text;
  const isExact = input.type === 'color' || input.type === 'range';
  const isKept = copy.value === text.toLowerCase() || (text !== '' && Number(copy.value) === Number(text));
  if (isExact ? isKept : copy.value !== '' || text === '') return copy.value;
  const { min, max, step } = input;
  const scale = input.type === 'range' ? ` (${min || 0} to ${max || 100}, in steps of ${step || 1})` : '';
  throw rejected(input, 'cannot hold that value', {
    next: `Give ${PICKER_FORMATS[input.type] ?? 'a number'}${scale}.`.replace(/^Give (?=[\d#])/, 'Write it like '),
  });
}

function tidy(label: string): string {
  return label.replace(/\s+/g, ' ').trim();
}

function fullLabel({ label, parentElement }: HTMLOptionElement): string {
  return tidy(parentElement instanceof HTMLOptGroupElement ? `${parentElement.label} > ${label}` : label);
}

function optionNamed(select: HTMLSelectElement, label: string): HTMLOptionElement {
  const wanted = tidy(label);
  const offered = [...select.options].filter((option) => getComputedStyle(option).display !== 'none');
  const tests: ((option: HTMLOptionElement) => boolean)[] = [
    (option) => tidy(option.label) === wanted || fullLabel(option) === wanted,
    (option) => [option.label, fullLabel(option)].some((each) => tidy(each).normalize() === wanted.normalize()),
    (option) => tidy(option.label).toLowerCase() === wanted.toLowerCase(),
    (option) => [option.label, fullLabel(option)].some((each) => comparable(each) === comparable(wanted)),
  ];
  const named = tests.map((test) => offered.filter(test)).find((found) => found.length > 0) ?? [];
  const [first, ...others] = named.filter((option) => !option.matches(':disabled'));
  if (first && others.every((other) => other.value === first.value)) return first;
  const choices = (first ? named : offered).filter((option) => !option.matches(':disabled'));
  const page = `It offers ${choices
    .slice(0, OFFERS_SHOWN)
    .map((option) => JSON.stringify(redact(fullLabel(option))))
    .join(', ')}${choices.length > OFFERS_SHOWN ? ', …' : ''}`;
  const why = first ? 'has several options' : named.length > 0 ? 'has only a disabled option' : 'has no option';
  throw rejected(select, `${why} with that label`, { next: 'Give one of the labels that it offers.', page });
}

/** Only the field can tell that a string is a list in JSON, or an empty one. An option of that very label comes first. */
function labelsIn(select: HTMLSelectElement, text: string): string[] {
  if (!select.multiple || [...select.options].some(({ label }) => tidy(label) === tidy(text))) return [text];
  const list = text === '' ? [] : parsedJson(text);
  return Array.isArray(list) ? list.map(String) : [text];
}

export function optionsNamed(select: HTMLSelectElement, value: FieldValue): HTMLOptionElement[] {
  const labels = Array.isArray(value) ? value : labelsIn(select, asText(select, value));
  if (!select.multiple && labels.length !== 1) throw rejected(select, 'takes one option', { next: 'Give one label.' });
  const chosen = labels.map((label) => optionNamed(select, label));
  return [...select.options].filter((option) => chosen.includes(option));
}

export function labelsOf(options: Iterable<HTMLOptionElement>): string {
  return [...options].map(fullLabel).join(', ');
}

/** What a field holds, in the form in which a wanted value is compared with it. It is not redacted. */
export function contentIn(field: Element): string {
  if (field instanceof HTMLSelectElement) return labelsOf(field.selectedOptions);
  if (kindOf(field) === 'toggle') return String(stateOf(field));
  if (kindOf(field) === 'slider') return String(Number(field.ariaValueNow));
  return field instanceof HTMLInputElement ? field.value : textIn(field);
}
