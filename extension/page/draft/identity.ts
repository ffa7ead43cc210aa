// Chooses which of the account's identities a mail is from.
import { PosternError } from '../../../actions/errors.ts';
import { addressesIn } from '../../shared/sites/addresses.ts';
import { comparable } from '../dom/strings.ts';
import { waitFor } from '../dom/timing.ts';
import { announceChoice } from '../input/text-editing.ts';
import { authorshipOf } from '../profile/authorship.ts';
import { bodyText, type Composer, partsOf } from '../profile/composers.ts';
import { isReceived } from '../profile/gate.ts';
import { findAll, mismatch, soleValue } from '../profile/selectors.ts';
import { isRendered } from '../visibility/index.ts';
import { clickStep } from './steps.ts';

const STEP_MS = 1000;

interface Identity {
  label: string;
  /** Absent for the one that is chosen already. */
  choice?: Element;
}

function currentOf({ profile, root }: Composer, account: string): string {
  return soleValue(profile.composer.from, root) || account;
}

function reveal(composer: Composer): void {
  for (const step of composer.profile.composer.identities?.reveal ?? []) {
    const control = partsOf(composer, step).find((each) => isRendered(each));
    if (control) clickStep(composer.profile, control);
  }
}

/** A menu that is not in its composer is drawn elsewhere once it opens. */
async function choicesOf(composer: Composer, signal: AbortSignal): Promise<Element[]> {
  const { profile } = composer;
  const { choice, reveal: steps = [] } = profile.composer.identities ?? {};
  const inside = partsOf(composer, choice);
  if (inside.length > 0 || !steps.some((step) => partsOf(composer, step).length > 0)) return inside;
  const shown = (): Element[] =>
    findAll(document, choice).filter((each) => isRendered(each) && !isReceived(profile, each));
  reveal(composer);
  await waitFor(() => shown().length > 0, signal, STEP_MS);
  return shown();
}

/** By its whole label, else by its address, else by its name. Throws, listing them, unless that leaves one. */
export async function findIdentity(
  composer: Composer,
  from: string,
  account: string,
  signal: AbortSignal,
): Promise<Identity> {
  const current = currentOf(composer, account);
  const others = (await choicesOf(composer, signal)).flatMap((choice) => {
    const label = soleValue(composer.profile.composer.identities?.address, choice);
    return label && label !== current ? { label, choice } : [];
  });
  const all: Identity[] = [{ label: current }, ...others];
  const bare = (text: string): string => comparable(text.replaceAll('"', ''));
  const [address, ...more] = addressesIn(from);
  const ways = [
    (label: string) => bare(label) === bare(from),
    (label: string) => more.length === 0 && address !== undefined && addressesIn(label).at(-1) === address,
    (label: string) => bare(label.replace(/<.*/, '')) === bare(from),
  ];
  const [first, ...rivals] =
    ways.map((fits) => all.filter(({ label }) => fits(label))).find(({ length }) => length > 0) ?? [];
  if (first && (rivals.length === 0 || !first.choice)) return first;
  throw new PosternError(
    'invalid_request',
    `from: it fits ${first ? 'several' : 'none'} of the account's identities.`,
    {
      next: 'Give one of those listed. Nothing was written.',
      page: all.map(({ label }) => label).join('\n'),
    },
  );
}

export async function chooseIdentity(
  composer: Composer,
  { label, choice }: Identity,
  account: string,
  signal: AbortSignal,
): Promise<void> {
  if (!choice) return;
  const { opened } = authorshipOf(composer);
  const wasTemplate = opened?.body === bodyText(composer);
  if (choice instanceof HTMLOptionElement) {
    choice.selected = true;
    announceChoice(choice.closest('select') ?? choice);
  } else {
    if (!isRendered(choice)) reveal(composer);
    clickStep(composer.profile, choice);
  }
  if (!(await waitFor(() => currentOf(composer, account) === label, signal, STEP_MS)))
    throw mismatch('`composer.identities.choice` does not change `composer.from`');
  // Another identity brings its own signature.
  if (opened && wasTemplate) opened.body = bodyText(composer);
}
