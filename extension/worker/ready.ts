const loading = Promise.withResolvers<void>();

/** Chrome wakes the worker for an event before stored state has loaded, so every listener waits for this. */
export const ready: Promise<void> = loading.promise;

export function readyAfter(loaded: Promise<unknown>): void {
  loaded.then(() => loading.resolve(), loading.reject);
}
