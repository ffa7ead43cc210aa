// What a control holds, and the state that it is in.
import { withoutInvisible } from '../../../actions/invisible.ts';
import { isTextField, VALUE_ROLES } from '../dom/roles.ts';
import { isSecret, redact } from '../dom/secrets.ts';
import { collapse, shorten } from '../dom/strings.ts';
import { isTerminal, viewOf } from '../elements/drawn-editors.ts';
import { checkedOf, isDisabled, isFilled, isReadOnly, shownValue } from '../elements/field-state.ts';
import { type FieldText, fieldText } from '../elements/field-text.ts';
import type { Line } from './line.ts';

const PLAIN_TYPES = new Set([
  'text',
  'search',
  'password',
  'checkbox',
  'radio',
  'button',
  'reset',
  'submit',
  'image',
  'number',
  'range',
]);

function nativeLimits(field: HTMLInputElement | HTMLTextAreaElement, name: string): string[] {
  const limits: string[] = [];
  if (field instanceof HTMLInputElement) {
    if (!PLAIN_TYPES.has(field.type)) limits.push(field.type);
    if (field.multiple) limits.push('multiple');
    for (const limit of ['min', 'max', 'accept'] as const) {
      if (field[limit]) limits.push(`${limit}=${JSON.stringify(redact(shorten(field[limit], 60)))}`);
    }
  }
  if (field.maxLength >= 0) limits.push(`maxlength=${field.maxLength}`);
  const hint = field.value ? '' : redact(collapse(field.placeholder));
  if (hint && hint !== name) limits.push(`placeholder=${JSON.stringify(shorten(hint, 80))}`);
  return limits;
}

function ariaStates(element: Element): string[] {
  const states: string[] = [];
  const isSummary = element.localName === 'summary';
  const expanded = isSummary
    ? String(element.parentElement?.hasAttribute('open'))
    : element.getAttribute('aria-expanded');
  if (expanded === 'true' || expanded === 'false') states.push(expanded === 'true' ? 'expanded' : 'collapsed');
  if (element.getAttribute('aria-selected') === 'true') states.push('selected');
  if (element.getAttribute('aria-pressed') === 'true') states.push('pressed');
  if ((element.getAttribute('aria-current') ?? 'false') !== 'false') states.push('current');
  return states;
}

function textStates(field: Element, { text, isPartial }: FieldText): string[] {
  const isOneLine = field.matches('input, [aria-multiline=false]') || (viewOf(field) && isTerminal(field));
  return [
    ...(isOneLine ? [] : ['multiline']),
    ...(isPartial ? ['partial'] : []),
    ...(withoutInvisible(text) === text ? [] : ['invisible characters left out']),
  ];
}

export function conditionOf(element: Element, role: string, name: string): Pick<Line, 'value' | 'options' | 'states'> {
  const states = ariaStates(element);
  const checked = checkedOf(element);
  if (checked) states.push(checked === true ? 'checked' : 'mixed');
  if (isDisabled(element)) states.push('disabled');
  const isInput = element instanceof HTMLInputElement;
  if (!isInput && !VALUE_ROLES.has(role)) return { states };

  if (element.matches(':required, [aria-required=true]')) states.push('required');
  if (element.matches(':user-invalid, [aria-invalid=true]')) states.push('invalid');
  if (checked !== undefined) return { states };
  if (isReadOnly(element)) states.push('readonly');
  if (isSecret(element)) return { states: ['secret', isFilled(element) ? 'filled' : 'empty', ...states] };
  if (isInput || isTextField(element)) states.push(...nativeLimits(element, name));
  const held = fieldText(element);
  if (held) return { value: redact(held.text), states: [...states, ...textStates(element, held)] };
  if (!(element instanceof HTMLSelectElement)) return { value: shownValue(element), states };
  if (element.multiple) states.push('multiple');
  const offered = [...element.options].filter(
    (option) => !option.matches(':disabled') && !option.hidden && option.style.display !== 'none',
  );
  return { value: shownValue(element), options: offered.map(({ label }) => redact(shorten(label, 200))), states };
}
