// The gate: gathers what a profile says of a control, for `authz/controls.ts` to judge.
import type { ControlClass, Interaction } from '../../../actions/policy.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import { RECIPIENT_FIELDS } from '../../../actions/recipient-fields.ts';
import { classOfControl } from '../../../authz/controls.ts';
import { BUILT_IN_PROFILES, isBuiltIn } from '../../shared/sites/built-in.ts';
import { widened } from '../../shared/sites/fallbacks.ts';
import { isTextField } from '../dom/roles.ts';
import { closest, referencedBy } from '../dom/tree.ts';
import { noteWronglyDisabled } from '../elements/field-state.ts';
import { unfitted } from './fit.ts';
import { hasMarkers } from './recognise.ts';
import { contentOf } from './selectors.ts';

const CONTROL_ROLES = 'button link checkbox radio switch option tab treeitem combobox textbox slider'.split(' ');
/** What acts by itself, so that the class of a row or panel around it says nothing about it. */
export const CONTROL = [
  'a[href], button, input, select, textarea, summary, label, iframe, [contenteditable], [onclick], [jsaction]',
  '[tabindex]:not([tabindex="-1"]), [role^=menuitem]',
  ...CONTROL_ROLES.map((role) => `[role=${role}]`),
].join();

/** A sender has no script, so what they write can act only through these. */
const ACTS_NATIVELY =
  'a, area, button, input, select, textarea, label, form, summary, iframe, [onclick], [contenteditable]';

function matchesAny(element: Element, selectors: readonly (string | undefined)[]): boolean {
  return selectors.some((selector) => selector && element.matches(selector));
}

function isWithin(element: Element, selectors: readonly (string | undefined)[]): boolean {
  return closest(element, (each) => matchesAny(each, selectors)) !== undefined;
}

function takesText(element: Element): boolean {
  return isTextField(element) || (element instanceof HTMLElement && element.isContentEditable);
}

function isSending({ composer, controls }: SiteProfile, element: Element): boolean {
  if (isWithin(element, [composer.send, ...controls.sending])) return true;
  const submit = element.closest<HTMLButtonElement>('button, input');
  return /^(submit|image)$/.test(submit?.type ?? '') && Boolean(submit?.form?.querySelector(composer.body.editor));
}

function isComposerField({ composer }: SiteProfile, element: Element): boolean {
  const { root, body, subject, from, alsoToChannel, options, attachments } = composer;
  if (!element.closest(root)) return false;
  const recipients = RECIPIENT_FIELDS.flatMap((name) => [composer[name]?.input, composer[name]?.submitted]);
  const others = [subject, alsoToChannel, options, attachments?.input, from?.selector];
  const isField = element.matches('input, select, textarea') || takesText(element);
  return isWithin(element, [body.editor]) || (isField && matchesAny(element, [...recipients, ...others]));
}

/** Enter turns a typed address into a chip. Anywhere else in a composer it may send. */
function makesChip({ composer }: SiteProfile, element: Element): boolean {
  const boxes = RECIPIENT_FIELDS.map((name) => composer[name]?.chips && composer[name].input);
  return matchesAny(element, boxes) && contentOf(element).trim() !== '';
}

/** Slack edits an old message in an editor of its own. Of any other chat, that is not known. */
function mayRecall({ id, composer }: SiteProfile): boolean {
  return composer.channel !== undefined && !isBuiltIn(id);
}

export function isReceived(profile: SiteProfile, element: Element): boolean {
  return isWithin(element, [widened(unfitted(profile)).controls.received]);
}

function isOwnToggle({ controls: { inReceived, received } }: SiteProfile, element: Element): boolean {
  const toggle = inReceived && element.closest(inReceived);
  if (!toggle || toggle.querySelector(ACTS_NATIVELY)) return false;
  return !toggle.closest(ACTS_NATIVELY)?.closest(received ?? ':root');
}

function listedClass(profile: SiteProfile, element: Element): ControlClass {
  const { browsing, housekeeping } = profile.controls;
  if (isReceived(profile, element)) return isOwnToggle(profile, element) ? 'browsing' : 'unknown';
  const control = closest(element, (each) => matchesAny(each, [CONTROL, ...housekeeping, ...browsing]));
  if (control && matchesAny(control, housekeeping)) return 'housekeeping';
  return control && matchesAny(control, browsing) ? 'browsing' : 'unknown';
}

function isSearchField(profile: SiteProfile, element: Element): boolean {
  return takesText(element) && isWithin(element, profile.controls.search ?? []) && !isReceived(profile, element);
}

function classBy(profile: SiteProfile, target: Element, interaction: Interaction): ControlClass {
  const { root, body } = profile.composer;
  const label = target.closest(CONTROL);
  const element = (label instanceof HTMLLabelElement && label.control) || target;
  return classOfControl(interaction, {
    sends: () => isSending(profile, target) || isSending(profile, element),
    isInEditorFrame: () => Boolean(frameElement?.matches(body.editor) && frameElement.closest(root)),
    isInComposer: () => element.closest(root) !== null,
    isComposerField: () => isComposerField(profile, element),
    isSearchField: () => isSearchField(profile, element),
    isField: () => takesText(element) || element.matches('input, select'),
    makesChip: () => makesChip(profile, element),
    mayRecall: () => mayRecall(profile) && element.closest(root) !== null,
    listed: () => listedClass(profile, element),
    hasOpenMenu: () => element.matches('[aria-haspopup][aria-expanded=true]'),
    highlighted: () => referencedBy(element, 'aria-activedescendant').map((item) => classBy(profile, item, 'click')),
  });
}

/**
 * How the profile sorts doing this to this element. Whatever it does not name is `unknown`, and whatever a built-in
 * profile for this site calls `sending` stays so under an owner's replacement.
 */
export function classify(profile: SiteProfile, target: Element, interaction: Interaction): ControlClass {
  noteWronglyDisabled(profile.controls.enabled);
  const isForThisSite = ({ id, origins, recognise }: SiteProfile): boolean =>
    id === profile.id || origins.includes(window.origin) || (recognise !== undefined && hasMarkers(recognise));
  const sends = (builtIn: SiteProfile): boolean => classBy(widened(builtIn), target, interaction) === 'sending';
  const isMarked = BUILT_IN_PROFILES.some((builtIn) => sends(builtIn) && isForThisSite(builtIn));
  return isMarked ? 'sending' : classBy(widened(unfitted(profile)), target, interaction);
}
