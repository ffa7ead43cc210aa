// Focuses, selects and inserts text through the browser's own editing.
import { PosternError } from '../../../actions/errors.ts';
import { EditorText } from '../dom/editor-text.ts';
import { isTextField } from '../dom/roles.ts';
import { nextFrame, waitFor } from '../dom/timing.ts';
import { activeElement, contains } from '../dom/tree.ts';
import { sentenceAbout } from '../elements/names.ts';
import { isVisible } from '../visibility/index.ts';
import { holdsObject, replaceContent, replaceRange } from './dom-editing.ts';
import { escaped, fragmentOf, lineBlocks, parsed } from './markup.ts';
import { unreachable } from './scroll-into-view.ts';
import { EVENT_INIT, offerPaste, transferOf } from './shortcuts.ts';

const CATCHER_MS = 1000;

/** A field's value, or an editor's lines. It is not redacted. */
export function textIn(element: Element): string {
  return isTextField(element) ? element.value : new EditorText(element).text;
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

export function requireFocus(element: Element): void {
  if (!hasFocus(element)) throw unreachable(element, 'the page does not let it keep the focus', 'no_focus');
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

/** Some editors let the browser paste into a hidden element of theirs, and then take the content from there. */
function pasteCatcher(editor: Element): Element | undefined {
  const focused = activeElement();
  return focused && !hasFocus(editor) && isEditable(focused) && !isVisible(focused) ? focused : undefined;
}

/**
 * Offers text as a paste, and says whether the editor took it. Some editors read a typed line break as Enter, which
 * in a chat sends; none does so with a pasted one.
 */
export async function paste(editor: Element, text: string, html?: string): Promise<boolean> {
  const before = editor.innerHTML;
  if (offerPaste(editor, text, html)) {
    await nextFrame();
    await nextFrame();
    return !editor.isConnected || editor.innerHTML !== before || (getSelection()?.isCollapsed ?? true);
  }
  const catcher = pasteCatcher(editor);
  if (!catcher) return false;
  catcher.append(fragmentOf(document, html ? [...parsed(html).childNodes] : lineBlocks(document, text)));
  // A margin would be read as an empty line.
  for (const block of catcher.children) (block as HTMLElement).style.margin = '0';
  await waitFor(() => hasFocus(editor), AbortSignal.any([]), CATCHER_MS);
  return true;
}

/** Tells the page of an edit of the selection. Returns false if the page makes the edit itself, or refuses it. */
export function announceEdit(element: Element, text: string, html?: string): boolean {
  const selection = isTextField(element) ? null : element.ownerDocument.getSelection();
  const targetRanges = selection?.rangeCount ? [new StaticRange(selection.getRangeAt(0))] : [];
  const edit = html ? { inputType: 'insertFromPaste', dataTransfer: transferOf(text, html) } : editOf(text);
  return element.dispatchEvent(new InputEvent('beforeinput', { ...edit, targetRanges, ...EVENT_INIT }));
}

function editOf(text: string): InputEventInit {
  return text ? { inputType: 'insertText', data: text } : { inputType: 'deleteContentBackward' };
}

/** For an edit that the browser did not make. */
export function announceInput(element: Element, text: string): void {
  element.dispatchEvent(new InputEvent('input', { ...editOf(text), bubbles: true, composed: true }));
}

/** `insertText` makes an edit of each line. Markup goes in as one, though it cannot carry every character. */
function insertLines(area: HTMLTextAreaElement, text: string): void {
  if (!/[\0\u00a0]/.test(text) && document.execCommand('insertHTML', false, escaped(text))) return;
  area.setRangeText(text, area.selectionStart, area.selectionEnd, 'end');
  announceInput(area, text);
}

function selectsAll(editor: Element, range: Range): boolean {
  const beside = (side: 'setStart' | 'setEnd', node: Node, offset: number): boolean => {
    const rest = editor.ownerDocument.createRange();
    rest.selectNodeContents(editor);
    rest[side](node, offset);
    return rest.toString().trim() !== '' || holdsObject(rest);
  };
  const { startContainer, startOffset, endContainer, endOffset } = range;
  const isEmptyLine = range.collapsed && editor.childElementCount > 1;
  return !isEmptyLine && !beside('setEnd', startContainer, startOffset) && !beside('setStart', endContainer, endOffset);
}

/** The selection, if it lies inside the editor. Input would otherwise land elsewhere, so this throws. */
export function selectionIn(editor: Element): Range {
  const root = editor.getRootNode() as Partial<Pick<Document, 'getSelection'>>;
  const selection = root.getSelection?.() ?? getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  if (range && editor.contains(range.commonAncestorContainer)) return range.cloneRange();
  throw unreachable(editor, 'the page moves the selection out of it, so nothing was typed', 'no_focus');
}

/** Replaces the selection, in one edit. A single line goes through the browser's own editing, with a trusted `input`. */
export function insert(element: Element, text: string): void {
  if (!announceEdit(element, text)) return;
  requireFocus(element);
  if (!text.includes('\n')) document.execCommand(text ? 'insertText' : 'delete', false, text);
  else if (element instanceof HTMLTextAreaElement) insertLines(element, text);
  else {
    const range = selectionIn(element);
    if (selectsAll(element, range)) replaceContent(element, text);
    else replaceRange(element, range, text);
    announceInput(element, text);
  }
}

export function refuseLineBreak(element: Element, text: string): void {
  if (!(element instanceof HTMLInputElement) || !/[\r\n]/.test(text)) return;
  throw new PosternError('fill_rejected', sentenceAbout(element, 'holds one line, and the value has a line break'), {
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
