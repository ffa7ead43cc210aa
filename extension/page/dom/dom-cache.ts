// Memoises DOM reads for the length of one synchronous job.

type Defined = object | string | boolean | null;

const caches: Map<unknown, unknown>[] = [];
let isCaching = false;

/** For work that only reads and never yields. No script of the page can run meanwhile, so the tree is asked once. */
export function withDomCache<Result>(work: () => Result): Result {
  if (isCaching) return work();
  isCaching = true;
  try {
    return work();
  } finally {
    isCaching = false;
    for (const cache of caches) cache.clear();
  }
}

/** Returns a function that remembers its answers until `withDomCache` ends, and none outside it. */
export function domCached<Key, Answer extends Defined>(ask: (key: Key) => Answer): (key: Key) => Answer {
  const cache = new Map<Key, Answer>();
  caches.push(cache);
  return (key) => {
    if (!isCaching) return ask(key);
    let answer = cache.get(key);
    if (answer === undefined) {
      answer = ask(key);
      cache.set(key, answer);
    }
    return answer;
  };
}

/** As `domCached`, for a question about the whole page. */
export function domCachedValue<Answer extends Defined>(ask: () => Answer): () => Answer {
  return domCached<void, Answer>(ask);
}
