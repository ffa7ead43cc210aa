// One edit of an editor: it is made, checked against what was meant, and taken back if it went wrong.

import { PosternError } from '../../../actions/errors.ts';
import { capitalised } from '../../shared/control-phrase.ts';
import { redact } from '../dom/secrets.ts';
import { shorten } from '../dom/strings.ts';
import { nextFrame } from '../dom/timing.ts';
import { activeElement } from '../dom/tree.ts';
import { describe } from '../elements/names.ts';
import { type Harm, Neighbours } from './neighbours.ts';
import { landedPart, type Splice, spliced } from './passages.ts';
import { EVENT_INIT, pressShortcut } from './shortcuts.ts';
import { keepsValue } from './value-match.ts';

export interface Outcome {
  /** Why it did not land, as the end of a sentence about the field. */
  refusal?: string;
  next?: string;
  /** What stands in the value's place, where that is not the very value. It is not redacted. */
  holds?: string;
  remark?: string;
}

export const NOT_KEPT = 'did not keep the value';
export const SHOWN_CHARS = 200;
/** An editor may record a paste as several steps. */
const MOST_UNDONE = 3;

/** How a text compares with what a splice should have made of it. */
export function outcomeOf(before: string, splice: Splice, now: string, keeps = keepsValue): Outcome {
  if (now === spliced(before, splice)) return {};
  const part = landedPart(before, now, splice);
  if (part === undefined) return { refusal: 'changed other text than the passage' };
  const isWhole = splice.from === 0 && splice.to === before.length;
  if ((now === before && !isWhole) || !keeps(splice.value, part))
    return { refusal: NOT_KEPT, holds: isWhole ? now : undefined };
  if (isWhole) return { holds: now };
  return { remark: `has the passage as ${JSON.stringify(shorten(redact(part), SHOWN_CHARS))}` };
}

export interface Edit {
  /** How many characters a whole value takes the place of, where that is known. */
  replaced?: number;
  /** Returns text that is left for trusted input to put over the selection. `recheck` runs just before any input. */
  make(recheck: () => void): Promise<string | undefined>;
  /** Throws, once all is put back that can be, if the edit went wrong. One that has done nothing yet may still land. */
  check(): Promise<void>;
  /** Once the page has had its say. It gives no input. */
  review(): Outcome;
  /** Says whether the field and its neighbours are as they were. */
  restore(): Promise<boolean>;
}

export abstract class UndoableEdit implements Edit {
  replaced?: number;
  protected readonly neighbours: Neighbours;
  /** The browser made the edit, so it is in the browser's own history. */
  protected isNative = false;
  readonly #subject: string;

  constructor(protected readonly field: Element) {
    this.neighbours = new Neighbours(field);
    this.#subject = describe(field);
  }

  abstract make(recheck: () => void): Promise<string | undefined>;
  abstract review(): Outcome;
  protected abstract inspect(): Promise<Outcome>;
  protected abstract isAsBefore(): Promise<boolean>;
  /** Differs whenever the field does. */
  protected abstract state(): Promise<string>;
  /** Writes the earlier text again, for an editor whose undo did not bring it back. */
  protected abstract rewrite(): Promise<void>;

  async check(): Promise<void> {
    const outcome = await this.inspect();
    const harm = this.neighbours.harm();
    if (!harm && (!outcome.refusal || (await this.isAsBefore()))) return;
    throw this.#errorOf(outcome, harm, await this.restore());
  }

  async restore(): Promise<boolean> {
    if (await this.#isRestored()) return true;
    if (await this.#undo()) return true;
    if (!this.field.isConnected || this.neighbours.withNewBlocks().length > 1) return false;
    if (!(await this.isAsBefore())) await this.rewrite().catch(() => undefined);
    return this.#isRestored();
  }

  async #isRestored(): Promise<boolean> {
    return !this.neighbours.harm() && (await this.isAsBefore().catch(() => false));
  }

  #historyStep(direction: 'historyUndo' | 'historyRedo'): void {
    const target = activeElement() ?? document.body;
    const isUndo = direction === 'historyUndo';
    if (pressShortcut(target, 'z', !isUndo) || (!isUndo && pressShortcut(target, 'y'))) return;
    const isLeft = target.dispatchEvent(new InputEvent('beforeinput', { inputType: direction, ...EVENT_INIT }));
    if (isLeft && this.isNative) document.execCommand(isUndo ? 'undo' : 'redo');
  }

  /** An undo that does not lead back exactly may have taken the owner's own work with it, so it is redone. */
  async #undo(): Promise<boolean> {
    const state = async (): Promise<string> => `${await this.state().catch(() => '')} ${this.neighbours.harm()?.words}`;
    const step = async (direction: 'historyUndo' | 'historyRedo'): Promise<void> => {
      this.#historyStep(direction);
      await nextFrame();
      await nextFrame();
    };
    let steps = 0;
    for (let last = await state(); steps < MOST_UNDONE; steps++) {
      await step('historyUndo');
      if (await this.#isRestored()) return true;
      const now = await state();
      if (now === last) break;
      last = now;
    }
    for (; steps > 0; steps--) await step('historyRedo');
    return false;
  }

  #errorOf({ refusal, next, holds }: Outcome, harm: Harm | undefined, isRestored: boolean): PosternError {
    const blocks = harm && `${harm.count} ${harm.count === 1 ? 'block' : 'blocks'}`;
    const what = harm
      ? `Editing ${this.#subject} also changed ${blocks} outside it.`
      : `${capitalised(this.#subject)} ${refusal}.`;
    const became = holds === undefined ? undefined : `made it ${JSON.stringify(shorten(redact(holds), SHOWN_CHARS))}`;
    const page = harm?.words ?? became;
    if (isRestored) return new PosternError('fill_rejected', `${what} All is back as it was.`, { next, page });
    return new PosternError(harm ? 'outcome_unknown' : 'fill_rejected', `${what} That could not be undone.`, {
      next: 'Do not save. Look at the page, and tell the owner what changed.',
      page,
    });
  }
}
