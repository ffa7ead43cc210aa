// What a control plainly does, as "Guard" judges it before the click.
import type { Interaction, Risk } from '../../../actions/policy.ts';
import { commitsFields } from '../../../authz/guard.ts';
import { hasAntiForgeryToken } from '../../shared/address-tokens.ts';
import { DIALOG } from '../dom/roles.ts';
import { ACTING_BUTTON, formAround, submissionOf } from '../dom/submission.ts';
import { closest, contains, descendants } from '../dom/tree.ts';
import { nameOf } from '../elements/names.ts';
import { changedFields } from '../elements/touched.ts';
import { isRendered } from '../visibility/index.ts';

const WIDGET = '[aria-haspopup], [aria-expanded], [aria-pressed], [popovertarget], [role=tab], [role^=menuitem]';
const SEARCH = '[type=search], [role=searchbox], [role=combobox], search *, [role=search] *';
/** Frameworks mark a link that their script takes over. */
const SCRIPTED_LINK = '[onclick], [role=button], [data-method], [data-turbo-method], [data-post], [hx-post], [ping]';

function linkClass(link: HTMLAnchorElement): Risk['plainly'] {
  if (hasAntiForgeryToken(link.href)) return 'acts by link';
  const isPage = link.protocol.startsWith('http') && !/^#?$/.test(link.getAttribute('href')?.trim() ?? '');
  return isPage && !link.matches(SCRIPTED_LINK) ? 'leads on' : undefined;
}

/** The fields that an agent filled in the control's form, or failing that in its dialog or its page. */
function filledWith(control: Element): Element[] {
  const homeOf = (element: Element): unknown =>
    formAround(element) ?? closest(element, (each) => each.matches(`${DIALOG}, tr, [role=row], body`));
  return [...changedFields().keys()].filter(
    (field) => field.isConnected && !field.matches(SEARCH) && homeOf(field) === homeOf(control),
  );
}

function isOnlyButtonAfter(button: Element, filled: Element[]): boolean {
  const last = filled.at(-1);
  if (!last || !(last.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING)) return false;
  const around = closest(button, (each) => contains(each, last));
  const buttons = around
    ? [...descendants(around)].filter((each) => each.matches(ACTING_BUTTON) && isRendered(each))
    : [];
  return buttons.length === 1 && around !== document.body;
}

/** `mayPost` is set for a key that a script is likely to answer with a post. */
export function plainEffectOf(element: Element, interaction: Interaction, mayPost: boolean): Risk['plainly'] {
  const how = typeof interaction === 'object' ? interaction.key : interaction;
  if (!['click', 'double', 'Enter', 'Space'].includes(how)) return undefined;
  const link = closest(element, (each) => each.matches('a[href]'));
  if (link instanceof HTMLAnchorElement && how !== 'Space') return linkClass(link);
  // A form that says how it is sent is judged by that.
  const submission = submissionOf(element, how === 'Enter' || how === 'Space' ? how : 'click');
  if (submission?.form.matches('[method], [action]')) return undefined;
  const filled = filledWith(element);
  const button = closest(element, (each) => each.matches(ACTING_BUTTON));
  if (!button)
    return mayPost && filled.some((field) => contains(field, element) || contains(element, field))
      ? 'commits'
      : undefined;
  const commits = commitsFields({
    name: nameOf(button),
    hasFilledFields: filled.length > 0,
    isWidget: button.matches(WIDGET),
    isDefault: submission !== undefined || isOnlyButtonAfter(button, filled),
  });
  return commits ? 'commits' : undefined;
}
