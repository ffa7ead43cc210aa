// A fill has landed only if the value is still there once the page has had its say.
import { describe, nameOf } from '../dom/names.ts';
import { isSecret, redact } from '../dom/secrets.ts';
import { isTextField } from '../dom/state.ts';
import { activeElement, queryAll } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
import { delay, timersSet } from './clock.ts';
import { contentIn, kindOf } from './fields.ts';
import { keepsValue } from './landed.ts';
import { sinceInput } from './settle.ts';

export interface ReadBack {
  ref: string;
  /** Why it did not land. */
  refusal?: string;
  /** What the field holds, where that is not the very value given. */
  holds?: string;
  /** What the browser would say on submit, or that the field has gone. */
  remark?: string;
}

interface Expectation {
  field: Element;
  name: string;
  wanted: string;
  /** The page itself had put the focus there, as an editor that closes on blur does. */
  cameFocused: boolean;
}

/** How long a page that uses timers has to put a value back. */
const REVERT_MS = 250;
const SHOWN_CHARS = 200;
const SUGGESTS =
  '[role=combobox], [role=combobox] *, [role=searchbox], [type=search], [list], [aria-autocomplete], [aria-controls], [aria-owns], [aria-haspopup], [autocomplete=off]';

const expectations = new Map<string, Expectation>();
let lastFilled: WeakRef<Element> | undefined;

export function expectValue(ref: string, field: Element, wanted: string): void {
  const cameFocused = activeElement() === field && lastFilled?.deref() !== field;
  expectations.set(ref, { field, name: nameOf(field), wanted, cameFocused });
  if (!cameFocused) lastFilled = new WeakRef(field);
}

/** Many pages take a value only when the field is left. A field that suggests must stay, or its list would close. */
export function commitField(ref: string): void {
  const { field, cameFocused } = expectations.get(ref) ?? {};
  if (!field || !isTextField(field) || activeElement() !== field || cameFocused || field.matches(SUGGESTS)) return;
  field.blur();
  if (activeElement() === document.body) field.focus({ preventScroll: true });
}

/** Only to read: a page that draws its form anew has the value in a new element. */
function successorOf({ field, name }: Expectation): Element | undefined {
  const alike = queryAll(document, field.localName).filter(
    (each) => kindOf(each) && nameOf(each) === name && isVisible(each),
  );
  return alike.length === 1 ? alike[0] : alike.find(({ id }) => id && id === field.id);
}

/** An editor for long text draws only the lines in view. */
function showsPartOf(editor: Element, wanted: string, holds: string): boolean {
  const longest = holds.split('\n').filter((line) => line.trim());
  const lines = new Set(wanted.split('\n'));
  return (
    editor.clientHeight > 2 * innerHeight &&
    longest.length > 0 &&
    longest.every((line) => lines.has(line)) &&
    wanted.trimEnd().endsWith(holds.trimEnd().slice(-20))
  );
}

function hasLanded(field: Element, wanted: string): boolean {
  const [kind, holds] = [kindOf(field), contentIn(field)];
  if (kind === 'text') return keepsValue(wanted, holds);
  return kind === 'editor' ? keepsValue(wanted, holds) || showsPartOf(field, wanted, holds) : holds === wanted;
}

function judge(ref: string, expectation: Expectation): ReadBack {
  const { wanted } = expectation;
  const field = expectation.field.isConnected ? expectation.field : successorOf(expectation);
  const read = field ?? expectation.field;
  const content = contentIn(read);
  const shown = isSecret(read) || content === wanted ? undefined : redact(content);
  const holds = shown && shown.length > SHOWN_CHARS ? `${shown.slice(0, SHOWN_CHARS).toWellFormed()}…` : shown;
  if (!hasLanded(read, wanted)) return { ref, holds, refusal: `The ${describe(read)} did not keep the value.` };
  if (!field) return { ref, holds, remark: 'took the value and was then removed' };
  const complaint = 'validationMessage' in field && !isSecret(field) ? String(field.validationMessage) : '';
  return { ref, holds, remark: complaint ? `is invalid: ${redact(complaint)}` : undefined };
}

/** One wait for all the fields. A document that has never set a timer can put nothing back later. */
export async function readBack(refs: string[]): Promise<ReadBack[]> {
  if (timersSet() > 0) await delay(REVERT_MS - sinceInput());
  const readBacks = refs.flatMap((ref) => {
    const expectation = expectations.get(ref);
    return expectation ? judge(ref, expectation) : [];
  });
  expectations.clear();
  return readBacks;
}
