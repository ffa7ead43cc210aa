/** Runs work one at a time, in order. */
export class Mutex {
  readonly #line: (() => void)[] = [];
  #isLocked = false;

  get waiting(): number {
    return this.#line.length;
  }

  /** Work whose signal aborts while it waits never starts. */
  async run<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted();
    if (this.#isLocked) await this.#turn(signal);
    this.#isLocked = true;
    try {
      return await work();
    } finally {
      this.#isLocked = this.#line.length > 0;
      this.#line.shift()?.();
    }
  }

  #turn(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#line.splice(this.#line.indexOf(start), 1);
        reject(signal?.reason);
      };
      const start = (): void => {
        signal?.removeEventListener('abort', leave);
        resolve();
      };
      this.#line.push(start);
      signal?.addEventListener('abort', leave, { once: true });
    });
  }
}
