// Focuses, selects and inserts text through the browser's own editing.
import { PosternError } from '../../../actions/errors.ts';
import { editorText } from '../dom/plain-text.ts';
import { isTextField } from '../dom/roles.ts';
import { nextFrame } from '../dom/timing.ts';
import { activeElement, contains } from '../dom/tree.ts';
import { describe } from '../elements/names.ts';
import { unreachable } from './scroll-into-view.ts';

/** A field's value, or an editor's lines. It is not redacted. */
export function textIn(element: Element): string {
  return isTextField(element) ? element.value : editorText(element);
}

export function hasFocus(element: Element): boolean {
  const focused = activeElement();
  // In a document that is editable as a whole, the body has the focus.
  return focused !== undefined && (contains(element, focused) || (isEditable(focused) && contains(focused, element)));
}

function isEditable(element: Element): boolean {
  return element instanceof HTMLElement && element.isContentEditable;
}

export function focus(element: Element): void {
  let host = element;
  while (host.parentElement && isEditable(host) && isEditable(host.parentElement) && host !== document.body) {
    host = host.parentElement;
  }
  if (host instanceof HTMLElement || host instanceof SVGElement) host.focus({ preventScroll: true });
}

function requireFocus(element: Element): void {
  if (!hasFocus(element)) throw unreachable(element, 'the page does not let it keep the focus');
}

/** Focuses the element and selects what new text is to replace. */
export async function select(element: Element, range?: Range): Promise<void> {
  focus(element);
  requireFocus(element);
  if (isTextField(element)) return element.select();
  // An editor puts its own caret back just after it gets the focus, and hears of a new selection a task later.
  await nextFrame();
  if (range)
    getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  else if (activeElement() === element) document.execCommand('selectAll');
  else getSelection()?.selectAllChildren(element);
  await nextFrame();
  requireFocus(element);
}

/**
 * Offers text as a paste, and says whether the editor took it. Some editors read a typed line break as Enter, which
 * in a chat sends; none does so with a pasted one.
 */
export async function paste(editor: Element, text: string): Promise<boolean> {
  const before = textIn(editor);
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  if (editor.dispatchEvent(event)) return false;
  await nextFrame();
  await nextFrame();
  return textIn(editor) !== before || (getSelection()?.isCollapsed ?? true);
}

/** Replaces the selection through the browser's own editing, which keeps to `maxlength` and fires a trusted `input`. */
export function insert(element: Element, text: string): void {
  const selection = isTextField(element) ? null : getSelection();
  const targetRanges = selection?.rangeCount ? [new StaticRange(selection.getRangeAt(0))] : [];
  const edit = text ? { inputType: 'insertText', data: text } : { inputType: 'deleteContentBackward' };
  const announcement = { ...edit, targetRanges, bubbles: true, cancelable: true, composed: true };
  if (!element.dispatchEvent(new InputEvent('beforeinput', announcement))) return;
  requireFocus(element);
  document.execCommand(text ? 'insertText' : 'delete', false, text);
}

export function refuseLineBreak(element: Element, text: string): void {
  if (!(element instanceof HTMLInputElement) || !/[\r\n]/.test(text)) return;
  throw new PosternError('fill_rejected', `The ${describe(element)} holds one line, and the value has a line break.`, {
    next: 'Leave the line break out. To submit, use `press` with Enter.',
  });
}

/** Replaces all the text, or `range` in an editor, with no key events. It reads nothing back, and leaves the focus there. */
export async function setText(element: Element, text: string, range?: Range): Promise<void> {
  refuseLineBreak(element, text);
  await select(element, range);
  if (!text && (range ? range.collapsed : !textIn(element))) return;
  if (!isTextField(element) && text.includes('\n') && (await paste(element, text))) return;
  insert(element, text);
  if (!isTextField(element)) await nextFrame();
}

/** As the browser's own picker does. The isolated world's setter is the native one, so frameworks see an edit. */
export function announceChoice(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}
