// The flat tree: the document as it is drawn, with shadow roots opened and slots filled.
import { domCached } from './dom-cache.ts';

const SHADOW_HOSTS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);
// A form's controls show through as its properties, so one named `parentNode` would make the tree a loop.
const getterOf = (name: string): unknown => Object.getOwnPropertyDescriptor(Node.prototype, name)?.get;
const firstChildOf = getterOf('firstChild') as () => ChildNode | null;
const parentNodeOf = getterOf('parentNode') as () => ParentNode | null;
const NO_CHILDREN: readonly Node[] = [];
const knownRoots = new WeakMap<Element, ShadowRoot>();
const rootRefs = new Set<WeakRef<ShadowRoot>>();
const rootListeners = new Set<(root: ShadowRoot) => void>();

const askForRoot = domCached((element: Element): ShadowRoot | null => {
  // Chrome throws for SVG.
  if (!(element instanceof HTMLElement)) return null;
  const root = element.shadowRoot ?? chrome.dom.openOrClosedShadowRoot(element) ?? null;
  if (root && !knownRoots.has(element)) {
    knownRoots.set(element, root);
    rootRefs.add(new WeakRef(root));
    for (const listener of rootListeners) listener(root);
  }
  return root;
});

/** Open or closed. */
export function shadowRootOf(element: Element): ShadowRoot | undefined {
  const tag = element.localName;
  // Asking Chrome costs microseconds, so ask only about elements that can have a root.
  return SHADOW_HOSTS.has(tag) || tag.includes('-') ? (askForRoot(element) ?? undefined) : undefined;
}

/** Calls back for every shadow root met so far, and for each new one until stopped. */
export function onShadowRoot(listener: (root: ShadowRoot) => void): () => void {
  for (const ref of rootRefs) {
    const root = ref.deref();
    if (root) listener(root);
    else rootRefs.delete(ref);
  }
  rootListeners.add(listener);
  return () => rootListeners.delete(listener);
}

/** `assignedSlot` is null for a slot in a closed root. */
function slotOf(node: Node, root: ShadowRoot): HTMLSlotElement | undefined {
  const open = (node as Element | Text).assignedSlot;
  if (open || root.mode === 'open') return open ?? undefined;
  return [...root.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node));
}

export function parentOf(node: Node): Element | undefined {
  const parent = parentNodeOf.call(node);
  if (!(parent instanceof Element)) return parent instanceof ShadowRoot ? parent.host : undefined;
  const root = shadowRootOf(parent);
  return (root && slotOf(node, root)) ?? parent;
}

export const childrenOf = domCached((element: Element): readonly Node[] => {
  if (element.localName === 'slot' && element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const first = firstChildOf.call(shadowRootOf(element) ?? element);
  if (!first) return NO_CHILDREN;
  const children: Node[] = [first];
  for (let child = first.nextSibling; child; child = child.nextSibling) children.push(child);
  return children;
});

/** The node itself or its nearest ancestor that passes the test. */
export function closest(node: Node, test: (element: Element) => boolean): Element | undefined {
  for (let at = node instanceof Element ? node : parentOf(node); at; at = parentOf(at)) {
    if (test(at)) return at;
  }
  return undefined;
}

/** True for the node itself too. */
export function contains(ancestor: Element, node: Node): boolean {
  return Node.prototype.contains.call(ancestor, node) || closest(node, (element) => element === ancestor) !== undefined;
}

export function inDocumentOrder(a: Node, b: Node): number {
  if (a.getRootNode() !== b.getRootNode()) return 0;
  return a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

/** Every element below `root`, those in shadow roots included, drawn or not. */
export function* descendants(root: Element | Document | ShadowRoot): Generator<Element> {
  const own = root instanceof Element ? shadowRootOf(root) : undefined;
  if (own) yield* descendants(own);
  for (const element of root.querySelectorAll('*')) {
    yield element;
    const shadow = shadowRootOf(element);
    if (shadow) yield* descendants(shadow);
  }
}

/** The first few elements below one, in its own tree. Listing them all would cost as much as the element is large. */
export function firstElementsIn(element: Element, count: number): Element[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT);
  const found: Element[] = [];
  while (found.length < count && walker.nextNode()) found.push(walker.currentNode as Element);
  return found;
}

/** `querySelectorAll` that enters shadow roots. It visits every element, so prefer the native one where none is expected. */
export function queryAll(root: Element | Document, selector: string): Element[] {
  return [...descendants(root)].filter((element) => element.matches(selector));
}

/** The elements that an attribute such as `aria-labelledby` names. */
export function referencedBy(element: Element, attribute: string): Element[] {
  const ids = element.getAttribute(attribute)?.trim();
  const root = element.getRootNode();
  if (!ids || !(root instanceof Document || root instanceof ShadowRoot)) return [];
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

function innermost(pick: (root: DocumentOrShadowRoot) => Element | null): Element | undefined {
  let found = pick(document) ?? undefined;
  while (found) {
    const root = shadowRootOf(found);
    const inner = root && pick(root);
    if (!inner || inner.getRootNode() !== root) break;
    found = inner;
  }
  return found;
}

export function activeElement(): Element | undefined {
  return innermost((root) => root.activeElement);
}

/** What a click at this point of the viewport would hit. */
export function elementAt(x: number, y: number): Element | undefined {
  return innermost((root) => root.elementFromPoint(x, y));
}

/** An inline block counts as part of its line. */
export function isBlock(element: Element): boolean {
  return !/^(inline|contents|ruby)/.test(getComputedStyle(element).display);
}

/** In the light DOM. */
export function nodesIn(root: Node, whatToShow: number): Node[] {
  const walker = document.createTreeWalker(root, whatToShow);
  const nodes: Node[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}
