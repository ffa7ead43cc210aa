// Selects a passage of an element's text, for an editor's toolbar or a page that acts on the selection.
import { PosternError } from '../../../actions/errors.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { withDomCache } from '../dom/dom-cache.ts';
import { EditorText } from '../dom/editor-text.ts';
import { isTextField } from '../dom/roles.ts';
import { parentOf } from '../dom/tree.ts';
import { viewOf } from '../elements/drawn-editors.ts';
import { sentenceAbout } from '../elements/names.ts';
import { resolveRef } from '../refs/refs.ts';
import { layoutCache } from '../visibility/index.ts';
import { recheck } from './action-facts.ts';
import { noteInput } from './dom-idle.ts';
import { refuseSearchOfSecret } from './fields.ts';
import { type Splice, spliceFor } from './passages.ts';
import { scrollIntoSight } from './scroll-into-view.ts';
import { focus, select } from './text-editing.ts';

function find(element: Element, text: string, passage: string): Splice {
  refuseSearchOfSecret(element, text, { value: '', replace: passage });
  try {
    return spliceFor(text, '', { replace: passage }, false);
  } catch (thrown) {
    if (!(thrown instanceof PosternError)) throw thrown;
    throw PosternError.from({ ...thrown.failure, error: 'invalid_request' });
  }
}

function rangeIn(element: Element, passage: string): Range {
  const layouts = layoutCache();
  const content = new EditorText(element, (text) => layouts.isReadable(text, layouts.of(parentOf(text) ?? element)));
  const { from, to } = find(element, content.text, passage);
  return content.rangeOf(from, to);
}

export async function selectPassage(
  { passage, ...allowed }: ParamsOf<'selectPassage'>,
  signal: AbortSignal,
): Promise<void> {
  const element = resolveRef(allowed.ref);
  if (viewOf(element) || (isTextField(element) && element.selectionStart === null)) {
    throw new PosternError('invalid_request', sentenceAbout(element, 'does not let a passage be selected'), {
      next: 'To change a passage, use `fill` with `replace`.',
    });
  }
  await scrollIntoSight(element);
  signal.throwIfAborted();
  recheck(allowed, element);
  noteInput();
  if (isTextField(element)) {
    const { from, to } = find(element, element.value, passage);
    focus(element);
    return element.setSelectionRange(from, to);
  }
  const range = withDomCache(() => rangeIn(element, passage));
  if (element instanceof HTMLElement && element.isContentEditable) return select(element, range);
  getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
}
