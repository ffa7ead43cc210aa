import { useLayoutEffect, useState } from 'preact/hooks';

/** A value from outside the component tree. */
export class Store<Value> {
  readonly listeners = new Set<(value: Value) => void>();
  value: Value | undefined;

  set(value: Value): void {
    this.value = value;
    for (const listener of this.listeners) listener(value);
  }
}

export function useStore<Value>(store: Store<Value>): Value | undefined {
  const [value, setValue] = useState(store.value);
  useLayoutEffect(() => {
    store.listeners.add(setValue);
    return () => void store.listeners.delete(setValue);
  }, [store]);
  return value;
}
