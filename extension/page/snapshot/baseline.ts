// What the agent last saw of this document, so that an action need report only the difference.
import { watchMutations } from '../dom/mutations.ts';
import { refsGeneration } from '../refs/refs.ts';
import type { Line } from './line.ts';

export interface Known {
  line: Line;
  /** The ref that the agent was given. */
  ref?: string;
  /** Which walk of the page last met it, and as which of its lines. */
  walk: number;
  index: number;
}

/** Past this many changed nodes the page is churning, and only the viewport is compared. */
const MAX_DIRTY = 2000;
const SMALL_SUBTREE = 100;

let current: Baseline | undefined;

export class Baseline {
  readonly known = new Map<Node, Known>();
  /** It covers the whole document. */
  whole = false;
  readonly #generation = refsGeneration();
  #dirty = new Set<Node>();
  #walks = 0;
  #notes = 0;
  #stopWatching?: () => void;
  /** Where the page was scrolled to when the viewport was last taken in. Absent once anything has scrolled. */
  #viewedAt?: string;

  /** Returns undefined if the agent has seen nothing since its refs last went stale. */
  static existing(): Baseline | undefined {
    return current && current.#generation === refsGeneration() ? current : undefined;
  }

  static fresh(): Baseline {
    if (current) current.#stopWatching?.();
    current = new Baseline();
    current.takeDirty();
    return current;
  }

  get knowsViewport(): boolean {
    return this.#viewedAt === `${scrollX} ${scrollY}`;
  }

  noteViewport(): void {
    this.#viewedAt = `${scrollX} ${scrollY}`;
  }

  note(line: Line, ref: string | undefined): void {
    this.known.set(line.node, { line, ref, walk: this.#walks, index: this.#notes++ });
  }

  /** Lines that are noted from here on are in the document's order. */
  beginWalk(): void {
    this.#walks++;
  }

  /** The nodes that were added or altered since the last call. */
  takeDirty(): Set<Node> {
    const dirty = this.#dirty;
    this.#dirty = new Set();
    this.#stopWatching?.();
    const stopMutations = watchMutations((records) => this.#record(records));
    const scrolled = (): void => {
      this.#viewedAt = undefined;
    };
    addEventListener('scroll', scrolled, { capture: true, passive: true, once: true });
    this.#stopWatching = () => {
      stopMutations();
      removeEventListener('scroll', scrolled, true);
    };
    return new Set([...dirty].filter((node) => node.isConnected));
  }

  #record(records: MutationRecord[]): void {
    for (const { type, target, addedNodes } of records) {
      const touched = type === 'childList' ? addedNodes : [target];
      for (const node of touched) {
        const element = node instanceof Element ? node : node.parentElement;
        if (!element || this.#dirty.has(element) || this.#dirty.size >= MAX_DIRTY) continue;
        // A class on the body, or a word beside a long list, does not make all inside it new.
        const isNew = type === 'childList' && node === element;
        if (isNew || !element.getElementsByTagName('*')[SMALL_SUBTREE]) this.#dirty.add(element);
      }
    }
    if (this.#dirty.size >= MAX_DIRTY) this.#stopWatching?.();
  }
}
