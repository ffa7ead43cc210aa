// What a piece of text is meant as, judged by the habits that most sites share.
import { parseColour } from '../dom/colours.ts';
import { childrenOf, parentOf } from '../dom/tree.ts';

/** How many elements around a text can speak for it. Further out, a class is about the page. */
const DEPTH = 5;
const BAD = /(^|[\W_])(errors?|danger|negative|fail(ed|ure)?|invalid|critical)([\W_]|$)/i;
const GOOD = /(^|[\W_])(success|positive|updated)([\W_]|$)/i;
const WARNING = /(^|[\W_])(alert|warn(ing)?)([\W_]|$)/i;
const ITEM = 'li, tr, dd, dt, a[href], [role=listitem], [role=row], [role=option], [role=treeitem]';
const REFUSAL =
  /\b(already|(could|can|did|does|was|were|is|has)(n['’]t| ?not)|unable|fail(s|ed|ure)?|errors?|denied|declined|invalid|rejected|refused|forbidden|unauthori[sz]ed|not (allowed|permitted|saved|sent|delivered|posted|found)|try again|retry|(sign|log) in to|upgrade (to|your)|limit (reached|exceeded)|(reached|exceeded) (the|your)|went wrong|expired|are you sure|please (confirm|review|correct|sign in|log in)|(confirm|review|check) your)\b/i;

function around(text: Text): Element[] {
  const elements: Element[] = [];
  for (let at = parentOf(text); at && at !== document.body && elements.length < DEPTH; at = parentOf(at))
    elements.push(at);
  return elements;
}

function isRed(element: Element): boolean {
  const [red, green, blue] = parseColour(getComputedStyle(element).color);
  return red > 2 * green && red > 2 * blue && red > 100;
}

export function toneOf(text: Text): 'good' | 'bad' | undefined {
  for (const element of around(text)) {
    const marks = `${element.getAttribute('class')} ${element.id}`;
    if (BAD.test(marks)) return 'bad';
    if (GOOD.test(marks)) return 'good';
  }
  return undefined;
}

export function isInAlert(text: Text): boolean {
  const tone = toneOf(text);
  const [parent] = around(text);
  const isAlert = (element: Element): boolean =>
    element.matches('[role=alert], [role=alertdialog], [aria-live=assertive]') ||
    (tone !== 'good' && WARNING.test(`${element.getAttribute('class')} ${element.id}`));
  return (
    tone === 'bad' || around(text).some(isAlert) || (parent !== undefined && !parent.closest('a') && isRed(parent))
  );
}

/** It is in one of several items that are built alike, or in a link to one. */
export function isInList(text: Text): boolean {
  const hasTwin = (item: Element): boolean =>
    childrenOf(parentOf(item) ?? item).some(
      (each) =>
        each !== item &&
        each instanceof Element &&
        each.localName === item.localName &&
        each.className === item.className,
    );
  const elements = around(text);
  if (elements.some((each) => each.matches(ITEM))) return true;
  // A page has one main heading, whatever boxes it is in.
  const isTitle = elements.some((each) => each.localName === 'h1') && document.querySelectorAll('h1').length === 1;
  return !isTitle && elements.slice(0, 3).some((each) => !each.matches('span, b, i, em, strong') && hasTwin(each));
}

/** The words are English. In other languages only the markup tells. */
export function soundsLikeRefusal(words: string): boolean {
  return REFUSAL.test(words);
}

export function soundsOld(words: string): boolean {
  return /\b(\d+|an?) (hour|day|week|month|year)s? ago\b|\b(yesterday|last (week|month|year))\b/i.test(words);
}
