// Prints chosen lines under those that hold them, and gives out their refs.
import type { FrameSlot } from '../../shared/page-calls/snapshot.ts';
import { handleOf } from '../dom/handles.ts';
import { readOwnFingerprint } from '../refs/fingerprint.ts';
import type { RefAllocator } from '../refs/refs.ts';
import { backgroundOf, type LayoutCache } from '../visibility/index.ts';
import { type Line, wording } from './line.ts';
import { Obstacles } from './obstacles.ts';
import { byteLength, type Fragment, fittingLength, type Source } from './source.ts';

/** A line to print. A quiet frame is named only if something inside it gets printed. */
export interface Choice {
  line: Line;
  /** It matched a search, so it gets a ref to this element even if it is only text. */
  found?: Element;
  /** It repeats part of the line before. */
  isPart?: boolean;
  quiet?: boolean;
}

/** Which lines an output has, and in what order. */
export interface Selection {
  /** Yields undefined where it may be paused, and a string for a remark. */
  choices: Generator<Choice | string | undefined>;
  readonly layouts: LayoutCache;
  resume(allocator: RefAllocator): void;
  printed?(line: Line, ref: string | undefined): void;
  missesForeground?(): boolean;
  afterAnswer?(): void;
}

export interface Setting {
  depth: number;
  obstacleCause?: string;
  /** The element whose value and options are given in full. */
  subject?: Element;
}

const INDENT = '  ';

function remark(text: string): Fragment {
  return { text, split: () => [''] };
}

function marksOf(obstacle: string | undefined): string[] {
  return obstacle ? [`unreachable: ${obstacle}`] : [];
}

export class Printer implements Source {
  /** The lines that what comes next would be indented under, by depth. */
  #path: Line[] = [];
  #next?: Choice | string;
  #allocator!: RefAllocator;
  #obstacles?: Obstacles;
  /** The latest cause that this page of the output has given. */
  #cause?: string;

  constructor(
    private readonly selection: Selection,
    private readonly setting: Setting,
  ) {}

  resume(allocator: RefAllocator, newPage: boolean): void {
    this.#allocator = allocator;
    this.#obstacles = undefined;
    this.selection.resume(allocator);
    if (!newPage) return;
    this.#path = [];
    this.#cause = undefined;
  }

  missesForeground(): boolean {
    return this.selection.missesForeground?.() ?? false;
  }

  afterAnswer(): void {
    this.selection.afterAnswer?.();
  }

  advance(): void {
    this.#next = undefined;
  }

  peek(): Fragment | undefined | null {
    if (this.#next === undefined) {
      const { done, value } = this.selection.choices.next();
      if (done) return null;
      this.#next = value;
    }
    if (typeof this.#next === 'string') return remark(`${INDENT.repeat(this.setting.depth)}${this.#next}\n`);
    return this.#next && this.#fragment(this.#next);
  }

  #fragment({ line, found, isPart, quiet }: Choice): Fragment {
    const lines = [line];
    for (let above = line.parent; above && this.#path[above.depth]?.node !== above.node; above = above.parent)
      lines.unshift(above);
    const refs = lines.map((each) => this.#ref(each, each === line ? found : undefined));
    let text = '';
    let own = '';
    let cause = this.#cause;
    for (let index = 0; index < lines.length; index++) {
      const each = lines[index] as Line;
      const obstacle = this.#obstacleTo(each);
      const isSaid = obstacle === cause && obstacle?.startsWith('covered');
      own = this.#print(each, refs[index], undefined, isSaid ? ['unreachable'] : marksOf(obstacle));
      cause = obstacle ?? cause;
      text += own;
    }
    const frame = line.frame && this.#slot(line);
    if (frame && quiet) return { ...remark(''), frame: { ...frame, heading: text } };
    const printed = (): void => {
      lines.forEach((each, index) => {
        this.#path[each.depth] = each;
        if (!isPart) this.selection.printed?.(each, refs[index]);
      });
      this.#cause = frame ? undefined : cause;
      if (this.#path.length > line.depth + 1) this.#path.length = line.depth + 1;
    };
    return {
      text,
      frame,
      printed,
      split: (room) => (byteLength(own) <= room ? [own] : this.#split(line, refs.at(-1), room)),
    };
  }

  /** Text goes on in the next part. A control is only shortened, and says by how much. */
  #split(line: Line, ref: string | undefined, room: number): ReturnType<Fragment['split']> {
    let most = Math.min(line.value?.length ?? line.options?.length ?? 0, room);
    while (most > 0 && byteLength(this.#print(line, ref, most)) > room) most = Math.floor(most * 0.9);
    if (most > 0) return [this.#print(line, ref, most)];
    let length = fittingLength(line.name, room);
    const print = (): string => this.#print({ ...line, name: line.name.slice(0, length).toWellFormed() }, ref, 0);
    while (length > 1 && byteLength(print()) > room)
      length = fittingLength(line.name, byteLength(line.name.slice(0, length)) * 0.8) % length;
    const name = line.name.slice(length);
    return [print(), line.role || !name ? undefined : this.#rest({ ...line, name })];
  }

  #rest(line: Line): Fragment {
    return { text: this.#print(line, undefined), split: (room) => this.#split(line, undefined, room) };
  }

  #ref({ node, print }: Line, found?: Element): string | undefined {
    if (print !== undefined) return this.#allocator.refFor(node as Element, print);
    return found && this.#allocator.refFor(found, readOwnFingerprint(found));
  }

  #obstacle({ node }: Line, surface: Element): string | undefined {
    this.#obstacles ??= new Obstacles();
    return this.setting.obstacleCause ?? this.#obstacles.of(node as Element, surface, this.selection.layouts);
  }

  /** A control that is disabled says so, and no more. */
  #obstacleTo(line: Line): string | undefined {
    return line.surface && !line.states.includes('disabled') ? this.#obstacle(line, line.surface) : undefined;
  }

  #print(
    line: Line,
    ref: string | undefined,
    most = line.node === this.setting.subject ? Infinity : undefined,
    marks = marksOf(this.#obstacleTo(line)),
  ): string {
    const words = wording(line, marks, most);
    const lead = ref === undefined ? '' : line.role ? `${ref} ` : `${ref} text `;
    return `${INDENT.repeat(this.setting.depth + line.depth)}${lead}${words}\n`;
  }

  #slot(line: Line): FrameSlot {
    const element = line.node as Element;
    const layout = this.selection.layouts.of(element);
    const backdrop = layout ? backgroundOf(layout) : null;
    return {
      handle: handleOf(element),
      depth: this.setting.depth + line.depth + 1,
      backdrop,
      obstacleCause: this.#obstacle(line, element),
    };
  }
}
