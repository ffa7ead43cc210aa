// Handles: stable names for nodes, for the worker alone.

const handles = new WeakMap<Element, string>();
const elements = new Map<string, WeakRef<Element>>();
const collected = new FinalizationRegistry<string>((handle) => elements.delete(handle));

/** Names a node for as long as it lives. Unlike a ref, it outlasts the connection, checks nothing and is never shown. */
export function handleOf(element: Element): string {
  let handle = handles.get(element);
  if (!handle) {
    handle = crypto.getRandomValues(new BigUint64Array(1)).join('');
    handles.set(element, handle);
    elements.set(handle, new WeakRef(element));
    collected.register(element, handle);
  }
  return handle;
}

/** Returns undefined once the node has left the document. */
export function resolveHandle(handle: string): Element | undefined {
  const element = elements.get(handle)?.deref();
  return element?.isConnected && element.ownerDocument === document ? element : undefined;
}
