// Reading many lines and then printing them is faster than taking turns, for the reason in `style-prefetch.ts`.
import type { Line } from './line.ts';
import type { Position, Walk } from './walk.ts';

/** The lines that one step of the walk made. */
interface Step<State> {
  lines: Line[];
  after: Position<State> | undefined;
}

const STEPS_AHEAD = 512;

/** Runs a walk ahead of whoever takes its lines. */
export class ReadAhead<State> {
  #made: Line[] = [];
  #steps: Step<State>[] = [];
  #given?: Step<State>;

  constructor(private readonly walk: Walk<State>) {}

  add(line: Line): void {
    this.#made.push(line);
  }

  /** Drops what a pause may have put out of date, and says whether the walk went back to the line that was given last. */
  rewind(): boolean {
    if (!this.#given) return false;
    this.walk.position = this.#given.after;
    this.#steps.length = 0;
    return true;
  }

  /** Yields undefined now and then, so that a long stretch with no lines can be paused too. */
  *lines(): Generator<Line | undefined> {
    while (this.walk.position) {
      this.#read();
      for (const step of this.#steps) {
        this.#given = step;
        for (const line of step.lines) yield line;
      }
      this.#given = undefined;
      yield;
    }
  }

  #read(): void {
    this.#steps = [];
    for (let count = 0; count < STEPS_AHEAD && this.walk.step(); count++) {
      const lines = this.#made;
      if (lines.length === 0) continue;
      this.#made = [];
      this.#steps.push({ lines, after: this.walk.position });
      // The output waits there for the frame's own document.
      if (lines.some(({ frame }) => frame)) return;
    }
  }
}
