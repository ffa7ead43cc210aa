// Finds composers and their parts.
import { PosternError } from '../../../actions/errors.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import type { ComposerId } from '../../shared/page-calls/sites.ts';
import { alternativesOf, widened } from '../../shared/sites/fallbacks.ts';
import { sendKeyOf } from '../../shared/sites/send-key.ts';
import { resolveHandle } from '../dom/handles.ts';
import { plainText } from '../dom/plain-text.ts';
import { isRendered, isVisible } from '../visibility/index.ts';
import { fitComposer, unfitted } from './fit.ts';
import { findAll, mismatch, theOne } from './selectors.ts';
import { ownNodes, sentMarkup, sentText } from './sent-nodes.ts';

export interface Composer {
  /** With the hooks that fit this composer in place of those that miss. */
  readonly profile: SiteProfile;
  readonly root: Element;
  /** The textarea or editable element. It may be in a frame, where `instanceof` does not work. */
  readonly surface: HTMLElement;
}

export function isPlain(surface: HTMLElement): surface is HTMLTextAreaElement | HTMLInputElement {
  return surface.matches('textarea, input');
}

function surfaceOf(editor: Element): HTMLElement | undefined {
  const surface = editor instanceof HTMLIFrameElement ? editor.contentDocument?.body : (editor as HTMLElement);
  return surface && (isPlain(surface) || surface.isContentEditable) ? surface : undefined;
}

/** Minimised and closed composers stay in some pages, so only those with a visible editor count. */
export function openComposers(given: SiteProfile): Composer[] {
  const profile = unfitted(given);
  const editorHook = alternativesOf(profile, 'composer.body.editor').find((hook) =>
    findAll(document, hook).some((each) => isRendered(each)),
  );
  return findAll(document, editorHook).flatMap((editor) => {
    const around = (hook: string): Element | null | undefined => editor.parentElement?.closest(hook);
    const rootHook = isRendered(editor) && alternativesOf(profile, 'composer.root').find(around);
    const [root, surface] = rootHook ? [around(rootHook), surfaceOf(editor)] : [];
    if (!editorHook || !rootHook || !root || !surface) return [];
    return { profile: fitComposer(profile, { root, surface, rootHook, editorHook }), root, surface };
  });
}

/** Throws where a root holds several editors, since its other fields could belong to any of them. */
export function alone(composer: Composer): Composer {
  theOne(
    findAll(composer.root, composer.profile.composer.body.editor).filter((each) => isRendered(each)),
    'composer.body.editor',
  );
  return composer;
}

export function composerAround(profile: SiteProfile, element: Element): Composer | undefined {
  const around = openComposers(profile).filter(({ root }) => root.contains(element));
  return around.find(({ root }) => around.every((other) => other.root.contains(root)));
}

/** Which fallbacks fit changes as rows and chips appear. */
export function refitted(composer: Composer): Composer {
  const { profile, root } = composer;
  return (profile.fallbacks && openComposers(profile).find((each) => each.root === root)) || composer;
}

/** The boxes for several lines that show, and that the profile knows neither as an editor nor as part of a composer. */
export function strangeEditors(profile: SiteProfile): Element[] {
  const roots = openComposers(profile).map(({ root }) => root);
  const known = [...(profile.controls.search ?? []), '[role=search]'].join();
  return findAll(
    document,
    'textarea:not([readonly]), [contenteditable]:not([contenteditable=false], [tabindex="-1"])',
  ).filter((box) => isVisible(box) && !box.closest(known) && !roots.some((root) => root.contains(box)));
}

export function isOpen(profile: SiteProfile, root: Element | undefined): boolean {
  return openComposers(profile).some((composer) => composer.root === root);
}

export function composerOf({ profile, handle }: ComposerId): Composer {
  const root = resolveHandle(handle);
  const composer = openComposers(profile).find((each) => each.root === root);
  if (composer) return alone(composer);
  throw new PosternError('stale_ref', 'The composer was closed or minimised.', { next: 'Call `draft` again.' });
}

export function isReply({ profile, root }: Composer): boolean {
  return profile.composer.reply !== undefined && root.matches(profile.composer.reply);
}

/** Leaves out the body, where a quoted message could imitate any hook. */
export function partsOf({ root, surface }: Composer, selector: string | undefined): Element[] {
  return findAll(root, selector).filter((element) => !surface.contains(element));
}

/** What is clicked, or where the key is pressed. */
export function sendControl(composer: Composer): Element {
  if (sendKeyOf(composer.profile)) return composer.surface;
  return theOne(
    partsOf(composer, composer.profile.composer.send).filter((each) => isRendered(each)),
    'composer.send',
  );
}

export function maySendBeMissing(composer: Composer): boolean {
  const { profile } = composer;
  return (
    sendKeyOf(profile) !== undefined || (profile.composer.sendNeedsText === true && bodyText(composer).trim() === '')
  );
}

/** A reply may have none, where the site keeps its subject elsewhere. */
export function subjectField(composer: Composer): Element | undefined {
  const { subject, defaultSubject } = composer.profile.composer;
  const fields = partsOf(composer, subject);
  const mayLack = !subject || (defaultSubject && isReply(composer));
  return mayLack && fields.length === 0 ? undefined : theOne(fields, 'composer.subject');
}

export function noComposer(profile: SiteProfile): PosternError {
  const { composer } = widened(profile);
  const hasParts = findAll(document, `${composer.send}, ${composer.body.editor}`).some((each) => isRendered(each));
  if (hasParts) return mismatch('`composer.root` and `composer.body.editor` find no composer');
  return new PosternError('profile_mismatch', 'No composer is open on this page.', {
    next: 'Open the mailbox or conversation and call `draft`. If a composer is showing, ask the owner to press "Teach this site" in Postern\'s popup, or to run `postern site check`.',
  });
}

export function bodyText({ surface, profile }: Composer): string {
  const { body } = profile.composer;
  return isPlain(surface) ? surface.value : plainText([sentText(surface, body)], body.emoji);
}

function refuse(refusal: { reason: string } | undefined): void {
  if (refusal) throw new PosternError('invalid_request', `The body ${refusal.reason}.`, { next: 'Reword it.' });
}

/** Throws `invalid_request` for a body that the site would not send as a message. */
export function checkBody({ body }: Composer['profile']['composer'], text: string): void {
  refuse(body.refuse?.find(({ pattern }) => pattern && new RegExp(pattern, 'u').test(text)));
}

/** The same for what the editor holds beside its text. */
export function checkEditor({ profile, surface }: Composer): void {
  const { body } = profile.composer;
  const sent = sentMarkup(surface, body);
  refuse(
    body.refuse?.find(
      ({ selector }) => selector && (sent.matches(selector) || ownNodes(sent, selector, body).length > 0),
    ),
  );
}
