// Gets all the text of an editor that draws only part of it, as a person would: by selecting all and copying.

import { withDomCache } from '../dom/dom-cache.ts';
import { editContextOf } from '../dom/edit-context.ts';
import { nextFrame } from '../dom/timing.ts';
import { viewOf } from '../elements/drawn-editors.ts';
import { bare, fieldText, noteCopy } from '../elements/field-text.ts';
import { EVENT_INIT, offerCopy, pressKey, pressSelectAll } from './shortcuts.ts';
import { focus, requireFocus, selectionIn } from './text-editing.ts';

export type WholeText =
  | { kind: 'plain'; text: string }
  /** `rich`: it copies markup, so it has all its text in the page. `missed`: what it copied is not what it shows. */
  | { kind: 'rich' | 'missed' | 'unknown'; text?: undefined };

/** Returns false for an editor that has no known keys for it. */
async function selectAll(field: Element): Promise<boolean> {
  focus(field);
  requireFocus(field);
  await nextFrame();
  const keys = pressSelectAll(field);
  if (keys === 'foreign') return false;
  if (keys === 'ignored') {
    const context = editContextOf(field);
    if (context) context.updateSelection(0, context.text.length);
    else if (field instanceof HTMLTextAreaElement) field.select();
    else document.execCommand('selectAll');
  }
  await nextFrame();
  requireFocus(field);
  if (!viewOf(field)) selectionIn(field);
  return true;
}

function selectedIn(field: Element): string {
  if (field instanceof HTMLTextAreaElement) return field.value.slice(field.selectionStart, field.selectionEnd);
  const context = editContextOf(field);
  return context?.text.slice(context.selectionStart, context.selectionEnd) ?? '';
}

/** Most of the lines, since a fold, a hint or a sign for a control character is drawn but is no part of the text. */
function covers(text: string, drawn: string): boolean {
  const whole = bare(text);
  const lines = drawn.split('\n').map(bare).filter(Boolean);
  const found = lines.filter((line) => whole.includes(line) || whole.includes(line.slice(0, line.length / 2) || line));
  return lines.length === 0 || found.length > lines.length / 2;
}

async function copyOf(field: Element): Promise<WholeText> {
  if (!(await selectAll(field))) return { kind: viewOf(field) ? 'missed' : 'unknown' };
  const hadSelection = selectedIn(field) !== '';
  const copy = offerCopy(field);
  if (!viewOf(field) && copy.types.includes('text/html')) return { kind: 'rich' };
  // With nothing to select, editors copy the caret's line and a line break.
  const isCaretLine = /"isFromEmptySelection":true/.test(copy.getData('vscode-editor-data'));
  const text = isCaretLine ? '' : copy.getData('text/plain') || (hadSelection ? selectedIn(field) : '');
  const drawn = withDomCache(() => fieldText(field)) ?? { text: '', isPartial: true };
  if (text && covers(text, drawn.text)) return { kind: 'plain', text };
  if (!drawn.isPartial) return { kind: 'plain', text: drawn.text };
  if (text || (isCaretLine && bare(copy.getData('text/plain')))) return { kind: 'missed' };
  const isEmpty = isCaretLine || (!bare(drawn.text) && !viewOf(field)?.querySelector('canvas'));
  return isEmpty ? { kind: 'plain', text: '' } : { kind: 'unknown' };
}

/** Leaves the focus in the editor, and all of it selected. */
export async function copyAll(field: Element): Promise<WholeText> {
  const copy = await copyOf(field);
  if (copy.kind === 'plain') noteCopy(field, copy.text);
  return copy;
}

/** A terminal shows the text cursor only while no program in it is listening to the mouse. */
export function mayDragOver(view: Element): boolean {
  return view.querySelector('canvas') !== null && getComputedStyle(view).cursor === 'text';
}

/** The screen of a terminal that is drawn on a canvas. It has no shortcut to select all, so the pointer is dragged over it. */
export function copyScreen(field: Element, view: Element): string {
  const { left, top, right, bottom } = view.getBoundingClientRect();
  const point = (target: EventTarget, type: string, clientX: number, clientY: number): unknown =>
    target.dispatchEvent(
      new MouseEvent(type, { clientX, clientY, detail: 1, buttons: type === 'mouseup' ? 0 : 1, ...EVENT_INIT }),
    );
  const dragTo = (x: number, y: number): void => {
    point(view, 'mousedown', left + 1, top + 1);
    for (const type of ['mousemove', 'mouseup']) point(document, type, x, y);
  };
  dragTo(right - 1, bottom - 1);
  const text = offerCopy(field).getData('text/plain');
  dragTo(left + 1, top + 1);
  return text.trimEnd();
}

/** One stray key would otherwise replace it all. */
export function deselect(field: Element, side: 'start' | 'end'): void {
  if (pressKey(field, side === 'start' ? 'ArrowLeft' : 'ArrowRight') || viewOf(field)) return;
  const selection = getSelection();
  if (selection?.rangeCount) selection[side === 'start' ? 'collapseToStart' : 'collapseToEnd']();
}
