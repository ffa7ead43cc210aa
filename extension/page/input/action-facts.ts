// What an action would do to an element, as the owner's policy judges it, and whether that still holds as it happens.
import { PosternError } from '../../../actions/errors.ts';
import type { Interaction, Risk } from '../../../actions/policy.ts';
import { isCoveredBy, mayTouchSecret } from '../../../authz/controls.ts';
import { mayPostByScript, type PressFacts } from '../../../authz/forms.ts';
import { capitalised } from '../../shared/control-phrase.ts';
import {
  type ActionFacts,
  type ActionRequest,
  type AllowedAction,
  ENTER_PRESSES,
} from '../../shared/page-calls/input.ts';
import { withDomCache } from '../dom/dom-cache.ts';
import { handleOf } from '../dom/handles.ts';
import { DIALOG, isTextField } from '../dom/roles.ts';
import { isSecret } from '../dom/secrets.ts';
import { defaultButton, fieldsOf, formAround, type Submission, submissionOf, submittedBy } from '../dom/submission.ts';
import { activeElement, closest, contains } from '../dom/tree.ts';
import { checkedOf, isFilled, shownValue } from '../elements/field-state.ts';
import { describe, nameOf, sentenceAbout } from '../elements/names.ts';
import { noteTouched } from '../elements/touched.ts';
import { classify } from '../profile/gate.ts';
import { memoryKeyOf } from '../profile/memorable.ts';
import { fingerprintOf } from '../refs/fingerprint.ts';
import { resolveRef } from '../refs/refs.ts';
import type { ActionTarget } from './actionability.ts';
import { fieldFor, kindOf } from './fields.ts';
import { plainEffectOf } from './plain-commits.ts';
import { requireValues } from './read-back.ts';

const HOLDS_STATE =
  'input:not([type=checkbox], [type=radio]), :checked, textarea, [contenteditable], [aria-checked=true], [aria-selected=true]';

function submissionBy(element: Element, interaction: Interaction): Submission | undefined {
  if (typeof interaction === 'object') {
    const { key } = interaction;
    return key === 'Enter' || key === 'Space' ? submissionOf(element, key) : undefined;
  }
  return ['click', 'double', 'upload'].includes(interaction) ? submissionOf(element, 'click') : undefined;
}

export function mayPress(element: Element, interaction: Interaction): boolean {
  const how = typeof interaction === 'object' ? interaction.key : interaction;
  const link = closest(element, (each) => each.matches('a[href]'));
  if (link && !/^(#?$|javascript:)/i.test(link.getAttribute('href')?.trim() ?? '')) return false;
  return how === 'Enter' || (['click', 'double', 'Space'].includes(how) && !kindOf(element));
}

function textTakenBy(element: Element): PressFacts['takes'] {
  const isSearch = element.matches('[type=search], [role=searchbox], search *, [role=search] *');
  if (element instanceof HTMLInputElement) return isTextField(element) ? (isSearch ? 'search' : 'line') : undefined;
  const isEditable = element instanceof HTMLElement && element.isContentEditable;
  if (!isEditable && !element.matches('textarea, [role=textbox]')) return undefined;
  return isSearch ? 'search' : 'lines';
}

/** The POST form that the element is in. */
function postAround(element: Element): Submission | undefined {
  const form = formAround(element);
  const submission = form && submittedBy(form, defaultButton(form));
  return submission?.method === 'POST' ? submission : undefined;
}

function mayPost(element: Element, interaction: Interaction): boolean {
  const name = typeof interaction === 'object' ? interaction.key : interaction;
  if (!['Enter', 'Space', 'click', 'double'].includes(name)) return false;
  const post = postAround(element);
  // A key goes to whatever has the focus inside its element.
  const focused = name === 'Enter' ? activeElement() : undefined;
  return mayPostByScript({
    how: typeof interaction === 'object' && interaction.isChord ? 'chord' : name === 'Enter' ? name : 'press',
    takes: textTakenBy(focused && contains(element, focused) ? focused : element),
    isButton: closest(element, (each) => each.matches('button, [type=button], [role=button]')) !== undefined,
    // A form with neither a method nor an action is only there for its script.
    form:
      formAround(element)?.matches('[method], [action]') !== true
        ? undefined
        : { isPost: post !== undefined, hasSubmitButton: post?.submitter !== undefined },
  });
}

/** A profile knows better than any guess what its site's controls do. */
function riskOf(element: Element, { interaction, sitePolicy: { profile, mayAsk, isGuarded } }: ActionRequest): Risk {
  const submission = submissionBy(element, interaction);
  const submits = submission && { method: submission.method, target: submission.target };
  if (profile) return { control: classify(profile, element, interaction), submits };
  const posts = mayAsk && submits?.method !== 'POST' && mayPost(element, interaction);
  return {
    submits,
    mayPost: posts || undefined,
    plainly: isGuarded ? plainEffectOf(element, interaction, posts) : undefined,
  };
}

function touchesSecret(element: Element, { interaction, sitePolicy }: ActionRequest): boolean {
  return !mayTouchSecret(interaction, sitePolicy) && isSecret(element);
}

function refuseSecret(element: Element, action: ActionRequest): void {
  if (!touchesSecret(element, action)) return;
  throw new PosternError('secret_field', sentenceAbout(element, 'holds a secret, which only the owner may enter'));
}

export function contentOf(field: Element): string {
  if (isSecret(field)) return isFilled(field) ? '[secret, filled]' : '[secret, empty]';
  const checked = checkedOf(field);
  return checked === undefined ? (shownValue(field) ?? '') : checked ? 'checked' : 'not checked';
}

/** Tells the fields that the same call is about to fill, with the other radio buttons of their groups. */
export function aboutToChange({ aheadOf = [] }: ActionRequest): (element: Element) => boolean {
  const fields = aheadOf.map((ref) => fieldFor(resolveRef(ref)));
  const groupOf = (each: Element): string | null => (each.matches('[type=radio]') ? each.getAttribute('name') : null);
  const isGrouped = (one: Element, other: Element): boolean =>
    Boolean(groupOf(one)) && groupOf(one) === groupOf(other) && formAround(one) === formAround(other);
  return (element) => fields.some((field) => contains(element, field) || isGrouped(element, field));
}

function carriedBy({ form }: Submission, isLeftOut: (field: Element) => boolean): ActionFacts['carried'] {
  return fieldsOf(form)
    .filter((field) => field.matches('input, select, textarea'))
    .filter(
      (field) => !field.matches(':disabled, [type=hidden], [type=submit], [type=button], [type=reset], [type=image]'),
    )
    .filter((field) => !field.matches('[type=radio]:not(:checked)') && !isLeftOut(field))
    .map((field) => ({
      label: nameOf(field) || field.getAttribute('name') || 'Unnamed field',
      value: contentOf(field),
    }));
}

/** What the owner is shown, since it would or could leave. */
function atStake(element: Element, action: ActionRequest, risk: Risk): ActionFacts['carried'] {
  const { interaction, sitePolicy } = action;
  const isLeftOut = aboutToChange(action);
  const mayRunScript = !sitePolicy.profile && mayPress(element, interaction);
  const native = submissionBy(element, interaction);
  const submission = native ?? (mayRunScript ? postAround(element) : undefined);
  const isEnter = typeof interaction === 'object' && interaction.key === 'Enter';
  const isOwnText = (risk.mayPost || isEnter) && textTakenBy(element) && !(submission && isTextField(element));
  const own =
    isOwnText && !isLeftOut(element) ? [{ label: nameOf(element) || 'Its text', value: contentOf(element) }] : [];
  const implicit = isEnter && native?.submitter !== element && native?.submitter;
  const pressed = implicit ? [{ label: ENTER_PRESSES, value: describe(implicit) }] : [];
  return [...own, ...pressed, ...(submission ? carriedBy(submission, isLeftOut) : [])];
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
export function factsOf(action: ActionRequest, element: Element): ActionFacts {
  refuseSecret(element, action);
  const { mayAsk } = action.sitePolicy;
  const name = nameOf(element);
  const subject = describe(element, name);
  noteTouched(element, name);
  const risk = riskOf(element, action);
  const { profile } = action.sitePolicy;
  const isUnknownClick =
    risk.control === 'unknown' && action.interaction === 'click' && risk.submits?.method !== 'POST';
  const key = profile && isUnknownClick && memoryKeyOf(profile, element, name);
  return {
    risk,
    memorable: key ? { key, label: name } : undefined,
    presses: mayPress(element, action.interaction) ? { page: location.href, control: name } : undefined,
    subject,
    label: name || capitalised(subject),
    isSecret: isSecret(element),
    carried: mayAsk ? atStake(element, action, risk) : [],
    binding: mayAsk ? JSON.stringify([fingerprintOf(element), fieldsAround(element)]) : '',
  };
}

export function describeAction(action: ActionRequest): ActionFacts {
  requireValues(action.holding ?? []);
  return withDomCache(() => factsOf(action, resolveRef(action.ref)));
}

/** Holds while the ref does, and while neither the element nor what receives the event adds to the risk. */
export function validityOf(action: AllowedAction, element: Element): ActionTarget['stillValid'] {
  return (receiver) => {
    resolveRef(action.ref);
    requireValues(action.holding ?? []);
    const isCovered = !touchesSecret(element, action) && isCoveredBy(action.risk, riskOf(element, action));
    if (!isCovered || receiver === element) return isCovered;
    // The button that Enter in a field clicks is covered by the field's own class, unless it sends.
    const isImplicit = typeof action.interaction === 'object' && !contains(element, receiver);
    const received = riskOf(receiver, action);
    if (isImplicit && received.control !== 'sending') received.control = undefined;
    return !touchesSecret(receiver, action) && isCoveredBy(action.risk, received);
  };
}

/** Throws unless the element is still what was allowed. */
export function recheck(allowed: AllowedAction, element: Element): void {
  withDomCache(() => {
    refuseSecret(element, allowed);
    if (validityOf(allowed, element)(element)) return;
    throw new PosternError('element_changed', sentenceAbout(element, 'no longer does what was allowed'));
  });
}
