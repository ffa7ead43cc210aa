// Hands what one page found in its style sheets to the next pages of its site.
import type { HoverStyles } from '../../../shared/page-calls/snapshot.ts';
import type { Frame } from '../../core/frame.ts';

const SHEETS_KEPT = 64;

/** Call before a new document's first snapshot, and again after it. Nothing waits for this. */
export function exchangeHoverStyles(frame: Frame, when: 'before' | 'after'): void {
  const { hoverStyles } = frame.access.chromeTab;
  const known = (): HoverStyles => hoverStyles.get(frame.origin) ?? [];
  frame.call('exchangeHoverStyles', when === 'before' ? known() : []).then(
    (found) => found.length > 0 && hoverStyles.set(frame.origin, [...known(), ...found].slice(-SHEETS_KEPT)),
    () => undefined,
  );
}
