/** Gathers the positions that changed, and hands them over together a moment after the first. */
export class Batch {
  #positions = new Set<number>();
  #timer?: NodeJS.Timeout;

  constructor(
    private readonly delayMs: number,
    private readonly deliver: (positions: ReadonlySet<number>) => void,
  ) {}

  add(position: number): void {
    this.#positions.add(position);
    this.#timer ??= setTimeout(() => this.flush(), this.delayMs);
  }

  flush(): void {
    const positions = this.#positions;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#positions = new Set();
    this.deliver(positions);
  }
}
