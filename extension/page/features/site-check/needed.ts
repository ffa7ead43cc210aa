// Which hooks this page must have, though other pages of the site may lack them.
import type { SiteProfile } from '../../../../actions/profile.ts';
import { RECIPIENT_FIELDS } from '../../../../actions/recipient-fields.ts';
import { widened } from '../../../shared/sites/fallbacks.ts';
import { type Composer, isReply, partsOf } from '../../profile/composers.ts';
import { CONTROL } from '../../profile/gate.ts';
import { findAll } from '../../profile/selectors.ts';
import { isRendered } from '../../visibility/index.ts';

/** A page with no more controls than this beside its composer is a composer's own window. */
const FEW_CONTROLS = 5;

function shows(selector: string | undefined): boolean {
  return findAll(document, selector).some((each) => isRendered(each));
}

function isMailbox(composers: Composer[]): boolean {
  const isOutside = (control: Element): boolean =>
    isRendered(control) && !composers.some(({ root }) => root.contains(control));
  return composers.length === 0 || findAll(document, CONTROL).filter(isOutside).length > FEW_CONTROLS;
}

/** The last step that reveals a field is needed while its box is hidden, and no earlier step can be taken. */
function isStuck(name: string, composer: Composer): boolean {
  return RECIPIENT_FIELDS.some((field) => {
    const { input, reveal = [], submitted } = composer.profile.composer[field] ?? {};
    const isShown = (hook: string | undefined): boolean => partsOf(composer, hook).some((each) => isRendered(each));
    return name === `composer.${field}.reveal[${reveal.length - 1}]` && !submitted && ![input, ...reveal].some(isShown);
  });
}

/** Says why a hook that found nothing is needed here. Returns undefined if it is not. */
export function whyNeeded(name: string, written: SiteProfile, composers: Composer[]): string | undefined {
  const { open = {}, composer, controls } = widened(written);
  const isMail = composer.to !== undefined;
  const replies = [...(open.reply?.click ?? []), ...(open.reply?.orClick ?? [])];
  if (name === 'open.new.click[0]' && isMailbox(composers)) return 'None here, so `draft` could open no composer.';
  if (name === 'open.message' && isMail && shows(controls.received)) return 'A message is showing, but none matches.';
  if (name === 'controls.received' && isMail && shows(open.message) && !document.querySelector('iframe'))
    return 'A message is showing, but its body is not marked.';
  if (
    name === 'open.reply.click[0]' &&
    isMail &&
    shows(open.message) &&
    !replies.some(shows) &&
    !composers.some(isReply)
  )
    return 'A message is showing, but nothing to reply with.';
  if (name === 'acknowledgement.row' && composers.length > 0)
    return 'No message matches, so no send could be confirmed. If the conversation is empty, check in another.';
  if (composers.some((each) => isStuck(name, each))) return 'The field is hidden, and nothing reveals it.';
  return undefined;
}
