// The fields that agents have aimed input at, so that a seal can tell what they set from what was there.
import { isEditor } from '../dom/roles.ts';
import { isRendered } from '../visibility/index.ts';
import { viewOf } from './drawn-editors.ts';
import { checkedOf } from './field-state.ts';
import { drawnEditorText } from './field-text.ts';

const FIELD = 'input, select, textarea, [aria-checked], [aria-pressed], [aria-valuenow]';
/** A field that has left the page is still shown, so these are held strongly, and the oldest are dropped. */
const KEPT = 500;

interface Touch {
  /** As it was named while it was on the page. */
  name: string;
  /** Its content before an agent first aimed at it. */
  before: string;
}

const touches = new Map<Element, Touch>();
const choices = new Set<Element>();

function contentOf(field: Element): string {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ index }) => index).join();
  const drawn = drawnEditorText(field);
  if (drawn) return drawn.text;
  return String(
    checkedOf(field) ?? field.ariaPressed ?? field.ariaValueNow ?? ('value' in field ? field.value : field.textContent),
  );
}

export function noteTouched(target: Element, name: string): void {
  const field = target.closest('label')?.control ?? target;
  const isField = field.matches(FIELD) || isEditor(field) || viewOf(field) !== undefined;
  if (!isField && target.parentElement?.closest('[role=listbox], [role=menu]')) choices.add(target);
  for (const choice of choices) if (!isRendered(choice)) choices.delete(choice);
  if (touches.has(field) || !isField) return;
  touches.set(field, { name, before: contentOf(field) });
  if (touches.size > KEPT) touches.delete(touches.keys().next().value as Element);
}

/** Those that no longer hold what they held. */
export function changedFields(): Map<Element, Touch> {
  return new Map([...touches].filter(([field, { before }]) => contentOf(field) !== before));
}

/** Some menus take a choice at once, and show it only when they close. */
export function choicesInOpenMenus(): Element[] {
  return [...choices].filter((choice) => isRendered(choice) && choice.closest('[aria-expanded=true]'));
}

/** What was set has been sent. */
export function forgetTouches(): void {
  touches.clear();
}
