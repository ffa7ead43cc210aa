import { type Box, boxOf, overlaps } from './boxes.ts';
import { isBuried } from './buried.ts';
import { isInkSeen } from './ink.ts';
import { isDrawnAsDots } from './secrets.ts';
import { isFolded, look, type Sight } from './sight.ts';
import { sameWhileStill } from './still.ts';
import { childrenOf, parentOf } from './tree.ts';

/** Text whose line is lower than this, in pixels, is a smudge. */
const SMALLEST_TEXT = 4;
const range = new Range();

function isLegible(box: Box, sight: Sight): boolean {
  const { style } = sight;
  const height = box.bottom - box.top;
  if (height < SMALLEST_TEXT || !overlaps(box, sight.inside, 1)) return false;
  if (style.visibility !== 'visible' || isFolded(sight)) return false;
  if (height > 2 * SMALLEST_TEXT && Number.parseFloat(style.fontSize) < SMALLEST_TEXT) return false;
  return !isDrawnAsDots(style) && isInkSeen(sight, box);
}

/** One look at the page. It remembers what it saw, so use it only while nothing can change or scroll. */
class Eye {
  readonly #sights = new Map<Element, Sight | undefined>();

  readonly #measured = new Map<Text, Box | null>();

  readonly #look = this.sightWithin.bind(this);

  /** Nothing when neither the element nor anything inside it can be seen. */
  sight(element: Element): Sight | undefined {
    const known = this.#sights.get(element);
    if (known) return known;
    const unknown: Element[] = [];
    let at: Element | undefined = element;
    for (; at && !this.#sights.has(at); at = parentOf(at)) unknown.push(at);
    let sight = at && this.#sights.get(at);
    for (const each of unknown.reverse()) {
      sight = sight || each === document.documentElement ? look(each, sight) : undefined;
      this.#sights.set(each, sight);
    }
    return sight;
  }

  /** The same, for a walk that already knows the parent. */
  sightWithin(element: Element, outer: Sight): Sight | undefined {
    let sight = this.#sights.get(element);
    if (!sight) {
      sight = look(element, outer);
      this.#sights.set(element, sight);
    }
    return sight;
  }

  /** Where the text lies, or nothing if a person could not read it. `sight` is its parent's. */
  textBox(text: Text, sight: Sight | undefined): Box | undefined {
    if (!sight) return undefined;
    const known = this.#measured.get(text);
    if (known !== undefined) return known ?? undefined;
    this.measure([[text, sight]]);
    return this.#measured.get(text) ?? undefined;
  }

  /** Works out `textBox` for many texts at once. */
  measure(texts: readonly [Text, Sight][]): void {
    const boxes = texts.map((each) => {
      range.selectNodeContents(each[0]);
      return boxOf(range);
    });
    // A live range slows every later change to the text that it lies in.
    range.selectNodeContents(document);
    texts.forEach((each, index) => {
      const box = boxes[index] as Box;
      this.#measured.set(each[0], isLegible(box, each[1]) ? box : null);
    });
  }

  /** As `textBox`, and nothing opaque lies over it. A covered control keeps its name, so names do not ask this. */
  canRead(text: Text, sight: Sight | undefined): boolean {
    const box = this.textBox(text, sight);
    return Boolean(box && sight && !isBuried(sight, box, this.#look));
  }

  /** False for a field whose value is drawn so that nobody could read it. */
  canReadValue(field: Element): boolean {
    const sight = this.sight(field);
    if (!sight || !field.matches('input:read-write, input[readonly], textarea')) return true;
    return Number.parseFloat(sight.style.fontSize) >= SMALLEST_TEXT && isInkSeen(sight, this.ownBox(field));
  }

  /** Where the element's own box lies, seen or not. */
  ownBox(element: Element): Box {
    const sight = this.#sights.get(element);
    if (!sight) return boxOf(element);
    sight.box ??= boxOf(element);
    return sight.box;
  }

  /** Where the element lies, or nothing if it is not to be seen. One with no size of its own lies where its content does. */
  box(element: Element, depth = 0): Box | undefined {
    const sight = this.sight(element);
    if (!sight) return undefined;
    const box = this.ownBox(element);
    if (overlaps(box, sight.reach) && sight.style.visibility === 'visible') return box;
    if (overlaps(box, box) || depth > 8) return undefined;
    for (const child of childrenOf(element)) {
      const inner =
        child instanceof Element ? this.box(child, depth + 1) : child instanceof Text && this.textBox(child, sight);
      if (inner) return inner;
    }
    return undefined;
  }
}

export type { Eye };

/** All that is read within one `whileStill` shares an eye. */
export const openEye = sameWhileStill(() => new Eye());

/** Whether a person could see the element, after scrolling if need be. What lies over it is not considered. */
export function isVisible(element: Element): boolean {
  return element.isConnected && openEye().box(element) !== undefined;
}
