// A fill has landed only if the value is still there once the page has had its say.
import { PosternError } from '../../../actions/errors.ts';
import type { ReadBack } from '../../shared/page-calls/input.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { withDomCache } from '../dom/dom-cache.ts';
import { hasTimer, hasTimerSince, markTimers, type TimerMark, waitWhile } from '../dom/page-timers.ts';
import { isTextField, roleOf } from '../dom/roles.ts';
import { isSecret, redact } from '../dom/secrets.ts';
import { nextFrame, sleep, timersSet } from '../dom/timing.ts';
import { activeElement, queryAll } from '../dom/tree.ts';
import { isDisabled, isReadOnly } from '../elements/field-state.ts';
import { sentenceAbout, steadyNameOf } from '../elements/names.ts';
import { isVisible } from '../visibility/index.ts';
import { lastInputMark, noteInput, waitForDomIdle } from './dom-idle.ts';
import { type Edit, NOT_KEPT, outcomeOf, SHOWN_CHARS } from './edit.ts';
import { contentIn, kindOf } from './fields.ts';
import { waitForReattach } from './foreign-frames.ts';
import type { Splice } from './passages.ts';
import { Redraws, saysItSuggests } from './suggestions.ts';
import { announceChoice } from './text-editing.ts';
import { framesValue, keepsValue } from './value-match.ts';

interface Expectation {
  field: Element;
  name: string;
  wanted: string;
  before: string;
  /** Set when only a passage of a text field changes. */
  splice?: Splice;
  /** An editor's edit judges itself. */
  edit?: Edit;
  timers: TimerMark;
  /** The page itself had put the focus there, as an editor that closes on blur does. */
  cameFocused: boolean;
}

/** How long a timer that was already running, or a server behind a socket, has to put a value back. */
const REVERT_MS = 250;
/** The same when the fill itself set one off, which may be a check that waits for a pause in the typing. */
const DEBOUNCE_MS = 550;
/** The same before a click or a key, after which it would be too late to tell. */
const LAST_DEBOUNCE_MS = 1000;

const expectations = new Map<string, Expectation>();
/** Those of the last read-back. `held` is what the field then had. */
let judged = new Map<string, Expectation & { isRefused: boolean; held?: string }>();
let lastWorked: WeakRef<Element> | undefined;
let redraws: Redraws | undefined;
/** When the last field was given its value, on the `performance.now()` clock. */
let filledAt = 0;

/** A field that the agent has clicked has the focus by the agent's doing, and not by the page's. */
export function noteClicked(element: Element): void {
  if (isTextField(element)) lastWorked = new WeakRef(element);
}

function fieldName(field: Element): string {
  return withDomCache(() => steadyNameOf(field, roleOf(field)));
}

export function expectValue(ref: string, field: Element, wanted: string, splice?: Splice): void {
  const cameFocused = activeElement() === field && lastWorked?.deref() !== field;
  const before = isTextField(field) ? field.value : '';
  expectations.set(ref, { field, name: fieldName(field), wanted, before, splice, timers: markTimers(), cameFocused });
  if (!cameFocused) lastWorked = new WeakRef(field);
  filledAt = performance.now();
  redraws?.stop();
  redraws = isTextField(field) ? new Redraws() : undefined;
}

export function expectEdit(ref: string, edit: Edit): void {
  Object.assign(expectations.get(ref) ?? {}, { edit });
}

/** Before the next field is touched, so that harm to a neighbour is laid at the right door. */
export async function checkEdit(ref: string, signal: AbortSignal): Promise<void> {
  await waitForDomIdle(undefined, signal);
  await expectations.get(ref)?.edit?.check();
}

/** Leaves the field that was filled last, whose suggestions may lie over the next. Says whether there was one to leave. */
export function leaveLastWorked(next: Element): boolean {
  const field = lastWorked?.deref();
  if (!(field instanceof HTMLElement) || field === next || activeElement() !== field) return false;
  field.blur();
  return true;
}

/** For the timers that were set since this field was filled, counting from when the last one was. */
function outwaitDebounce({ timers }: Expectation, hasSequel?: boolean): Promise<void> {
  const mark = { ...timers, at: filledAt };
  return waitWhile(() => hasTimerSince(mark, DEBOUNCE_MS, hasSequel ? LAST_DEBOUNCE_MS : DEBOUNCE_MS));
}

/** Many pages take a value only when the field is left. A field that suggests must stay, or its list would close. */
export async function commitField(ref: string, signal: AbortSignal): Promise<void> {
  const expectation = expectations.get(ref);
  if (!expectation) return;
  const { field, cameFocused } = expectation;
  if (!isTextField(field) || expectation.edit || cameFocused || saysItSuggests(field)) return;
  await outwaitDebounce(expectation);
  await waitForReattach();
  if (signal.aborted || activeElement() !== field || redraws?.showListAt(field)) return;
  noteInput();
  field.blur();
  if (activeElement() === document.body) field.focus({ preventScroll: true });
}

/** Only to read: a page that draws its form anew has the value in a new element. */
function fieldNow({ field, name }: Expectation): Element | undefined {
  if (field.isConnected) return field;
  const alike = queryAll(document, field.localName).filter(
    (each) => kindOf(each) && fieldName(each) === name && isVisible(each),
  );
  return alike.length === 1 ? alike[0] : alike.find(({ id }) => id && id === field.id);
}

/** A field that completes a word selects the part that it added, for the next key to replace. */
function isCompleted(field: Element, wanted: string): boolean {
  if (!isTextField(field) || !wanted || field.selectionEnd !== field.value.length) return false;
  return field.value.slice(0, field.selectionStart ?? 0).toLowerCase() === wanted.toLowerCase();
}

function hasLanded(field: Element, { wanted, before, splice }: Expectation): boolean {
  const [kind, holds] = [kindOf(field), contentIn(field)];
  if (splice && field instanceof HTMLTextAreaElement) return !outcomeOf(before, splice, holds).refusal;
  if (kind !== 'text') return holds === wanted;
  return keepsValue(wanted, holds) || framesValue(wanted, holds, before) || isCompleted(field, wanted);
}

/** As things stand, before the page's timers have had their say. */
export function hasExpectedValue(ref: string): boolean {
  const expectation = expectations.get(ref);
  return expectation !== undefined && hasLanded(expectation.field, expectation);
}

function shown(field: Element, content: string | undefined): string | undefined {
  const text = content === undefined || isSecret(field) ? undefined : redact(content);
  return text && text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS).toWellFormed()}…` : text;
}

function judgeEdit(ref: string, field: Element, edit: Edit): ReadBack {
  const { refusal, holds, remark } = edit.review();
  const sentence = refusal && sentenceAbout(field, refusal);
  return { ref, holds: shown(field, holds), refusal: sentence, remark, replaced: edit.replaced };
}

function judge(ref: string, expectation: Expectation): ReadBack {
  const { wanted, before, splice, edit } = expectation;
  if (edit) return judgeEdit(ref, expectation.field, edit);
  const field = fieldNow(expectation);
  const read = field ?? expectation.field;
  const content = contentIn(read);
  const holds = shown(read, content === wanted ? undefined : content);
  if (!hasLanded(read, expectation)) return { ref, holds, refusal: sentenceAbout(read, NOT_KEPT) };
  const replaced = splice || isSecret(read) ? undefined : before.length;
  if (!field) return { ref, holds, replaced, remark: 'took the value and was then removed' };
  const complaint = 'validationMessage' in field && !isSecret(field) ? String(field.validationMessage) : '';
  return { ref, holds, replaced, remark: complaint ? `is invalid: ${redact(complaint)}` : undefined };
}

/** One wait for all the fields. */
export async function readBack({ refs, hasSequel, hasUsedSocket }: ParamsOf<'readBack'>): Promise<ReadBack[]> {
  redraws?.stop();
  const first = expectations.get(refs[0] ?? '');
  const last = lastInputMark();
  if (first) await outwaitDebounce(first, hasSequel);
  if (hasUsedSocket && timersSet() > 0) await sleep(last.at + REVERT_MS - performance.now());
  await waitWhile(() => hasTimer(last, REVERT_MS));
  const readBacks = withDomCache(() =>
    refs.flatMap((ref) => {
      const expectation = expectations.get(ref);
      return expectation ? judge(ref, expectation) : [];
    }),
  );
  judged = new Map(
    readBacks.map(({ ref, refusal }) => {
      const expectation = expectations.get(ref) as Expectation;
      const field = hasSequel && withDomCache(() => fieldNow(expectation));
      return [ref, { ...expectation, isRefused: Boolean(refusal), held: field ? contentIn(field) : undefined }];
    }),
  );
  expectations.clear();
  return readBacks;
}

/** Throws unless each field of the last read-back still has its value. */
export function requireValues(refs: string[]): void {
  for (const ref of refs) {
    const expectation = judged.get(ref);
    const field = expectation && withDomCache(() => fieldNow(expectation));
    if (field && (contentIn(field) === expectation.held || (!expectation.edit && hasLanded(field, expectation))))
      continue;
    throw new PosternError(
      'fill_rejected',
      `${ref} took its value, but ${field ? 'no longer holds it' : 'has gone since'}.`,
      {
        next: 'Do not submit it as it is. Fill it alone, and choose from its suggestions if it has any.',
        page: field && `${ref} holds ${JSON.stringify(shown(field, contentIn(field)) ?? '[secret]')}`,
      },
    );
  }
}

/** Returns undefined if there was nothing to put back, and otherwise whether that worked. */
export async function restoreField(ref: string): Promise<boolean | undefined> {
  const expectation = judged.get(ref);
  judged.delete(ref);
  if (!expectation?.isRefused) return undefined;
  const { edit, before } = expectation;
  if (edit) return edit.restore();
  const field = withDomCache(() => fieldNow(expectation));
  // A ref is never looked up again, so a field that was drawn anew is not written to.
  if (!field || !isTextField(field) || field.value === before) return undefined;
  if (field !== expectation.field || isDisabled(field) || isReadOnly(field)) return false;
  noteInput();
  field.value = before;
  announceChoice(field);
  await nextFrame();
  return field.value === before;
}
