// What a page's style sheets do under the pointer: the cursor that they set, and what they show.
import type { HoverStyles } from '../../shared/page-calls/snapshot.ts';
import { domCachedValue } from './dom-cache.ts';

/** `place` stands for any move or change of size. */
export type HoverEffect = 'cursor' | 'display' | 'opacity' | 'visibility' | 'place';
type Selectors = Record<HoverEffect, string[]>;

const HOVER = /(?<!\\):hover\b/g;
const NOT_HOVER = ':not(:hover)';
const PLACING = ['position', 'left', 'top', 'right', 'clip', 'clip-path'];
const known = new WeakMap<CSSStyleSheet, { length: number; selectors: Selectors }>();
/** Going through a framework's rules takes a sixth of a snapshot, so each page of a site hands on what it found. */
const handedDown = new Map<string, Selectors>();
let toHandOn: HoverStyles = [];

function noSelectors(): Selectors {
  return { cursor: [], display: [], opacity: [], visibility: [], place: [] };
}

/** A rule for while the pointer is away says the opposite. */
function effectsOf(style: CSSStyleDeclaration, isAway: boolean): HoverEffect[] {
  const shows = (value: string, hiding: RegExp): boolean => value !== '' && hiding.test(value) === isAway;
  const effects: Record<HoverEffect, boolean> = {
    cursor: !isAway && style.cursor === 'pointer',
    display: shows(style.display, /none/),
    opacity: shows(style.opacity, /^0%?$/),
    visibility: shows(style.visibility, /hidden/),
    place: PLACING.some((name) => style.getPropertyValue(name)),
  };
  return (Object.keys(effects) as HoverEffect[]).filter((effect) => effects[effect]);
}

function collect(rules: Iterable<CSSRule>, outer: string, into: Selectors): void {
  for (const rule of rules) {
    if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) continue;
    const own = rule instanceof CSSStyleRule ? rule.selectorText : undefined;
    const selector = own === undefined ? outer : outer ? own.replaceAll('&', `:is(${outer})`) : own;
    if (selector.includes(':hover') && 'style' in rule) {
      const parts = selector.split(/,(?![^(]*\))/).filter((part) => part.match(HOVER));
      for (const part of parts) {
        const always = part.replaceAll(NOT_HOVER, ':is(*)').replace(HOVER, ':is(*)');
        for (const effect of effectsOf(rule.style as CSSStyleDeclaration, part.includes(NOT_HOVER)))
          into[effect].push(always);
      }
    }
    if (rule instanceof CSSImportRule) collect(rulesOf(rule.styleSheet) ?? [], '', into);
    else if ('cssRules' in rule && !(rule instanceof CSSKeyframesRule))
      collect(rule.cssRules as CSSRuleList, selector, into);
  }
}

/** Chrome keeps the rules of another origin's sheet to itself. */
function rulesOf(sheet: CSSStyleSheet | null): CSSRuleList | undefined {
  try {
    return sheet && !sheet.disabled ? sheet.cssRules : undefined;
  } catch {
    return undefined;
  }
}

function selectorsIn(sheet: CSSStyleSheet): Selectors {
  const rules = rulesOf(sheet);
  const entry = known.get(sheet);
  if (entry && entry.length === rules?.length) return entry.selectors;
  const key = rules && sheet.href ? `${sheet.href} ${rules.length} ${innerWidth} ${innerHeight}` : '';
  const selectors = handedDown.get(key) ?? noSelectors();
  if (rules && !handedDown.has(key)) {
    collect(rules, '', selectors);
    if (key) toHandOn.push([key, selectors]);
  }
  known.set(sheet, { length: rules?.length ?? 0, selectors });
  return selectors;
}

/** Takes what earlier pages found, and returns what this one has found since it was last asked. */
export function exchangeHoverStyles(earlier: HoverStyles): HoverStyles {
  for (const [key, selectors] of earlier) handedDown.set(key, { ...noSelectors(), ...selectors });
  const found = toHandOn;
  toHandOn = [];
  return found;
}

const hoverSelectors = domCachedValue((): Map<string, string> => {
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets].map(selectorsIn);
  const joined = Object.keys(noSelectors()).map(
    (effect) => [effect, sheets.flatMap((each) => each[effect as HoverEffect]).join()] as const,
  );
  // `:is` passes over a part that it cannot parse.
  return new Map(joined.filter(([, list]) => list).map(([effect, list]) => [effect, `:is(${list})`]));
});

/** Whether the pointer, on the element or on something around it, would have this effect on it. */
export function hasHoverEffect(element: Element, effect: HoverEffect): boolean {
  const selector = hoverSelectors().get(effect);
  return selector !== undefined && element.matches(selector);
}
