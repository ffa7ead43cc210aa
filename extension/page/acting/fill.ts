import { type Failure, failureOf, PosternError } from '../../../actions/errors.ts';
import { reach } from '../dom/reach.ts';
import { resolveRef } from '../dom/refs.ts';
import { roleOf } from '../dom/roles.ts';
import { isDisabled, isTextField } from '../dom/state.ts';
import { whileStill } from '../dom/still.ts';
import { activeElement } from '../dom/tree.ts';
import { type Aim, aimAt, takeAim } from './aim.ts';
import {
  announceChoice,
  asState,
  asText,
  contentIn,
  editableKind,
  fieldFor,
  kindOf,
  labelsOf,
  optionsNamed,
  rejected,
  sanitised,
  type Value,
} from './fields.ts';
import { outlastIntrusion } from './foreign-frames.ts';
import { passes } from './guard.ts';
import {
  type Allowed,
  type Description,
  describeIntent,
  type Intent,
  recheck,
  type Terms,
  validityOf,
} from './intent.ts';
import { wake } from './presence.ts';
import { expectValue, holdsValue, leaveLastWorked } from './read-back.ts';
import { reveal } from './reveal.ts';
import { noteInput } from './settle.ts';
import { focus, insert, paste, refuseLineBreak, select, textIn } from './text.ts';

export interface FieldOrder {
  allowed: Allowed;
  value: Value;
  /** On the `Date.now()` clock. */
  deadline: number;
  /** An earlier field of this call has been set. */
  follows: boolean;
  /** The page has not had the time to answer that yet. */
  mayWait: boolean;
}

/** What the worker has still to do with trusted input. */
export type Remainder =
  | { needs: 'nothing' }
  /** Nothing was done: the field may still be getting its options, or be about to be enabled. */
  | { needs: 'time' }
  /** A half-checked box may go to either state, so it is looked at again after its click. */
  | { needs: 'click'; aim: Aim; isMixed: boolean }
  | { needs: 'insertion' | 'typing'; aim: Aim; text: string };

/** Longer text is not worth typing out key by key. */
const MOST_TYPED = 200;
const DONE: Remainder = { needs: 'nothing' };

/** Filling a checkbox or a switch clicks it, and is judged as that click. */
function describeField(intent: Intent): Description {
  const field = fieldFor(resolveRef(intent.ref));
  return describeIntent(intentFor(field, intent), field);
}

/** A field that must be refused does not keep the others from being described. */
export function describeFields({ refs, terms }: { refs: string[]; terms: Terms }): (Description | Failure)[] {
  return whileStill(() =>
    refs.map((ref) => {
      try {
        return describeField({ ref, interaction: 'fill', terms });
      } catch (thrown) {
        return failureOf(thrown, 'not_reachable');
      }
    }),
  );
}

function intentFor<Given extends Intent>(field: Element, intent: Given): Given {
  return kindOf(field) === 'toggle' ? { ...intent, interaction: 'click' } : intent;
}

/** A virtual keyboard's keys, for pages that look at a field only when a key comes up. They name no key. */
function stroke(field: Element, type: 'keydown' | 'keyup', { terms }: Intent): void {
  if (!terms.profile)
    field.dispatchEvent(new KeyboardEvent(type, { key: 'Unidentified', bubbles: true, composed: true }));
}

/** An editor that draws only the lines in view can select the rest only through its own shortcut. */
function selectBeyondView(editor: Element): void {
  const modifier = navigator.platform.startsWith('Mac') ? { metaKey: true } : { ctrlKey: true };
  const init = { key: 'a', code: 'KeyA', keyCode: 65, bubbles: true, cancelable: true, composed: true };
  editor.dispatchEvent(new KeyboardEvent('keydown', { ...init, ...modifier }));
}

function isUnready(field: Element, value: Value): boolean {
  return (
    isDisabled(field) || (field instanceof HTMLSelectElement && !passes(() => optionsNamed(field, value).length >= 0))
  );
}

class Filling {
  readonly #field: Element;
  readonly #allowed: Allowed;
  readonly #order: FieldOrder;
  readonly #signal: AbortSignal;

  constructor(order: FieldOrder, signal: AbortSignal) {
    this.#field = fieldFor(resolveRef(order.allowed.ref));
    this.#allowed = intentFor(this.#field, order.allowed);
    this.#order = order;
    this.#signal = signal;
  }

  async run(): Promise<Remainder> {
    const field = this.#field;
    const { value } = this.#order;
    void wake();
    await outlastIntrusion();
    if (this.#order.mayWait && isUnready(field, value)) return { needs: 'time' };
    const kind = editableKind(field);
    if (field instanceof HTMLSelectElement) return this.#choose(field, optionsNamed(field, value));
    if (kind === 'toggle') return this.#toggle(asState(field, value));
    if (kind === 'editor') return this.#edit(asText(field, value));
    if (kind === 'text' && isTextField(field)) return this.#type(field, asText(field, value));
    return this.#pick(field as HTMLInputElement, sanitised(field as HTMLInputElement, asText(field, value)));
  }

  #recheck(): void {
    this.#signal.throwIfAborted();
    if (Date.now() >= this.#order.deadline) throw new PosternError('timeout', 'The call ran out of time.');
    recheck(this.#allowed, this.#field);
    editableKind(this.#field);
  }

  async #begin(wanted: string): Promise<void> {
    const field = this.#field;
    const { state } = reach(field);
    if (state !== 'clear') await reveal(field, state === 'covered' && this.#order.follows && leaveLastWorked(field));
    this.#recheck();
    noteInput();
    expectValue(this.#allowed.ref, this.#field, wanted);
  }

  /** Taking the focus ends the last field's edit, and the page's answer to that may change this one. */
  #takeFocus(): void {
    focus(this.#field);
    this.#recheck();
  }

  #aim(): Aim {
    return takeAim({ element: this.#field, stillValid: validityOf(this.#allowed, this.#field) }, { x: 0, y: 0 });
  }

  async #choose(list: HTMLSelectElement, options: HTMLOptionElement[]): Promise<Remainder> {
    await this.#begin(labelsOf(options));
    if ([...list.options].every((option) => option.selected === options.includes(option))) return DONE;
    this.#takeFocus();
    if (list.multiple) for (const option of list.options) option.selected = options.includes(option);
    else list.selectedIndex = options[0]?.index ?? -1;
    announceChoice(list);
    return DONE;
  }

  async #pick(input: HTMLInputElement, value: string): Promise<Remainder> {
    await this.#begin(value);
    if (input.value === value) return DONE;
    this.#takeFocus();
    input.value = value;
    announceChoice(input);
    return DONE;
  }

  async #toggle(state: string): Promise<Remainder> {
    const field = this.#field;
    if (state === 'false' && contentIn(field) === 'true' && roleOf(field).endsWith('radio')) {
      throw rejected(field, 'cannot be turned off', { next: 'Fill another radio button of its group with true.' });
    }
    await this.#begin(state);
    if (contentIn(field) === state) return DONE;
    const aim = await aimAt(field, { stillValid: validityOf(this.#allowed, field) });
    return { needs: 'click', aim, isMixed: contentIn(field) === 'mixed' };
  }

  async #type(field: HTMLInputElement | HTMLTextAreaElement, text: string): Promise<Remainder> {
    refuseLineBreak(field, text);
    if (field instanceof HTMLInputElement && field.type === 'number') sanitised(field, text);
    else if (field.maxLength >= 0 && text.length > field.maxLength) {
      throw rejected(field, `takes at most ${field.maxLength} characters, and the value has ${text.length}`);
    }
    await this.#begin(text);
    this.#takeFocus();
    await select(field);
    if (!text && !field.value) return DONE;
    stroke(field, 'keydown', this.#allowed);
    insert(field, text);
    stroke(field, 'keyup', this.#allowed);
    // Some masks take only what comes one key at a time.
    const mayType = !this.#allowed.terms.profile && text.length <= MOST_TYPED && /^[^\p{Cc}]+$/u.test(text);
    if (!mayType || holdsValue(this.#allowed.ref) || activeElement() !== field) return DONE;
    field.select();
    return { needs: 'typing', aim: this.#aim(), text };
  }

  async #edit(text: string): Promise<Remainder> {
    const editor = this.#field;
    await this.#begin(text);
    await wake();
    await select(editor);
    if (!this.#allowed.terms.profile) selectBeyondView(editor);
    this.#recheck();
    if (!text) {
      if (textIn(editor)) insert(editor, '');
      return DONE;
    }
    if (text.includes('\n') && (await paste(editor, text))) return DONE;
    return { needs: 'insertion', aim: this.#aim(), text };
  }
}

export function fillField(order: FieldOrder, signal: AbortSignal): Promise<Remainder> {
  return new Filling(order, signal).run();
}
