// A field's exact text, for `read`.
import type { FieldReading } from '../../shared/page-calls/input.ts';
import { withDomCache } from '../dom/dom-cache.ts';
import { isSecret, maskSecrets, noteSecrets } from '../dom/secrets.ts';
import { activeElement } from '../dom/tree.ts';
import { isTerminal, viewOf } from '../elements/drawn-editors.ts';
import { drawsOnlyPart, type FieldText, fieldText } from '../elements/field-text.ts';
import { unreachableCause } from '../elements/hit-test.ts';
import { resolveRef } from '../refs/refs.ts';
import { layoutCache } from '../visibility/index.ts';
import { startMonitor } from './activity-monitor.ts';
import { fieldFor } from './fields.ts';
import { copyAll, copyScreen, deselect, mayDragOver } from './whole-text.ts';

/** As far as the page has drawn it. Returns undefined for an element that is no field of text, or is a secret one. */
export function readField(ref: string): FieldReading | undefined {
  return withDomCache(() => {
    noteSecrets();
    const field = fieldFor(resolveRef(ref));
    const held = isSecret(field) ? undefined : fieldText(field);
    if (!held) return undefined;
    const [view, obstacle] = [viewOf(field), unreachableCause(field)];
    if (obstacle === 'hidden' || (!view && !layoutCache().isValueReadable(field)))
      return { text: '', isPartial: true, mayCopy: false };
    const mayCopy =
      held.isPartial && !obstacle && (view ? !isTerminal(field) || mayDragOver(view) : drawsOnlyPart(field));
    return { text: maskSecrets(held.text), isPartial: held.isPartial, mayCopy };
  });
}

async function copyOf(field: Element): Promise<FieldText | undefined> {
  const view = viewOf(field);
  if (view && isTerminal(field)) return { text: copyScreen(field, view), isPartial: true };
  const { text } = await copyAll(field).catch(() => ({ text: undefined }));
  deselect(field, 'start');
  return text === undefined ? undefined : { text, isPartial: false };
}

/** All of it, if the editor gives that. Only the caret moves. */
export async function copyField(ref: string): Promise<FieldReading | undefined> {
  const drawn = readField(ref);
  if (!drawn?.mayCopy) return drawn;
  const [field, focused] = [fieldFor(resolveRef(ref)), activeElement()];
  await startMonitor();
  const reading = await copyOf(field);
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  return reading ? { ...reading, text: maskSecrets(reading.text), mayCopy: false } : drawn;
}
