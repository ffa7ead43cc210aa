// The text around a control that gives it its meaning. The owner is shown it, and a change in it voids the seal.
import { LIMITS } from '../../../actions/limits.ts';
import { closest, contains, parentOf } from '../dom/tree.ts';
import { holdsValue } from '../elements/field-state.ts';
import { type Block, blocksOf, linesOf } from '../visibility/index.ts';
import { type Group, isField, isSiteLandmark, otherItems, ROW } from './form-group.ts';

/** How many lines beyond the form are looked at, on each side. */
const NEARBY_LINES = 40;
const PASSING = '[role=timer], [role=marquee], [role=log], [role=tooltip], [aria-roledescription=carousel i]';
const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
const AMOUNT = /\p{Sc}\s?\d|\d\s?\p{Sc}|\d[.,]\d\d(?![\d.,]\d|\d)|\b[A-Z]{3}\s\d|\d\s[A-Z]{3}\b/u;
const TOTAL = /\b(sub)?total\b.*\d/i;
/** A clock or a countdown would void every seal before the owner could answer, so it is blanked. */
const TICKING = /\b\d?\d:\d\d:\d\d\b|\b(\d+|an?|a few) ?\w+(?= ago\b)|\b\d+(?= (seconds?|secs?)\b)/gi;
const COUNTDOWN = /\b(left|remaining|expires|reserved)\b/i;
/** An editor's note that it has kept a draft comes by itself, some time after the typing. */
const AUTOSAVE = /^(draft (auto-?)?saved|auto-?sav(ed|ing)|all changes saved|saving( draft)?(…|\.{3})|saved$)/i;

const PRESENCE = /\b(is|are) typing\b|\btyping(…|\.{3})|^\d+ (\w+ )?(online|viewing|watching)\b/i;
/** What pages call a list of other people's messages, where they give it no role. */
const LOG_NAME = /(^|[\W_])(log|messages|chat|conversation|timeline|comments|feed)([\W_]|$)/i;

export interface Context {
  /** It may be cut. */
  shown: string;
  whole: string;
  /** The lines that `whole` is made of, and all that the region has. */
  kept: Block[];
  lines: Block[];
}

/** Beside a box that commits on Enter, any list is taken for its log. One with a heading may name whom it goes to. */
function isLog(element: Element, isChat: boolean): boolean {
  const isNamed = LOG_NAME.test(`${element.id} ${element.getAttribute('class')} ${element.ariaLabel} ${element.role}`);
  return (
    (isNamed || (isChat && element.matches('ol, ul, [role=list]'))) &&
    !element.matches('h1, h2, header') &&
    !element.querySelector('h1, h2, header')
  );
}

/** Hints that take turns. A tip can be money too. */
function isHint(element: Element): boolean {
  return (
    /(^|[\W_])tips([\W_]|$)/i.test(`${element.id} ${element.getAttribute('class')}`) &&
    !isAmount({ text: element.textContent ?? '' })
  );
}

function steady(text: string): string {
  if ((AUTOSAVE.test(text.trim()) || PRESENCE.test(text)) && !isAmount({ text })) return '';
  const blanked = text.trim().replace(TICKING, '…');
  return COUNTDOWN.test(text) ? blanked.replace(/\b\d?\d:\d\d\b/g, '…') : blanked;
}

export function isAmount({ text }: Pick<Block, 'text'>): boolean {
  return AMOUNT.test(text) || TOTAL.test(text);
}

/** A bare button means nothing without the row or card that it is in. */
function widen(container: Element, control: Element, region: Element, lines: Block[]): Element {
  const speaks = (part: Element): boolean =>
    lines.some(({ start }) => contains(part, start) && !contains(control, start));
  return closest(container, (part) => part === region || speaks(part)) ?? region;
}

/** All the lines of the part itself; beyond it, those since the heading before it, and every amount. */
function relevant(lines: Block[], part: Element): Block[] {
  const inside = lines.map(({ start }) => contains(part, start));
  const [first, last] = [inside.indexOf(true), inside.lastIndexOf(true)];
  const isHeading = ({ start }: Block): boolean => closest(start, (each) => each.matches(HEADING)) !== undefined;
  const heading = lines.slice(0, first + 1).findLastIndex(isHeading);
  return lines.filter((line, index) => {
    if (index < first - NEARBY_LINES || index > last + NEARBY_LINES) return false;
    if ((index >= heading && index <= last) || isAmount(line)) return true;
    // A price and what it is for are often two blocks side by side.
    const next = lines[index + 1];
    return next !== undefined && isAmount(next) && !/\p{L}{4}/u.test(next.text);
  });
}

function isBefore(node: Node, control: Element): boolean {
  let anchor: Node = node;
  while (anchor.getRootNode() !== control.getRootNode() && parentOf(anchor)) anchor = parentOf(anchor) as Element;
  return Boolean(anchor.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING);
}

/** Keeps amounts first, then the lines nearest to the control, and marks each gap. */
function withinLimit(lines: Block[], control: Element): string {
  const at = lines.findLastIndex(({ start }) => isBefore(start, control));
  const rank = (index: number): number => Math.abs(index - at) - (isAmount(lines[index] as Block) ? lines.length : 0);
  const kept = new Set<number>();
  let room: number = LIMITS.formContextChars;
  for (const index of [...lines.keys()].sort((one, other) => rank(one) - rank(other))) {
    const { length } = (lines[index] as Block).text;
    if (length >= room) continue;
    room -= length + 1;
    kept.add(index);
  }
  return lines
    .flatMap(({ text }, index) => (kept.has(index) ? text : index === 0 || kept.has(index - 1) ? '…' : []))
    .join('\n');
}

/** Lines of labels that the seal lists anyway are left out. */
export function contextOf(control: Element, group: Group, labels: readonly string[]): Context {
  const { region, container } = group;
  const others = otherItems(control, group);
  const isChat = isField(control) && !closest(control, (each) => each.matches(ROW));
  const isAside = (each: Element): boolean =>
    each.matches(PASSING) ||
    isSiteLandmark(each, control) ||
    others.has(each) ||
    isHint(each) ||
    (isLog(each, isChat) && each.childElementCount > 0);
  const blocks = blocksOf(region, (each) => holdsValue(each) || (isAside(each) && !contains(each, control)));
  const blanked = (isLeftOut: (block: Block) => boolean): Block[] =>
    linesOf(
      blocks.map((block) => (contains(control, block.start) || isLeftOut(block) ? { ...block, text: '' } : block)),
    );
  const listed = new Set(labels);
  const unlisted = blanked(({ text }) => listed.has(text));
  const lines = blanked(() => false).map((line, at) => ({
    ...line,
    text: unlisted[at]?.text.trim() ? steady(line.text) : '',
  }));
  const part = widen(contains(region, container) ? container : region, control, region, blocks);
  const kept = relevant(lines, part).filter(({ text }) => text);
  return {
    shown: withinLimit(kept, control),
    whole: kept.map(({ text }) => text).join('\n'),
    kept,
    lines: lines.filter(({ text }) => text),
  };
}
