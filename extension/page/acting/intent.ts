// What an action would do to an element, as the owner's policy judges it, and whether that still holds as it happens.
import { PosternError } from '../../../actions/errors.ts';
import type { ControlClass } from '../../../actions/policy.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import { strictest } from '../../../authz/strictest.ts';
import { fingerprintOf } from '../dom/fingerprint.ts';
import { handleOf } from '../dom/handles.ts';
import { describe, nameOf } from '../dom/names.ts';
import { DIALOG } from '../dom/reach.ts';
import { resolveRef } from '../dom/refs.ts';
import { isSecret } from '../dom/secrets.ts';
import { checkedOf, isFilled, shownValue } from '../dom/state.ts';
import { whileStill } from '../dom/still.ts';
import { closest, contains } from '../dom/tree.ts';
import { classify, type Interaction } from '../sites/gate.ts';
import type { Target } from './aim.ts';
import { kindOf } from './fields.ts';
import { fieldsOf, formAround, type Submission, submissionOf } from './submission.ts';

/** What the owner has settled for the frame's site. */
export interface Terms {
  profile?: SiteProfile;
  development?: boolean;
  /** The owner may be asked, so the fields around are wanted too. */
  mayAsk: boolean;
}

export interface Intent {
  ref: string;
  interaction: Interaction;
  terms: Terms;
}

/** All that the decision rests on. */
export interface Stakes {
  control?: ControlClass;
  submits?: { method: string; target: string };
}

export interface Description {
  stakes: Stakes;
  /** Set when the page's script may answer with a submit of its own. */
  presses?: { page: string; control: string };
  /** Such as `button "Save"`. */
  subject: string;
  label: string;
  isSecret: boolean;
  /** The fields that a submit would carry. */
  carried: { label: string; value: string }[];
  binding: string;
}

const HOLDS_STATE =
  'input:not([type=checkbox], [type=radio]), :checked, textarea, [contenteditable], [aria-checked=true], [aria-selected=true]';

function submissionBy(element: Element, interaction: Interaction): Submission | undefined {
  if (typeof interaction === 'object') {
    const { key } = interaction;
    return key === 'Enter' || key === 'Space' ? submissionOf(element, key) : undefined;
  }
  return ['click', 'double', 'upload'].includes(interaction) ? submissionOf(element, 'click') : undefined;
}

function mayPress(element: Element, interaction: Interaction): boolean {
  const how = typeof interaction === 'object' ? interaction.key : interaction;
  const link = closest(element, (each) => each.matches('a[href]'));
  if (link && !/^(#?$|javascript:)/i.test(link.getAttribute('href')?.trim() ?? '')) return false;
  return how === 'Enter' || (['click', 'double', 'Space'].includes(how) && !kindOf(element));
}

function stakesOf(element: Element, { interaction, terms: { profile } }: Intent): Stakes {
  const submission = submissionBy(element, interaction);
  const submits = submission && { method: submission.method, target: submission.target };
  return { control: profile && classify(profile, element, interaction), submits };
}

function touchesSecret(element: Element, { interaction, terms }: Intent): boolean {
  const edits = typeof interaction === 'object' || ['fill', 'drag', 'drop'].includes(interaction);
  return edits && !terms.development && isSecret(element);
}

function refuseSecret(element: Element, intent: Intent): void {
  if (!touchesSecret(element, intent)) return;
  throw new PosternError('secret_field', `The ${describe(element)} holds a secret, which only the owner may enter.`);
}

function contentOf(field: Element): string {
  if (isSecret(field)) return isFilled(field) ? '[secret, filled]' : '[secret, empty]';
  const checked = checkedOf(field);
  return checked === undefined ? (shownValue(field) ?? '') : checked ? 'checked' : 'not checked';
}

function carriedBy({ form }: Submission): Description['carried'] {
  return fieldsOf(form)
    .filter((field) => field.matches('input, select, textarea'))
    .filter(
      (field) => !field.matches(':disabled, [type=hidden], [type=submit], [type=button], [type=reset], [type=image]'),
    )
    .filter((field) => !field.matches('[type=radio]:not(:checked)'))
    .map((field) => ({
      label: nameOf(field) || field.getAttribute('name') || 'Unnamed field',
      value: contentOf(field),
    }));
}

function fieldsAround(element: Element): string[] {
  const form = formAround(element);
  const scope = form ?? closest(element, (each) => each.matches(DIALOG)) ?? (element.getRootNode() as Document);
  const fields = new Set([...scope.querySelectorAll(HOLDS_STATE), ...(form ? fieldsOf(form) : [])]);
  return [...fields].map(
    (field) => `${handleOf(field)} ${field.matches('[type=hidden]') ? field.getAttribute('value') : contentOf(field)}`,
  );
}

/** `element` is the ref's, or the field inside it that the action really works. */
export function describeIntent(intent: Intent, element = resolveRef(intent.ref)): Description {
  refuseSecret(element, intent);
  const { mayAsk } = intent.terms;
  const submission = mayAsk ? submissionBy(element, intent.interaction) : undefined;
  const name = nameOf(element);
  const subject = describe(element, name);
  return {
    stakes: stakesOf(element, intent),
    presses: mayPress(element, intent.interaction) ? { page: location.href, control: name } : undefined,
    subject,
    label: name || subject,
    isSecret: isSecret(element),
    carried: submission ? carriedBy(submission) : [],
    binding: mayAsk ? JSON.stringify([fingerprintOf(element), fieldsAround(element)]) : '',
  };
}

function isCoveredBy(allowed: Stakes, { control, submits }: Stakes): boolean {
  const isNoStricter = !control || (allowed.control && strictest([control, allowed.control]) === allowed.control);
  return Boolean(isNoStricter) && (!submits || JSON.stringify(submits) === JSON.stringify(allowed.submits));
}

/** Holds while the ref does, and while neither the element nor what receives the event raises the stakes. */
export function validityOf(intent: Allowed, element: Element): Target['stillValid'] {
  return (receiver) => {
    resolveRef(intent.ref);
    const isCovered = !touchesSecret(element, intent) && isCoveredBy(intent.stakes, stakesOf(element, intent));
    if (!isCovered || receiver === element) return isCovered;
    // The button that Enter in a field clicks is covered by the field's own class, unless it sends.
    const isImplicit = typeof intent.interaction === 'object' && !contains(element, receiver);
    const received = stakesOf(receiver, intent);
    if (isImplicit && received.control !== 'sending') received.control = undefined;
    return !touchesSecret(receiver, intent) && isCoveredBy(intent.stakes, received);
  };
}

/** An intent that the owner's policy has let through, on these stakes. */
export interface Allowed extends Intent {
  stakes: Stakes;
}

/** Throws unless the element is still what was allowed. */
export function recheck(allowed: Allowed, element: Element): void {
  whileStill(() => {
    refuseSecret(element, allowed);
    if (validityOf(allowed, element)(element)) return;
    throw new PosternError('element_changed', `The ${describe(element)} no longer does what was allowed.`);
  });
}
