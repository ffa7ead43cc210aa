// Types at a terminal's prompt. The value of a terminal is what `fill` has typed there since any other key was pressed.
import type { FieldEntry } from '../../shared/page-calls/input.ts';
import { withDomCache } from '../dom/dom-cache.ts';
import { waitFor } from '../dom/timing.ts';
import { viewOf } from '../elements/drawn-editors.ts';
import { fieldText } from '../elements/field-text.ts';
import type { Edit, Outcome } from './edit.ts';
import { rejected } from './fields.ts';
import { isPassage, spliced, spliceFor } from './passages.ts';
import { offerPaste, pressKey } from './shortcuts.ts';
import { insert } from './text-editing.ts';

const ECHO_MS = 1000;
const graphemes = new Intl.Segmenter();
const typed = new WeakMap<Element, string>();

export class TerminalEdit implements Edit {
  readonly replaced?: number;
  readonly #before: string;
  readonly #text: string;
  #outcome: Outcome = {};

  constructor(
    private readonly field: Element,
    entry: FieldEntry & { value: string },
  ) {
    if (/[\p{Cc}\u2028\u2029]/u.test(entry.value)) {
      throw rejected(field, 'is a terminal, where a line break or a control character would act as a key', {
        next: 'Give one line. To run it, use `press` with Enter.',
      });
    }
    this.#before = typed.get(field) ?? '';
    this.#text = spliced(this.#before, spliceFor(this.#before, entry.value, entry));
    if (!isPassage(entry)) this.replaced = this.#before.length;
  }

  async make(recheck: () => void): Promise<undefined> {
    const { field } = this;
    recheck();
    const isAddition = this.#text.startsWith(this.#before);
    if (!isAddition) for (const _ of graphemes.segment(this.#before)) pressKey(field, 'Backspace');
    const text = isAddition ? this.#text.slice(this.#before.length) : this.#text;
    if (text) this.#send(text);
    typed.set(field, this.#text);
    const done = new AbortController();
    const forget = ({ isTrusted }: Event): void => {
      if (!isTrusted) return;
      typed.delete(field);
      done.abort();
    };
    for (const type of ['keydown', 'paste']) addEventListener(type, forget, { capture: true, signal: done.signal });
    return undefined;
  }

  /** A terminal may take a paste without cancelling it, and then keeps it from going further. */
  #send(text: string): void {
    let isPassedOn = false;
    const note = (): void => {
      isPassedOn = true;
    };
    addEventListener('paste', note);
    const isTaken = offerPaste(this.field, text);
    removeEventListener('paste', note);
    if (!isTaken && isPassedOn) insert(this.field, text);
  }

  async check(): Promise<void> {
    const bare = (text = ''): string => text.replace(/\s/g, '');
    const isEchoed = (): boolean => bare(withDomCache(() => fieldText(this.field)?.text)).includes(bare(this.#text));
    const isSeen =
      !viewOf(this.field)?.querySelector('canvas') && (await waitFor(isEchoed, AbortSignal.any([]), ECHO_MS));
    this.#outcome = isSeen
      ? {}
      : { remark: 'was given the text, but does not show it as text. Look with `read` and `within`' };
  }

  review(): Outcome {
    return this.#outcome;
  }

  /** What a terminal has been sent cannot be called back, and its undo key would stop a program. */
  async restore(): Promise<boolean> {
    return false;
  }
}
