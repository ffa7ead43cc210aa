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
import { isTextField, roleOf } from '../dom/roles.ts';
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
  rejected,
  sanitised,
} from './fields.ts';
import { waitForReattach } from './foreign-frames.ts';
import { passes } from './hit-target-interceptor.ts';
import { expectValue, hasExpectedValue, leaveLastWorked } from './read-back.ts';
import { scrollIntoReach } from './scroll-into-view.ts';
import { announceChoice, focus, insert, paste, refuseLineBreak, select, textIn } from './text-editing.ts';

/** Longer text is not worth typing out key by key. */
const MOST_TYPED = 200;
const DONE: Remainder = { needs: 'nothing' };

/** Filling a checkbox or a switch clicks it, and is judged as that click. */
function describeField(action: ActionRequest): ActionFacts {
  const field = fieldFor(resolveRef(action.ref));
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

/** An editor that draws only the lines in view can select the rest only through its own shortcut. */
function selectBeyondView(editor: Element): void {
  const modifier = navigator.platform.startsWith('Mac') ? { metaKey: true } : { ctrlKey: true };
  const init = { key: 'a', code: 'KeyA', keyCode: 65, bubbles: true, cancelable: true, composed: true };
  editor.dispatchEvent(new KeyboardEvent('keydown', { ...init, ...modifier }));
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
    const { value } = this.request;
    void startMonitor();
    await waitForReattach();
    if (this.request.mayWait && isUnready(field, value)) return { needs: 'time' };
    const kind = editableKind(field);
    if (field instanceof HTMLSelectElement) return this.#choose(field, optionsNamed(field, value));
    if (kind === 'toggle') return this.#toggle(asState(field, value));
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

  async #begin(wanted: string): Promise<void> {
    const field = this.#field;
    const { state } = hitTest(field);
    if (state !== 'clear')
      await scrollIntoReach(field, state === 'covered' && this.request.follows && leaveLastWorked(field));
    this.#recheck();
    noteInput();
    expectValue(this.#allowed.ref, this.#field, wanted);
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
    const actionPoint = await waitForActionable(field, { stillValid: validityOf(this.#allowed, field) });
    return { needs: 'click', actionPoint, isMixed: contentIn(field) === 'mixed' };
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
    const mayType = !this.#allowed.sitePolicy.profile && text.length <= MOST_TYPED && /^[^\p{Cc}]+$/u.test(text);
    if (!mayType || hasExpectedValue(this.#allowed.ref) || activeElement() !== field) return DONE;
    field.select();
    return { needs: 'typing', actionPoint: this.#actionPoint(), text };
  }

  async #edit(text: string): Promise<Remainder> {
    const editor = this.#field;
    await this.#begin(text);
    await startMonitor();
    await select(editor);
    if (!this.#allowed.sitePolicy.profile) selectBeyondView(editor);
    this.#recheck();
    if (!text) {
      if (textIn(editor)) insert(editor, '');
      return DONE;
    }
    if (text.includes('\n') && (await paste(editor, text))) return DONE;
    return { needs: 'insertion', actionPoint: this.#actionPoint(), text };
  }
}

export function fillField(request: FieldRequest, signal: AbortSignal): Promise<Remainder> {
  return new Filling(request, signal).run();
}
