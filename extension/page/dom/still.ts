const memories: Map<unknown, unknown>[] = [];
let isStill = false;

/** For work that only reads and never yields. No script of the page can run meanwhile, so the tree is asked once. */
export function whileStill<Result>(work: () => Result): Result {
  if (isStill) return work();
  isStill = true;
  try {
    return work();
  } finally {
    isStill = false;
    for (const memory of memories) memory.clear();
  }
}

/** Gives a function that remembers its answers until `whileStill` ends, and none outside it. */
export function onceWhileStill<Key, Answer extends object | string | null>(
  ask: (key: Key) => Answer,
): (key: Key) => Answer {
  const memory = new Map<Key, Answer>();
  memories.push(memory);
  return (key) => {
    if (!isStill) return ask(key);
    let answer = memory.get(key);
    if (answer === undefined) {
      answer = ask(key);
      memory.set(key, answer);
    }
    return answer;
  };
}

/** As `onceWhileStill`, for a question about the whole page. */
export function sameWhileStill<Answer extends object | string | null>(ask: () => Answer): () => Answer {
  return onceWhileStill<void, Answer>(ask);
}
