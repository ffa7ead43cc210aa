// Tells a control that a profile does not know from all others, where the owner may always allow it.
import type { SiteProfile } from '../../../actions/profile.ts';
import { mayRemember } from '../../../authz/remembering.ts';
import { widened } from '../../shared/sites/fallbacks.ts';
import { DIALOG } from '../dom/roles.ts';
import { closest } from '../dom/tree.ts';
import { isRendered } from '../visibility/index.ts';
import { accountIfKnown } from './account.ts';
import { rowsOf } from './attachments.ts';
import { bodyText, type Composer, maySendBeMissing, openComposers, partsOf, strangeEditors } from './composers.ts';
import { hasMarkers } from './recognise.ts';
import { contentOf, findAll } from './selectors.ts';

const TELLING = ['role', 'type', 'name', 'href', 'data-qa', 'data-testid', 'data-action', 'act'];
const DEPTH = 12;

function isOffLimits(
  { composer, controls, open, acknowledgement }: SiteProfile,
  element: Element,
  composers: Composer[],
): boolean {
  const row = acknowledgement.type === 'log' ? acknowledgement.row : undefined;
  const places = [
    DIALOG,
    '[role=log], [contenteditable], form:has(textarea, [contenteditable])',
    controls.received,
    open?.message,
    row,
    composer.body.editor,
  ];
  const selector = places.filter(Boolean).join();
  return (
    closest(element, (each) => each.matches(selector) || composers.some(({ root }) => root === each)) !== undefined
  );
}

/** A mail is a draft as soon as it is open, minimised or not. A chat's composer is always there. */
function hasDraft({ composer: hooks }: SiteProfile, composers: Composer[]): boolean {
  const pages = [
    document,
    ...findAll(document, 'iframe').flatMap((frame) => (frame as HTMLIFrameElement).contentDocument ?? []),
  ];
  const others = pages
    .flatMap((page) => findAll(page, hooks.body.editor))
    .filter((editor) => !composers.some(({ root }) => root.contains(editor)));
  const isKept = (editor: Element): boolean => {
    const window = editor.closest(DIALOG) ?? editor.closest(hooks.root) ?? editor;
    return isRendered(window) && (hooks.to !== undefined || contentOf(editor).trim() !== '');
  };
  return (
    others.some(isKept) ||
    composers.some(
      (composer) => hooks.to !== undefined || bodyText(composer).trim() !== '' || rowsOf(composer).length > 0,
    )
  );
}

/** Under a profile that has stopped fitting, an unknown control may well be Send. */
function fits(profile: SiteProfile, composers: Composer[]): boolean {
  const { account, recognise, composer } = profile;
  const isOwnPage = account.page
    ? !recognise || hasMarkers(recognise)
    : accountIfKnown(profile, document) !== undefined;
  const sends = findAll(document, composer.send).filter((each) => isRendered(each));
  return (
    isOwnPage &&
    strangeEditors(profile).length === 0 &&
    sends.every((send) => composers.some(({ root }) => root.contains(send))) &&
    composers.every((each) => maySendBeMissing(each) || partsOf(each, each.profile.composer.send).length > 0)
  );
}

/** Classes are left out, since they change under the pointer. */
function keyOf(element: Element, name: string): string {
  const line: string[] = [];
  for (let at = element.parentElement; at && line.length < DEPTH; at = at.parentElement)
    line.push(at.role ?? at.localName);
  return JSON.stringify([element.localName, name, TELLING.map((each) => element.getAttribute(each)), line]);
}

/** Returns undefined where a click on it may not be remembered. A draft may be outside a frame, so none in one is. */
export function memoryKeyOf(profile: SiteProfile, element: Element, name: string): string | undefined {
  if (!name || window !== top) return undefined;
  const [wide, composers] = [widened(profile), openComposers(profile)];
  const may = mayRemember({
    isOffLimits: () => isOffLimits(wide, element, composers),
    hasDraft: () => hasDraft(wide, composers),
    profileFits: () => fits(profile, composers),
  });
  return may ? keyOf(element, name) : undefined;
}
