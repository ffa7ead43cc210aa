// Reads all that a form would submit.

import { hex } from '@scure/base';
import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { FormReading } from '../../../actions/page-answers.ts';
import type { SealedFile, SubmitForm } from '../../../actions/payload.ts';
import { withoutTokens } from '../../shared/address-tokens.ts';
import { withSource } from '../dom/file-sources.ts';
import { noteSecrets, redact } from '../dom/secrets.ts';
import { shorten } from '../dom/strings.ts';
import { fieldsOf, formAround, type Submission, submissionOf } from '../dom/submission.ts';
import { closest, descendants } from '../dom/tree.ts';
import { controlOf, nameOf } from '../elements/names.ts';
import { readOwnFingerprint } from '../refs/fingerprint.ts';
import { isRendered } from '../visibility/index.ts';
import { contextOf } from './form-context.ts';
import { complaintIn, type ShownField, showFields, stateOf } from './form-fields.ts';
import { groupOf, isSiteLandmark } from './form-group.ts';
import { steadySurroundings } from './harmless-change.ts';

/** The method of a control that only the page's own script gives an effect. Its target is the page. */
const SCRIPT = 'SCRIPT';

type FormState = Omit<FormReading, 'fields'> & { fields: ShownField[] };

const hashes = new WeakMap<File, Promise<string>>();

function submissionBy(control: Element, key: 'Enter' | undefined): Submission | undefined {
  return submissionOf(control, key ?? 'click');
}

function routeOf(control: Element, submission: Submission | undefined): Pick<SubmitForm, 'method' | 'target'> {
  const link = control.closest<HTMLAnchorElement>('a[href]:not([href^="#"], [href=""])');
  const { method, target } = submission ?? { method: 'GET', target: link?.href ?? '' };
  const url = method !== 'DIALOG' && URL.canParse(target) ? new URL(target) : undefined;
  if (!url || url.protocol === 'javascript:') return { method: SCRIPT, target: redact(location.href) };
  url.username = '';
  url.password = '';
  return { method, target: redact(url.href) };
}

/** Part of the intent, which must go on matching those that are stored. So it is no phrase for the owner. */
function labelOfNameless(control: Element): string {
  const { role, name } = controlOf(control);
  return name ? `${role} ${JSON.stringify(shorten(name, 80))}` : `an unnamed ${role}`;
}

/** Only the browser knows what a form-associated custom element holds. Asking runs the page's handlers, so it is rare. */
function customEntries(form: HTMLFormElement | undefined): string[] {
  const names = (form ? fieldsOf(form) : [])
    .filter(({ localName }) => localName.includes('-'))
    .map((each) => each.getAttribute('name'));
  if (names.length === 0) return [];
  const entries = [...new FormData(form)].filter(([name]) => names.some((own) => !own || name.startsWith(own)));
  return entries.map(([name, value]) =>
    JSON.stringify([name, value instanceof File ? [value.name, value.size] : value]),
  );
}

/** Reads all at once, so that it can run again as the click arrives. */
export function stateOfForm(control: Element, key?: 'Enter', { isPointerArriving = false } = {}): FormState {
  noteSecrets();
  const group = groupOf(control, key);
  if (group.fields.length > LIMITS.formFields) {
    throw new PosternError('too_large', `The form has more than ${LIMITS.formFields} fields.`, {
      next: 'Call `handoff` so that the owner can submit it.',
    });
  }
  const submission = submissionBy(control, key);
  const frames = [...descendants(group.container)].filter((each) => each.localName === 'iframe' && isRendered(each));
  const sent = group.fields.filter((field) => !submission || !field.matches(':disabled'));
  // A script can send anything that it has been told, but a search box and another form have their own ends.
  const mayTravel = (field: Element): boolean =>
    !field.isConnected ||
    (!submission &&
      !field.matches('[type=search]') &&
      !closest(field, (each) => isSiteLandmark(each, control)) &&
      (!formAround(field) || !isRendered(field)));
  const { shown, hidden } = showFields([...sent, ...frames], mayTravel);
  const labels = shown.map(({ label }) => label);
  const { address, context } = steadySurroundings(control, contextOf(control, group, labels), isPointerArriving);
  const [then, now] = [address, location.href].map((each) => each.replace(/#(?![/!]).*/s, '')) as [string, string];
  const route = routeOf(control, submission);
  const target =
    route.target === redact(location.href) || route.target === redact(now)
      ? redact(route.method === SCRIPT ? address : then)
      : route.target;
  return {
    ...route,
    // The path stays whole, since a request is matched to its seal by that.
    target: target.replace(/[?#].*/s, (query) => withoutTokens(query)),
    control: nameOf(control) || labelOfNameless(control),
    fields: shown,
    hidden_fields: hidden,
    context: context.shown,
    concealed: [
      then,
      target,
      readOwnFingerprint(control).replace(now, () => then),
      context.whole,
      ...[...group.fields, ...frames, ...group.others].map(stateOf),
      ...customEntries(formAround(control)),
    ],
  };
}

/** The browser would not submit, and a click would then leave a send in doubt for nothing. */
export function refuseIfInvalid(control: Element, key?: 'Enter'): void {
  const { form, submitter } = submissionBy(control, key) ?? {};
  if (!form || submitter?.formNoValidate || Reflect.get(HTMLFormElement.prototype, 'noValidate', form)) return;
  const complaint = complaintIn(fieldsOf(form));
  if (!complaint) return;
  throw new PosternError('invalid_request', 'The browser would not submit this form, because a field is not valid.', {
    next: 'Mend the field with `fill`, or call `handoff` if it is secret. Then `seal` again.',
    page: complaint,
  });
}

async function hash(file: File): Promise<string> {
  return hex.encode(new Uint8Array(await crypto.subtle.digest('SHA-256', await file.arrayBuffer())));
}

async function sealFile(file: File): Promise<SealedFile> {
  const facts = { name: redact(file.name), size: file.size };
  // Only the owner can have chosen a file too large to hold in memory.
  if (file.size > LIMITS.filesBytes) return { ...facts, sha256: null };
  const sha256 = hashes.get(file) ?? hash(file);
  hashes.set(file, sha256);
  return withSource({ ...facts, sha256: await sha256 });
}

export async function withHashes(state: FormState): Promise<FormReading> {
  const fields = state.fields.map(async ({ files, ...field }) =>
    files ? { ...field, files: await Promise.all(files.map(sealFile)) } : field,
  );
  return { ...state, fields: await Promise.all(fields) };
}

export function isSameState(one: FormState, other: FormState): boolean {
  const [files, otherFiles] = [one, other].map(({ fields }) => fields.flatMap((field) => field.files ?? []));
  return (
    JSON.stringify(one) === JSON.stringify(other) && Boolean(files?.every((file, at) => file === otherFiles?.[at]))
  );
}
