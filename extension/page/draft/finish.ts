// Saves or discards a draft, by the site's own controls.
import { PosternError } from '../../../actions/errors.ts';
import type { ParamsOf, ResultOf } from '../../shared/page-protocol.ts';
import { waitFor } from '../dom/timing.ts';
import { forget } from '../profile/authorship.ts';
import { type Composer, composerOf, isOpen, openComposers } from '../profile/composers.ts';
import { isReceived } from '../profile/gate.ts';
import { Notices } from '../profile/notices.ts';
import { findAll, soleValue } from '../profile/selectors.ts';
import { isRendered } from '../visibility/index.ts';
import { clickStep } from './steps.ts';

const QUESTION_MS = 1000;
const DONE_MS = 8000;

/** A composer's title bar can be outside its root. The search ends before it takes in another composer. */
function controlOf({ profile, root, surface }: Composer, hook: string): Element | undefined {
  const others = openComposers(profile).filter((each) => each.root !== root);
  for (let at: Element | null = root; at && !others.some((each) => at?.contains(each.root)); at = at.parentElement) {
    const [control, ...more] = findAll(at, hook).filter(
      (each) => isRendered(each) && !surface.contains(each) && !isReceived(profile, each),
    );
    if (control) return more.length === 0 ? control : undefined;
  }
  return undefined;
}

export async function finishDraft({ how, ...id }: ParamsOf<'finishDraft'>, signal: AbortSignal): Promise<boolean> {
  const composer = composerOf(id);
  const { profile, root } = composer;
  const { click: [first = '', ...questions] = [], notice } = profile.composer[how] ?? {};
  const control = controlOf(composer, first);
  if (!control) {
    throw new PosternError(
      'not_reachable',
      `This composer has no control to ${how} it. What else was given is written.`,
      {
        next: 'Look for another way in a `snapshot`. A window of its own goes with `close`.',
      },
    );
  }
  const notices = new Notices();
  const isDone = (): boolean => (notice ? notices.freshText(notice) !== undefined : !isOpen(profile, root));
  try {
    clickStep(profile, control);
    for (const hook of questions) {
      const answer = await waitFor(() => controlOf(composer, hook), signal, QUESTION_MS);
      if (answer) clickStep(profile, answer);
    }
    const complaint = (): string | undefined => (how === 'save' ? notices.freshText(profile.failure) : undefined);
    await waitFor(() => isDone() || complaint(), signal, DONE_MS);
    if (!isDone() && complaint())
      throw new PosternError('fill_rejected', 'The site did not save the draft.', {
        next: 'Tell the owner.',
        page: complaint(),
      });
    if (!isOpen(profile, root)) forget(composer);
    return isDone();
  } finally {
    notices.stop();
  }
}

export function savedCopyOf(id: ParamsOf<'savedCopyOf'>): ResultOf<'savedCopyOf'> {
  const { profile, root } = composerOf(id);
  const hooks = profile.composer.savedCopy;
  const [number, folder] = [soleValue(hooks?.id, root), soleValue(hooks?.folder, root)];
  if (!hooks || !number) return undefined;
  const go =
    folder && hooks.go.replace('{id}', encodeURIComponent(number)).replace('{folder}', encodeURIComponent(folder));
  return { address: go && new URL(go, location.href).href };
}

export async function removeSavedCopy({ profile }: ParamsOf<'removeSavedCopy'>, signal: AbortSignal): Promise<false> {
  const find = (): Element | undefined =>
    findAll(document, profile.composer.savedCopy?.remove).find(
      (each) => isRendered(each) && !isReceived(profile, each),
    );
  const control = await waitFor(find, signal, DONE_MS);
  if (!control) return false;
  clickStep(profile, control);
  await waitFor(() => false, signal, DONE_MS);
  return false;
}
