// Writes recipients into a composer.
import { PosternError } from '../../../actions/errors.ts';
import type { RecipientsHooks } from '../../../actions/profile.ts';
import type { RecipientField } from '../../../actions/recipient-fields.ts';
import { formatRecipient, type Recipient } from '../../shared/sites/addresses.ts';
import { waitFor } from '../dom/timing.ts';
import { setText } from '../input/text-editing.ts';
import { type Composer, partsOf } from '../profile/composers.ts';
import { boxOf, readField } from '../profile/recipients.ts';
import { contentOf, findAll, mismatch, theOne } from '../profile/selectors.ts';
import { isRendered } from '../visibility/index.ts';
import { clickStep } from './steps.ts';

/** How long a site gets to answer one step: to show a field, or to make or remove a chip. */
const STEP_MS = 1000;

/** One recipient field of a composer, for writing. */
export class AddressField {
  constructor(
    private readonly composer: Composer,
    private readonly name: RecipientField,
    private readonly hooks: RecipientsHooks,
    private readonly signal: AbortSignal,
  ) {}

  /** Sites put their own names to addresses that they know, so only the addresses are compared. */
  holds(wanted: readonly Recipient[]): boolean {
    const sorted = (list: readonly Recipient[]): string => String(list.map(({ address }) => address).sort());
    try {
      return sorted(readField(this.composer, this.name, this.hooks)) === sorted(wanted);
    } catch (thrown) {
      if (thrown instanceof PosternError && thrown.code === 'invalid_request') return false;
      throw thrown;
    }
  }

  async write(wanted: readonly Recipient[]): Promise<void> {
    const { submitted, chips } = this.hooks;
    const list = wanted.map(formatRecipient).join(', ');
    if (submitted) return this.#submit(submitted, list);
    if (wanted.length === 0 && this.holds(wanted)) return;
    if (!chips) return setText(await this.#reveal(), list);

    const box = await this.#reveal();
    if (contentOf(box)) await setText(box, '');
    await this.#removeChips(chips);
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
    for (const step of this.hooks.reveal ?? []) {
      const control = !this.#shownBox() && partsOf(this.composer, step).find((each) => isRendered(each));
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

  /** Leaving the box makes the chip. Enter could pick a suggestion instead, or send. */
  async #addChip(recipient: Recipient): Promise<void> {
    const box = await this.#reveal();
    await setText(box, formatRecipient(recipient));
    if (box instanceof HTMLElement) box.blur();
    await waitFor(() => !box.isConnected || !contentOf(box), this.signal, STEP_MS);
  }
}
