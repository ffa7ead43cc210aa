// What a draft needs for formatted text: an editor that takes it, a way in, and a check that it stayed.
import { PosternError } from '../../../actions/errors.ts';
import { CONFIRM_EVENT } from '../../shared/page-protocol.ts';
import { nextFrame, sleep, waitFor } from '../dom/timing.ts';
import { countFormats, fragmentOf, lostFormats, parsed } from '../input/markup.ts';
import { announceInput, paste, select } from '../input/text-editing.ts';
import { type Composer, isPlain, openComposers, partsOf } from '../profile/composers.ts';
import { mismatch } from '../profile/selectors.ts';
import { isRendered } from '../visibility/index.ts';
import { clickStep } from './steps.ts';

const SWITCH_MS = 12_000;
/** An editor gets its content a moment after it becomes editable. */
const REST_MS = 150;

/** The control that a plain editor needs clicked first. Throws if it has none. */
export function richSwitchOf(composer: Composer): Element | undefined {
  if (!isPlain(composer.surface)) return undefined;
  const control = partsOf(composer, composer.profile.composer.body.rich).find((each) => isRendered(each));
  if (control) return control;
  throw new PosternError('fill_rejected', 'This composer takes only plain text.', { next: 'Leave out `format`.' });
}

/** Roundcube warns that formatting may be lost, though plain text has none. No other script runs during the click. */
function clickAndAgree({ profile }: Composer, control: Element): void {
  const agree = (question: Event): void => question.preventDefault();
  addEventListener(CONFIRM_EVENT, agree, { once: true });
  try {
    clickStep(profile, control);
  } finally {
    removeEventListener(CONFIRM_EVENT, agree);
  }
}

export async function switchToRich(composer: Composer, control: Element, signal: AbortSignal): Promise<Composer> {
  const rich = (): Composer | undefined =>
    openComposers(composer.profile).find(
      ({ root, surface }) => root === composer.root && !isPlain(surface) && surface.firstChild,
    );
  clickAndAgree(composer, control);
  if (await waitFor(rich, signal, SWITCH_MS)) await sleep(REST_MS);
  const switched = rich();
  if (!switched) throw mismatch('`composer.body.rich` brings no editor for formatted text');
  return switched;
}

/** A chat's editor knows no block within a block. */
function flatBlocks(html: string): ChildNode[] {
  const body = parsed(html);
  for (const inner of body.querySelectorAll('blockquote > p, li > p, pre > code'))
    inner.replaceWith(...(inner.previousSibling ? [document.createElement('br')] : []), ...inner.childNodes);
  return [...body.childNodes];
}

export async function pasteMarkup({ surface }: Composer, text: string, html: string, range: Range): Promise<void> {
  const before = surface.innerHTML;
  await select(surface, range);
  await paste(surface, text, html);
  // Some editors swallow a paste that no person made, and still take in nodes.
  if (surface.innerHTML === before) {
    range.deleteContents();
    range.insertNode(fragmentOf(document, flatBlocks(html)));
    announceInput(surface, text);
    await nextFrame();
  }
}

export function checkFormats({ surface }: Composer, html: string): void {
  const lost = lostFormats(html, countFormats([surface]), []);
  if (lost.length === 0) return;
  throw new PosternError('fill_rejected', `The site's editor took the text, but cannot take ${lost.join(', ')}.`, {
    next: 'Call `draft` again without that formatting.',
  });
}
