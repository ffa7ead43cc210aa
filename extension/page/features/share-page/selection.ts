// Reads the owner's selection.
import type { Excerpt } from '../../../shared/page-calls/sites.ts';
import { isSecret, redact } from '../../dom/secrets.ts';
import { activeElement, shadowRootOf } from '../../dom/tree.ts';
import { markdownOf } from '../../snapshot/markdown-source.ts';
import { isRendered, isVisible } from '../../visibility/index.ts';

/** Chrome alone has this. */
type Selectable = ShadowRoot & Pick<Document, 'getSelection'>;

/** Seen from outside, a selection in a shadow root is a point just before its host. */
function selectedRange(scope: Document | Selectable): Range | undefined {
  const selection = scope.getSelection();
  if (selection?.type !== 'Range') return undefined;
  const range = selection.getRangeAt(0);
  if (!range.collapsed) return range;
  const host = range.startContainer.childNodes[range.startOffset];
  const root = host instanceof Element ? shadowRootOf(host) : undefined;
  return root && selectedRange(root as Selectable);
}

function selectedInField(field: HTMLInputElement | HTMLTextAreaElement): Excerpt | undefined {
  if (isSecret(field) || !isVisible(field)) return undefined;
  return { text: redact(field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0)).trim(), cut: false };
}

/** A frame keeps its selection after the owner has moved on, and a hidden one can make its own. */
function isFrameInUse(): boolean {
  for (let frame = window.frameElement; frame; frame = frame.ownerDocument.defaultView?.frameElement ?? null) {
    const { activeElement: focused } = frame.getRootNode() as Document | ShadowRoot;
    if (focused !== frame || !isRendered(frame, { opaque: true })) return false;
  }
  return true;
}

/** What the owner has selected in this document, under the same rules as the whole page. */
export function selectedText(maxChars: number): Excerpt | undefined {
  if (!isFrameInUse()) return undefined;
  const focused = activeElement();
  const range = selectedRange(document);
  if (!range) {
    const isField = focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement;
    return isField ? selectedInField(focused) : undefined;
  }
  const root = range.startContainer.getRootNode();
  return markdownOf(root instanceof ShadowRoot ? root.host : document.documentElement, maxChars, range);
}
