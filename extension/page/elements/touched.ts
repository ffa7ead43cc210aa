// The fields that agents have aimed input at, so that a seal can tell what they set from what was there.
import { isEditor } from '../dom/roles.ts';
import { checkedOf } from './field-state.ts';

const FIELD = 'input, select, textarea, [aria-checked], [aria-valuenow]';
/** A field that has left the page is still shown, so these are held strongly, and the oldest are dropped. */
const KEPT = 500;

interface Touch {
  /** As it was named while it was on the page. */
  name: string;
  /** Its content before an agent first aimed at it. */
  before: string;
}

const touches = new Map<Element, Touch>();

function contentOf(field: Element): string {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ index }) => index).join();
  return String(checkedOf(field) ?? field.ariaValueNow ?? ('value' in field ? field.value : field.textContent));
}

export function noteTouched(target: Element, name: string): void {
  const field = target.closest('label')?.control ?? target;
  if (touches.has(field) || !(field.matches(FIELD) || isEditor(field))) return;
  touches.set(field, { name, before: contentOf(field) });
  if (touches.size > KEPT) touches.delete(touches.keys().next().value as Element);
}

/** Those that no longer hold what they held. */
export function changedFields(): Map<Element, Touch> {
  return new Map([...touches].filter(([field, { before }]) => contentOf(field) !== before));
}
