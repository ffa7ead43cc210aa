// Fills one field.

import { type Failure, failureOf, PosternError } from '../../../actions/errors.ts';
import type { ActionPoint } from '../../../actions/page-answers.ts';
import type {
  ActionFacts,
  ActionRequest,
  AllowedAction,
  FieldRequest,
  FieldValue,
  Remainder,
} from '../../shared/page-calls/input.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { withDomCache } from '../dom/dom-cache.ts';
import { isTextField, roleOf, type TextField } from '../dom/roles.ts';
import { activeElement } from '../dom/tree.ts';
import { isDisabled } from '../elements/field-state.ts';
import { hitTest } from '../elements/hit-test.ts';
import { resolveRef } from '../refs/refs.ts';
import { factsOf, recheck, validityOf } from './action-facts.ts';
import { registerTarget, waitForActionable } from './actionability.ts';
import { startMonitor } from './activity-monitor.ts';
import { noteInput } from './dom-idle.ts';
import {
  asState,
  asText,
  contentIn,
  editableKind,
  fieldFor,
  kindOf,
  labelsOf,
  optionsNamed,
  refuseFormat,
  refuseSearchOfSecret,
  rejected,
  sanitised,
} from './fields.ts';
import { waitForReattach } from './foreign-frames.ts';
import { isChoiceOwed } from './form-hold.ts';
import { passes } from './hit-target-interceptor.ts';
import { isPassage, type Splice, spliced, spliceFor } from './passages.ts';
import { planEdit } from './plan-edit.ts';
import { expectEdit, expectValue, hasExpectedValue, leaveLastWorked } from './read-back.ts';
import { scrollIntoReach } from './scroll-into-view.ts';
import { asPosition, slideTo } from './slider.ts';
import { announceChoice, focus, insert, refuseLineBreak, select } from './text-editing.ts';

/** Longer text is not worth typing out key by key. */
const MOST_TYPED = 200;
const DONE: Remainder = { needs: 'nothing' };

/** Filling a checkbox or a switch clicks it, and is judged as that click. */
function describeField(action: ActionRequest): ActionFacts {
  const field = fieldFor(resolveRef(action.ref));
  // The owner is not asked about what no answer could make possible.
  if (!kindOf(field)) editableKind(field);
  return factsOf(actionFor(field, action), field);
}

/** A field that must be refused does not keep the others from being described. */
export function describeFields({ refs, sitePolicy }: ParamsOf<'describeFields'>): (ActionFacts | Failure)[] {
  return withDomCache(() =>
    refs.map((ref) => {
      try {
        return describeField({ ref, interaction: 'fill', sitePolicy });
      } catch (thrown) {
        return failureOf(thrown, 'not_reachable');
      }
    }),
  );
}

function actionFor<Given extends ActionRequest>(field: Element, action: Given): Given {
  return kindOf(field) === 'toggle' ? { ...action, interaction: 'click' } : action;
}

/** A virtual keyboard's keys, for pages that look at a field only when a key comes up. They name no key. */
function stroke(field: Element, type: 'keydown' | 'keyup', { sitePolicy }: ActionRequest): void {
  if (!sitePolicy.profile)
    field.dispatchEvent(new KeyboardEvent(type, { key: 'Unidentified', bubbles: true, composed: true }));
}

function isUnready(field: Element, value: FieldValue): boolean {
  return (
    isDisabled(field) || (field instanceof HTMLSelectElement && !passes(() => optionsNamed(field, value).length >= 0))
  );
}

class Filling {
  readonly #field: Element;
  readonly #allowed: AllowedAction;

  constructor(
    private readonly request: FieldRequest,
    private readonly signal: AbortSignal,
  ) {
    this.#field = fieldFor(resolveRef(request.allowed.ref));
    this.#allowed = actionFor(this.#field, request.allowed);
  }

  async run(): Promise<Remainder> {
    const field = this.#field;
    const { entry } = this.request;
    const { value } = entry;
    void startMonitor();
    await waitForReattach();
    if (this.request.mayWait && isUnready(field, value)) return { needs: 'time' };
    const kind = editableKind(field);
    if (kind !== 'editor') refuseFormat(field, entry);
    if (kind !== 'editor' && kind !== 'text' && isPassage(entry))
      throw rejected(field, 'holds no passages', { next: 'Leave out `replace` and `at`.' });
    if (field instanceof HTMLSelectElement) return this.#choose(field, optionsNamed(field, value));
    if (kind === 'toggle') return this.#toggle(asState(field, value));
    if (kind === 'slider') return this.#slide(asPosition(field, asText(field, value)));
    if (kind === 'editor') return this.#edit(asText(field, value));
    if (kind === 'text' && isTextField(field)) return this.#type(field, asText(field, value));
    return this.#pick(field as HTMLInputElement, sanitised(field as HTMLInputElement, asText(field, value)));
  }

  #recheck(): void {
    this.signal.throwIfAborted();
    if (Date.now() >= this.request.deadline) throw new PosternError('timeout', 'The call ran out of time.');
    recheck(this.#allowed, this.#field);
    editableKind(this.#field);
  }

  async #begin(wanted: string, splice?: Splice): Promise<void> {
    const field = this.#field;
    const { state } = hitTest(field);
    if (state !== 'clear')
      await scrollIntoReach(field, state === 'covered' && this.request.follows && leaveLastWorked(field));
    this.#recheck();
    noteInput();
    expectValue(this.#allowed.ref, this.#field, wanted, splice);
  }

  /** Taking the focus ends the last field's edit, and the page's answer to that may change this one. */
  #takeFocus(): void {
    focus(this.#field);
    this.#recheck();
  }

  #actionPoint(): ActionPoint {
    return registerTarget({ element: this.#field, stillValid: validityOf(this.#allowed, this.#field) }, { x: 0, y: 0 });
  }

  async #choose(list: HTMLSelectElement, options: HTMLOptionElement[]): Promise<Remainder> {
    await this.#begin(labelsOf(options));
    const isChosen = [...list.options].every((option) => option.selected === options.includes(option));
    if (isChosen && !isChoiceOwed(list)) return DONE;
    this.#takeFocus();
    if (list.multiple) for (const option of list.options) option.selected = options.includes(option);
    else list.selectedIndex = options[0]?.index ?? -1;
    announceChoice(list);
    return DONE;
  }

  async #pick(input: HTMLInputElement, value: string): Promise<Remainder> {
    await this.#begin(value);
    if (input.value === value && !isChoiceOwed(input)) return DONE;
    this.#takeFocus();
    input.value = value;
    announceChoice(input);
    return DONE;
  }

  async #slide(position: number): Promise<Remainder> {
    await this.#begin(String(position));
    this.#takeFocus();
    await slideTo(this.#field, position, () => this.#recheck());
    return DONE;
  }

  async #toggle(state: string): Promise<Remainder> {
    const field = this.#field;
    if (state === 'false' && contentIn(field) === 'true' && roleOf(field).endsWith('radio')) {
      throw rejected(field, 'cannot be turned off', { next: 'Fill another radio button of its group with true.' });
    }
    await this.#begin(state);
    if (contentIn(field) === state) {
      if (field instanceof HTMLInputElement && isChoiceOwed(field)) announceChoice(field);
      return DONE;
    }
    const actionPoint = await waitForActionable(field, { stillValid: validityOf(this.#allowed, field) });
    return { needs: 'click', actionPoint, isMixed: contentIn(field) === 'mixed' };
  }

  async #type(field: TextField, value: string): Promise<Remainder> {
    const before = field.value;
    refuseSearchOfSecret(field, before, this.request.entry);
    const splice = spliceFor(before, value, this.request.entry);
    const text = spliced(before, splice);
    // Not every kind of one-line field can select a part, and a mask wants to see all of its value.
    const isPartOfArea = isPassage(this.request.entry) && field instanceof HTMLTextAreaElement;
    const typed = isPartOfArea ? splice.value : text;
    refuseLineBreak(field, text);
    if (field instanceof HTMLInputElement && field.type === 'number') sanitised(field, text);
    else if (field.maxLength >= 0 && text.length > field.maxLength) {
      throw rejected(field, `takes at most ${field.maxLength} characters, and the value has ${text.length}`);
    }
    await this.#begin(text, isPassage(this.request.entry) ? splice : undefined);
    this.#takeFocus();
    await select(field);
    if (isPassage(this.request.entry) && field.value !== before) throw rejected(field, 'changed as it got the focus');
    if (isPartOfArea) field.setSelectionRange(splice.from, splice.to);
    if (isPartOfArea ? text === before : !text && !field.value) return DONE;
    stroke(field, 'keydown', this.#allowed);
    insert(field, typed);
    stroke(field, 'keyup', this.#allowed);
    // Some masks take only what comes one key at a time.
    const mayType =
      !isPartOfArea && !this.#allowed.sitePolicy.profile && text.length <= MOST_TYPED && /^[^\p{Cc}]+$/u.test(text);
    if (!mayType || hasExpectedValue(this.#allowed.ref) || activeElement() !== field) return DONE;
    field.select();
    return { needs: 'typing', actionPoint: this.#actionPoint(), text };
  }

  async #edit(value: string): Promise<Remainder> {
    await this.#begin(value);
    await startMonitor();
    const edit = await planEdit(this.#field, { ...this.request.entry, value }, this.#allowed.sitePolicy);
    expectEdit(this.#allowed.ref, edit);
    const text = await edit.make(() => {
      this.#recheck();
      noteInput();
    });
    return text ? { needs: 'insertion', actionPoint: this.#actionPoint(), text } : { needs: 'check' };
  }
}

export function fillField(request: FieldRequest, signal: AbortSignal): Promise<Remainder> {
  return new Filling(request, signal).run();
}
