// Changes around a sealed form that say nothing about what it sends: a rewritten address, text under the pointer,
// and text behind the panel that the control is in.

import { closest, contains, parentOf } from '../dom/tree.ts';
import { isHarmlessRewrite } from '../refs/routes.ts';
import { type Block, hasOpaqueBackground } from '../visibility/index.ts';
import { type Context, isAmount } from './form-context.ts';

/** How many elements lie, at most, between a text and the one whose hover shows it. */
const HOVER_DEPTH = 6;

interface Surroundings {
  address: string;
  /** Stays the same when the page replaces its address, but not when it goes on to another. */
  entry?: string;
  context: Context;
  hovered: Set<Element>;
  data: Map<Text, string>;
}

/** As they were when the control was sealed. */
const sealed = new WeakMap<Element, Surroundings>();

function entryNow(): string | undefined {
  return (window as { navigation?: { currentEntry?: { key: string } | null } }).navigation?.currentEntry?.key;
}

function hoveredNow(): Set<Element> {
  return new Set(document.querySelectorAll(':hover'));
}

export function forgetSurroundings(control: Element): void {
  sealed.delete(control);
}

/** Whether the pointer was on something close around the text in one state, and not in the other. */
function followsPointer(text: Text, hovered: Set<Element>, otherwise: Set<Element>): boolean {
  let depth = 0;
  const anchor = parentOf(text) && closest(text, (each) => hovered.has(each) || ++depth > HOVER_DEPTH);
  return anchor !== undefined && anchor !== document.body && hovered.has(anchor) && !otherwise.has(anchor);
}

/** A panel that has slid over a side bar hides it, and the page may go on changing there. */
function isBehindPanel(text: Text, control: Element): boolean {
  const isPanel = (each: Element): boolean =>
    /^(fixed|absolute)$/.test(getComputedStyle(each).position) &&
    hasOpaqueBackground(each) &&
    each.clientHeight > innerHeight / 2;
  const [panel, parent] = [closest(control, isPanel), parentOf(text)];
  if (!panel || !parent || contains(panel, text)) return false;
  const [over, under] = [panel.getBoundingClientRect(), parent.getBoundingClientRect()];
  return under.width > 0 && over.left <= under.left + 1 && under.right <= over.right + 1 && over.top <= under.top;
}

/** Takes out of `lines` what `others` lacks, if `isForgiven` allows it. Hover text may extend a line, or add one. */
function withoutExtras(lines: Block[], others: Block[], isForgiven: (extra: Block) => boolean): string[] {
  const twins = new Map(others.map(({ start, text }) => [start, text]));
  const texts = new Set(twins.values());
  return lines.flatMap((line) => {
    const twin = twins.get(line.start);
    if (twin === undefined) return !texts.has(line.text) && isForgiven(line) ? [] : line.text;
    const isExtended = line.text.startsWith(`${twin} `) && isForgiven({ ...line, text: line.text.slice(twin.length) });
    return isExtended ? twin : line.text;
  });
}

function differsHarmlessly(control: Element, then: Surroundings, now: Context, isArriving: boolean): boolean {
  const hovered = hoveredNow();
  const hasGone = ({ start, text }: Block): boolean =>
    !isAmount({ text }) && start.data === then.data.get(start) && followsPointer(start, then.hovered, hovered);
  // The form was read again a moment before the pointer set out, so what has come since came with the pointer.
  const hasCome = ({ start, text }: Block): boolean =>
    !isAmount({ text }) &&
    (isArriving || followsPointer(start, hovered, then.hovered) || isBehindPanel(start, control));
  const before = withoutExtras(then.context.kept, now.lines, hasGone).join('\n');
  const after = withoutExtras(now.kept, then.context.lines, hasCome).join('\n');
  return before === after;
}

/** The page's address and the text around the control: as they were sealed, if they have only changed harmlessly. */
export function steadySurroundings(
  control: Element,
  context: Context,
  isPointerArriving: boolean,
): { address: string; context: Context } {
  const address = location.href;
  const then = sealed.get(control);
  if (!then) {
    const data = new Map(context.lines.map(({ start }) => [start, start.data]));
    sealed.set(control, { address, entry: entryNow(), context, hovered: hoveredNow(), data });
    return { address, context };
  }
  const isSamePage = then.entry === entryNow() && isHarmlessRewrite(new URL(then.address), new URL(address));
  const isSameText =
    context.whole === then.context.whole || differsHarmlessly(control, then, context, isPointerArriving);
  return { address: isSamePage ? then.address : address, context: isSameText ? then.context : context };
}
