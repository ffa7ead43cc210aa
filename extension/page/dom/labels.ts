// A control's own `labels` searches the whole document, which makes a page of many controls quadratic.
import { domCached } from './dom-cache.ts';
import { inDocumentOrder } from './tree.ts';

type Root = Document | ShadowRoot;

const LABELABLE = new Set(['button', 'input', 'meter', 'output', 'progress', 'select', 'textarea']);
const NONE: readonly HTMLLabelElement[] = [];

const labelsByTarget = domCached((root: Root) =>
  Map.groupBy(root.querySelectorAll<HTMLLabelElement>('label[for]'), (label) => label.htmlFor),
);

/** What `labels` would give, and none for an element that cannot be labelled. */
export function labelsOf(element: Element): readonly HTMLLabelElement[] {
  if (!LABELABLE.has(element.localName)) return NONE;
  const { id } = element;
  const labels = id && element.isConnected ? [...(labelsByTarget(element.getRootNode() as Root).get(id) ?? NONE)] : [];
  for (let around = element.closest('label'); around; around = around.parentElement?.closest('label') ?? null) {
    if (!labels.includes(around)) labels.push(around);
  }
  return labels.filter((label) => label.control === element).sort(inDocumentOrder);
}
