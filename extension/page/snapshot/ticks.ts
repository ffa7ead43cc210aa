// A list of choices may mark the chosen ones with nothing but a tick.
import type { LayoutCache } from '../visibility/index.ts';

const TICK = ':is(svg, i, span:empty):is([class*=check i], [class*=tick i], [data-icon*=check], [data-testid^=Check])';

/** As a state, for a choice that has a name. */
export function tickOf(choice: Element, layouts: LayoutCache): string[] {
  const tick = choice.firstElementChild && choice.ariaChecked === null && choice.querySelector(TICK);
  return tick && layouts.box(tick) && choice.parentElement?.closest('[role=listbox], [role=menu]')
    ? ['icon=check']
    : [];
}
