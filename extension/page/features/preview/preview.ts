// Readies a card for the owner: refuses what no answer could make possible, and says what the control would act on.
import type { Interaction } from '../../../../actions/policy.ts';
import type { ActionPreview, FieldEntry, Stake } from '../../../shared/page-calls/input.ts';
import type { ParamsOf } from '../../../shared/page-protocol.ts';
import { withDomCache } from '../../dom/dom-cache.ts';
import { handleOf, resolveHandle } from '../../dom/handles.ts';
import { redact } from '../../dom/secrets.ts';
import { activeElement } from '../../dom/tree.ts';
import { isDisabled } from '../../elements/field-state.ts';
import { surfaceOf } from '../../elements/hit-test.ts';
import { hoverTargetOf } from '../../elements/hover-rules.ts';
import { asState, editableKind, fieldFor, optionsNamed, refuseFormat } from '../../input/fields.ts';
import { refuseInert } from '../../input/gestures.ts';
import { reachPoint } from '../../input/points.ts';
import { scrollIntoReach, scrollIntoSight, scrollToPlacement } from '../../input/scroll-into-view.ts';
import { waitForStable } from '../../input/stability.ts';
import { resolveRef } from '../../refs/refs.ts';
import { isField } from '../../seal/form-group.ts';
import { stateOfForm } from '../../seal/form-reading.ts';
import { isVisible } from '../../visibility/index.ts';
import { stakeOf } from './stake.ts';

const OUTLINE = { outline: '3px solid #e8590c', outlineOffset: '3px' };
const OUTLINE_MS = 4000;

function refuseValue(field: Element, entry: FieldEntry): void {
  const kind = editableKind(field);
  if (kind !== 'editor') refuseFormat(field, entry);
  if (kind === 'toggle') asState(field, entry.value);
  if (field instanceof HTMLSelectElement) optionsNamed(field, entry.value);
}

/** The fields as a seal reads them. */
function readBack(control: Element, interaction: Interaction): Stake['fields'] {
  const key = typeof interaction === 'object' && isField(control) ? 'Enter' : undefined;
  return stateOfForm(control, key).fields.map(({ label, value, files = [] }) => ({
    label,
    value: files.length > 0 ? redact(files.map(({ name }) => name).join(', ')) : value,
  }));
}

/** It scrolls to the control, as the action itself would. */
export async function previewAction({ entry, ...action }: ParamsOf<'previewAction'>): Promise<ActionPreview> {
  const { ref, interaction, at, aheadOf } = action;
  const element = entry ? fieldFor(resolveRef(ref)) : resolveRef(ref);
  // Filling the fields may be what enables it.
  const isUnready = aheadOf !== undefined && isDisabled(element) && isVisible(element);
  if (entry) refuseValue(element, entry);
  else if (interaction !== 'upload' && !isUnready) refuseInert(element, interaction);
  if (isUnready) scrollToPlacement(element, 0);
  // Keys reach a focused field under its own suggestions, and a cover may be on its way out.
  else if (activeElement() !== element || (!entry && typeof interaction !== 'object')) {
    const shown = hoverTargetOf(element) ?? element;
    const isClick = shown === element && !at && ['click', 'double', 'context'].includes(String(interaction));
    const reach = isClick ? scrollIntoReach : scrollIntoSight;
    await reach(shown).catch(() => waitForStable(shown).then(() => reach(shown, true)));
    if (at && shown === element) await reachPoint({ element, stillValid: () => true }, at);
  }
  resolveRef(ref);
  const { stake, binding } = withDomCache(() => stakeOf(element, action));
  const isCommit = action.risk.plainly === 'commits' || action.risk.submits?.method === 'POST';
  const fields = action.sitePolicy.isGuarded && isCommit && !aheadOf ? readBack(element, interaction) : undefined;
  return { handle: handleOf(element), stake: { ...stake, fields }, binding: binding + JSON.stringify(fields ?? '') };
}

/** An animation leaves the document as it is, so no seal or ref is disturbed. */
export function pointAt(handle: string): void {
  const element = resolveHandle(handle);
  if (!element) return;
  const surface = surfaceOf(element);
  surface.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  surface.animate([OUTLINE, OUTLINE], OUTLINE_MS);
}
