// Notices lines that are as they were, but in a new order.
import type { Known } from './baseline.ts';
import type { Line } from './line.ts';

export class Order {
  readonly #walks = new Map<number, { line: Line; index: number }[]>();

  /** Call in the document's order. `known` is what the agent last saw of the line. */
  meet(line: Line, { walk, index }: Known): void {
    const lines = this.#walks.get(walk) ?? [];
    this.#walks.set(walk, lines);
    lines.push({ line, index });
  }

  /** From the first line that has changed its place to the last. */
  moved(): Line[] {
    return [...this.#walks.values()].flatMap((lines) => {
      const before = lines.toSorted((one, other) => one.index - other.index);
      const hasMoved = (each: (typeof lines)[number], at: number): boolean => each !== before[at];
      return lines
        .slice(Math.max(0, lines.findIndex(hasMoved)), lines.findLastIndex(hasMoved) + 1)
        .map(({ line }) => line);
    });
  }
}
