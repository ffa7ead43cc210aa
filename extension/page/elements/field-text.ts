// The text of a field, as far as the page has drawn it.
import { editContextOf } from '../dom/edit-context.ts';
import { EditorText } from '../dom/editor-text.ts';
import { isEditor, isTextField } from '../dom/roles.ts';
import { nodesIn, parentOf } from '../dom/tree.ts';
import { type LayoutInfo, layoutCache } from '../visibility/index.ts';
import { drawnText, drawsAll, viewOf } from './drawn-editors.ts';

export interface FieldText {
  /** It is not redacted. */
  text: string;
  /** The field may hold more. */
  isPartial: boolean;
}

const SMALLEST_GAP = 8;
const WIDE_MARGIN = 200;

/** It stands in for lines, or for part of a long line, that are out of view. */
function isGap(element: Element): boolean {
  if (element.firstChild || element.matches('img, hr, br, iframe, video, canvas, input')) return false;
  const { height, width } = (element as HTMLElement).style;
  const { offsetHeight, offsetWidth } = element as HTMLElement;
  return (height !== '' && offsetHeight >= SMALLEST_GAP) || (width !== '' && offsetWidth >= WIDE_MARGIN);
}

/** Its scroller is far longer than its lines. */
function scrollsPastLines(editor: Element): boolean {
  const [first, last] = [editor.firstElementChild, editor.lastElementChild];
  if (!first || !last || !editor.children[5]) return false;
  const drawn = last.getBoundingClientRect().bottom - first.getBoundingClientRect().top;
  const length = editor.textContent.trim().length;
  for (let at: Element | undefined = editor; at?.textContent.trim().length === length; at = parentOf(at)) {
    if (!/auto|scroll/.test(getComputedStyle(at).overflowY)) continue;
    return at.scrollHeight - drawn > at.clientHeight + WIDE_MARGIN;
  }
  return false;
}

export function isSetAsCode(editor: Element): boolean {
  return getComputedStyle(editor).fontFamily.includes('monospace');
}

/** An editor for long text draws only the lines in view, and draws a fold or a control character as a sign. */
export function drawsOnlyPart(editor: Element): boolean {
  const { whiteSpaceCollapse } = getComputedStyle(editor);
  const isCode = isSetAsCode(editor);
  const parts = isCode || whiteSpaceCollapse !== 'collapse' ? '[style]' : '[style][contenteditable=false]';
  if ([...editor.querySelectorAll(parts)].some(isGap) || scrollsPastLines(editor)) return true;
  return (
    isCode && editor.querySelector('[contenteditable=false]:is([title], [aria-label]):not([aria-hidden])') !== null
  );
}

/** What a person could read in a field. Returns undefined for an element that holds no text of its own. */
export function fieldText(field: Element): FieldText | undefined {
  const view = viewOf(field);
  if (view) {
    const [text, held] = [drawnText(view), editContextOf(field)?.text];
    const isHeld = view === field && held?.replace(/\s/g, '') === text.replace(/\s/g, '');
    return isHeld ? { text: held, isPartial: false } : { text, isPartial: !drawsAll(view) };
  }
  if (isTextField(field)) return { text: field.value, isPartial: false };
  if (!isEditor(field)) return undefined;
  const layouts = layoutCache();
  const texts = (nodesIn(field, NodeFilter.SHOW_TEXT) as Text[]).flatMap((node): [Text, LayoutInfo][] => {
    const layout = layouts.of(node.parentElement ?? field);
    return layout ? [[node, layout]] : [];
  });
  layouts.measure(texts);
  const isReadable = (node: Text): boolean => layouts.isReadable(node, layouts.of(node.parentElement ?? field));
  const { text, hasDropped } = new EditorText(field, isReadable);
  return { text, isPartial: hasDropped || drawsOnlyPart(field) };
}

const copies = new WeakMap<Element, string>();

/** Editors draw signs of their own for spaces and for characters that they find odd. */
export const bare = (text: string): string => text.replace(/[\s\p{Cf}\p{Cc}·•→¶¬]+/gu, '');

export function noteCopy(field: Element, text: string): void {
  copies.set(field, text);
}

/**
 * The text of an editor that draws its own, without any input: its last copy, for as long as that has all that is
 * drawn. Returns undefined for any other field.
 */
export function drawnEditorText(field: Element): FieldText | undefined {
  const copy = copies.get(field);
  if (!field.isConnected) return copy === undefined ? undefined : { text: copy, isPartial: false };
  const drawn = copy !== undefined || viewOf(field) ? fieldText(field) : undefined;
  if (!drawn || copy === undefined) return drawn;
  const whole = bare(copy);
  const holds = drawn.isPartial
    ? drawn.text.split('\n').every((line) => whole.includes(bare(line)))
    : bare(drawn.text) === whole;
  return holds ? { text: copy, isPartial: false } : drawn;
}
