// Writes recipients into a composer.
import { PosternError } from '../../../actions/errors.ts';
import type { RecipientsHooks } from '../../../actions/profile.ts';
import type { RecipientField } from '../../../actions/recipient-fields.ts';
import { formatRecipient, type Recipient } from '../../shared/sites/addresses.ts';
import { waitFor } from '../dom/timing.ts';
import { EVENT_INIT, offerPaste } from '../input/shortcuts.ts';
import { announceInput, focus, hasFocus, setText } from '../input/text-editing.ts';
import { type Composer, partsOf, refitted } from '../profile/composers.ts';
import { boxOf, readField } from '../profile/recipients.ts';
import { contentOf, findAll, mismatch, theOne } from '../profile/selectors.ts';
import { isRendered } from '../visibility/index.ts';
import { lookUp } from './contacts.ts';
import { clickStep } from './steps.ts';

/** How long a site gets to answer one step: to show a field, or to make or remove a chip. */
const STEP_MS = 1000;

/** A widget may hand the focus on, and then takes only a value that is set. */
async function putText(box: Element, text: string): Promise<void> {
  focus(box);
  if (hasFocus(box) || !(box instanceof HTMLInputElement)) return setText(box, text);
  box.value = text;
  announceInput(box, text);
}

/** A scripted key has no default action, so only the site's own handler for this box hears it. */
function strike(box: Element, key: string, keyCode: number): void {
  for (const type of ['keydown', 'keyup'])
    box.dispatchEvent(new KeyboardEvent(type, { key, code: key, keyCode, which: keyCode, ...EVENT_INIT }));
}

/** The ways to turn an address into a chip, least bold first. Each says whether the box took it, as far as it can tell. */
const CHIP_MAKERS = {
  async blur(box: Element, text: string): Promise<boolean> {
    await putText(box, text);
    if (box instanceof HTMLElement) box.blur();
    return true;
  },
  async paste(box: Element, text: string): Promise<boolean> {
    await putText(box, '');
    return offerPaste(box, text);
  },
  async tab(box: Element, text: string): Promise<boolean> {
    await putText(box, text);
    strike(box, 'Tab', 9);
    return true;
  },
  async enter(box: Element, text: string): Promise<boolean> {
    await putText(box, text);
    if (contentOf(box)) strike(box, 'Enter', 13);
    return true;
  },
};
type ChipMaker = keyof typeof CHIP_MAKERS;

/** The one that last worked in this page. */
let proven: ChipMaker = 'blur';

function sortedAddresses(list: readonly Recipient[]): string[] {
  return list.map(({ address }) => address).sort();
}

/** One recipient field of a composer, for writing. */
export class AddressField {
  constructor(
    private readonly opened: Composer,
    private readonly name: RecipientField,
    private readonly written: RecipientsHooks,
    private readonly signal: AbortSignal,
  ) {}

  private get composer(): Composer {
    return refitted(this.opened);
  }

  private get hooks(): RecipientsHooks {
    return this.composer.profile.composer[this.name] ?? this.written;
  }

  /** Sorted, or undefined while one is half typed. */
  get addresses(): string[] | undefined {
    try {
      return sortedAddresses(readField(this.composer, this.name, this.hooks));
    } catch (thrown) {
      if (thrown instanceof PosternError && thrown.code === 'invalid_request') return undefined;
      throw thrown;
    }
  }

  /** Sites put their own names to addresses that they know, so only the addresses are compared. */
  holds(wanted: readonly Recipient[]): boolean {
    return this.addresses?.join() === sortedAddresses(wanted).join();
  }

  /** Leaves the field as it was, also where its box holds typed addresses. */
  async lookUp(field: RecipientField, name: string): Promise<Recipient> {
    const box = await this.#reveal();
    const typed = contentOf(box);
    return lookUp(box, field, name, this.signal).finally(() => typed && putText(box, typed));
  }

  async write(wanted: readonly Recipient[]): Promise<void> {
    const { submitted, chips } = this.hooks;
    const list = wanted.map(formatRecipient).join(', ');
    if (submitted) return this.#submit(submitted, list);
    if (wanted.length === 0 && this.holds(wanted)) return;
    if (!chips) return setText(await this.#reveal(), list);

    const box = await this.#reveal();
    if (contentOf(box)) await putText(box, '');
    await this.#removeChips(this.hooks.chips ?? chips);
    for (const recipient of wanted) await this.#addChip(recipient);
  }

  #submit(hook: string, list: string): void {
    const holder = theOne(partsOf(this.composer, hook), `composer.${this.name}.submitted`);
    Object.assign(holder, { value: list });
    for (const type of ['input', 'change']) holder.dispatchEvent(new Event(type, { bubbles: true }));
  }

  #shownBox(): Element | undefined {
    const box = boxOf(this.composer, this.name, this.hooks);
    return box && isRendered(box) ? box : undefined;
  }

  async #reveal(): Promise<Element> {
    const controlOf = (step: number): Element | undefined =>
      partsOf(this.composer, this.hooks.reveal?.[step]).find((each) => isRendered(each));
    for (const step of this.hooks.reveal?.keys() ?? []) {
      const control = !this.#shownBox() && controlOf(step);
      if (!control) continue;
      clickStep(this.composer.profile, control);
      // Gmail's collapsed rows open on this event, though they may be unable to take the focus.
      if (!this.#shownBox()) control.dispatchEvent(new FocusEvent('focus'));
      await waitFor(() => this.#shownBox() || !isRendered(control), this.signal, STEP_MS);
    }
    const box = await waitFor(() => this.#shownBox(), this.signal, STEP_MS);
    if (!box) throw mismatch(`\`composer.${this.name}.input\` stays hidden`);
    return box;
  }

  async #removeChips({ chip, remove }: NonNullable<RecipientsHooks['chips']>): Promise<void> {
    const chips = (): Element[] => partsOf(this.composer, chip);
    for (let left = chips(); left[0]; left = chips()) {
      const control = theOne(findAll(left[0], remove), `composer.${this.name}.chips.remove`);
      clickStep(this.composer.profile, control);
      const removed = await waitFor(() => chips().length < left.length, this.signal, STEP_MS);
      if (!removed) throw mismatch(`\`composer.${this.name}.chips.remove\` removes nothing`);
    }
  }

  /** A wrong chip, such as a suggestion that a key picked, is caught when the field is read back. */
  async #addChip(recipient: Recipient): Promise<void> {
    const count = (): number => partsOf(this.composer, this.hooks.chips?.chip).length;
    const before = count();
    const makers = new Set([proven, ...(Object.keys(CHIP_MAKERS) as ChipMaker[])]);
    if (!this.hooks.chips?.enter) makers.delete('enter');
    for (const maker of makers) {
      const box = await this.#reveal();
      if (!(await CHIP_MAKERS[maker](box, formatRecipient(recipient)))) continue;
      const isTaken = (): boolean => (maker === 'paste' ? count() > before : !box.isConnected || !contentOf(box));
      if (!(await waitFor(isTaken, this.signal, STEP_MS))) continue;
      proven = maker;
      return;
    }
  }
}
