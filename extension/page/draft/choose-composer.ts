// Which composer a `draft` or a `seal` is about, and opening one where there is none.
import { PosternError } from '../../../actions/errors.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import { NEW_WINDOW_EVENT } from '../../shared/page-calls/download.ts';
import type { ComposerChoice, ComposerQuery } from '../../shared/page-calls/sites.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { alternativesOf } from '../../shared/sites/fallbacks.ts';
import { handleOf } from '../dom/handles.ts';
import { parsed, sleep, waitFor } from '../dom/timing.ts';
import { rowsOf } from '../profile/attachments.ts';
import { authorshipOf, forget, isLatestDraft, noteDrafted } from '../profile/authorship.ts';
import {
  alone,
  bodyText,
  type Composer,
  composerAround,
  isReply,
  noComposer,
  openComposers,
} from '../profile/composers.ts';
import { fitToPage } from '../profile/fit.ts';
import { isReceived } from '../profile/gate.ts';
import { destinationOf, subjectOf } from '../profile/message.ts';
import { isAddressed } from '../profile/recipients.ts';
import { findAll, soleValue } from '../profile/selectors.ts';
import { resolveRef } from '../refs/refs.ts';
import { isRendered } from '../visibility/index.ts';
import { holdsOwnersWords } from './body.ts';
import { clickStep, hover } from './steps.ts';

const CONTROL_MS = 2000;
const LISTS = ['click', 'orClick'] as const;
/** A new composer gets its signature and quote a moment after its editor. */
const REST_MS = 30;

/** What was open before the last opener was clicked in this document. */
let opening: { before: Map<Element, string>; message?: Element } | undefined;

function which(count: number): PosternError {
  return new PosternError('invalid_request', `ref: ${count} composers are open.`, {
    next: 'Take a `snapshot`, and give the `ref` of the editor that you mean.',
  });
}

function messagesOf(profile: SiteProfile): Element[] {
  return findAll(document, fitToPage(profile, 'open.message').open?.message);
}

function messageAround(profile: SiteProfile, element: Element): Element | undefined {
  return messagesOf(profile).find((message) => message.contains(element));
}

function threadOf({ acknowledgement }: SiteProfile, message: Element): string | undefined {
  return acknowledgement.type === 'log' ? soleValue(acknowledgement.key, message) : undefined;
}

function composerAtRef({ profile, as }: ComposerQuery, element: Element): Composer | undefined {
  const around = composerAround(profile, element);
  const message = messageAround(profile, element);
  // A composer may be inside the message that it answers, or its root may reach around the messages.
  if (around && !(message && around.root.contains(message))) return around;
  if (!message) {
    throw new PosternError('invalid_request', 'ref: it is in neither a composer nor an open message.', {
      next: 'Open the message with `activate`, then call `draft` with `as` and no `ref`.',
    });
  }
  const thread = threadOf(profile, message);
  return openComposers(profile).find((composer) => {
    if (thread) return destinationOf(composer).thread === thread;
    const { opened } = authorshipOf(composer);
    return opened?.message === message && opened.as === (as ?? 'reply');
  });
}

function chooseChat({ profile, as }: ComposerQuery, composers: Composer[]): Composer {
  const fitting = composers.filter((composer) => !as || isReply(composer) === (as !== 'new'));
  const chosen = fitting.length === 1 ? fitting[0] : fitting.find(isLatestDraft);
  if (chosen) return chosen;
  if (composers.length === 0) throw noComposer(profile);
  if (fitting.length > 1) throw which(fitting.length);
  throw new PosternError('invalid_request', `as: no composer for "${as}" is open.`, {
    next: 'To answer in a thread, give the `ref` of something in its message.',
  });
}

/** A composer that holds words, or other recipients or another subject, is for some other message. */
function isSpare(composer: Composer, sets: ComposerQuery['sets']): boolean {
  return !holdsOwnersWords(composer) && !(sets?.to && isAddressed(composer)) && !(sets?.subject && subjectOf(composer));
}

function isEmpty(composer: Composer): boolean {
  const holdsAny = isReply(composer) || authorshipOf(composer).body?.text || rowsOf(composer).length > 0;
  return !holdsAny && isSpare(composer, { to: true, subject: true });
}

function chooseMail({ profile, as, sets }: ComposerQuery, composers: Composer[]): Composer | undefined {
  const latest = composers.find(isLatestDraft);
  if (latest && (!as || (as !== 'new' && authorshipOf(latest).opened?.as === as))) return latest;
  const replies = composers.filter(isReply);
  if (as === 'reply' && replies.length === 1 && !replies.some((each) => authorshipOf(each).opened)) return replies[0];

  const [only] = composers.length === 1 ? composers : [];
  const leavesPage = profile.open?.new?.go !== undefined;
  if (only && !as && (leavesPage || isSpare(only, sets))) return only;
  if (only && as === 'new' && isEmpty(only)) return only;
  if (as === 'new' && leavesPage && composers.some((each) => !isLatestDraft(each) || holdsOwnersWords(each))) {
    throw new PosternError('not_editable', 'Starting a new message here would discard the one that is open.', {
      next: 'Leave out `as` to write in that one, or `open` the site in another tab.',
    });
  }
  return undefined;
}

/** Changes nothing. Returns undefined where the ref is in a frame that only shows a message or an editor. */
export async function chooseComposer(query: ComposerQuery): Promise<ComposerChoice | undefined> {
  await parsed();
  const { profile, ref, as } = query;
  const composers = openComposers(profile);
  if (frameElement && composers.length === 0) return undefined;
  const alwaysThere = !profile.open?.new;
  const chosen = ref
    ? composerAtRef(query, resolveRef(ref))
    : (alwaysThere ? chooseChat : chooseMail)(query, composers);
  return chosen ? { handle: handleOf(alone(chosen).root) } : { open: as ?? (ref ? 'reply' : 'new') };
}

export function composerToSeal({ profile, ref }: ComposerQuery): string | undefined {
  const composers = openComposers(profile);
  if (frameElement && composers.length === 0) return undefined;
  if (composers.length === 0) throw noComposer(profile);
  const only = composers.length === 1 ? composers[0] : undefined;
  const chosen = ref ? composerAround(profile, resolveRef(ref)) : (only ?? composers.find(isLatestDraft));
  if (chosen) return handleOf(alone(chosen).root);
  if (!ref) throw which(composers.length);
  throw new PosternError(
    'invalid_request',
    `ref: on ${profile.name} only a message can be sealed, and this is not in a composer.`,
  );
}

/** The control in the message itself, or for the last message, one that is in no message. */
function openerControl(profile: SiteProfile, hook: string, message: Element | undefined): Element | undefined {
  const messages = messagesOf(profile).filter((each) => isRendered(each));
  const controls = findAll(document, hook).filter((control) => isRendered(control) && !isReceived(profile, control));
  const own = controls.findLast((control) => message?.contains(control));
  const isLater = (other: Element): boolean =>
    message?.compareDocumentPosition(other) === Node.DOCUMENT_POSITION_FOLLOWING;
  if (own || messages.some(isLater)) return own;
  return controls.findLast((control) => !messages.some((each) => each.contains(control)));
}

/** One menu is open at a time, and it may be drawn anywhere. */
function menuItem(profile: SiteProfile, hook: string): Element | undefined {
  return findAll(document, hook).findLast((item) => isRendered(item) && !isReceived(profile, item));
}

function stateOf(composer: Composer): string {
  return JSON.stringify(destinationOf(composer));
}

/** Returns the address on this site that the click would have opened in a new window. */
function clickWithoutWindow(profile: SiteProfile, control: Element): string | undefined {
  let address: string | undefined;
  const take = (offer: Event): void => {
    const given = String((offer as CustomEvent).detail);
    const url = given && URL.canParse(given, document.baseURI) ? new URL(given, document.baseURI) : undefined;
    if (!url?.href.startsWith(`${window.origin}/`)) return;
    offer.preventDefault();
    if (profile.composer.windowParameter) url.searchParams.delete(profile.composer.windowParameter);
    address = url.href;
  };
  addEventListener(NEW_WINDOW_EVENT, take);
  try {
    clickStep(profile, control);
  } finally {
    removeEventListener(NEW_WINDOW_EVENT, take);
  }
  return address;
}

export async function clickOpener(
  { profile, ref, as }: ParamsOf<'clickOpener'>,
  signal: AbortSignal,
): Promise<string | undefined> {
  const anchor = ref ? resolveRef(ref) : messagesOf(profile).findLast((each) => isRendered(each));
  const message = as !== 'new' && anchor ? messageAround(profile, anchor) : undefined;
  opening = { before: new Map(openComposers(profile).map((each) => [each.root, stateOf(each)])), message };
  if (message) hover(anchor ?? message);
  const controlAt = (list: (typeof LISTS)[number], step: number): Element | undefined =>
    alternativesOf(profile, `open.${as}.${list}[${step}]`)
      .map((hook) => (list === 'orClick' && step > 0 ? menuItem(profile, hook) : openerControl(profile, hook, message)))
      .find(Boolean);
  const list = await waitFor(() => LISTS.find((each) => controlAt(each, 0)), signal, CONTROL_MS);
  for (const step of profile.open?.[as]?.[list ?? 'click']?.keys() ?? []) {
    const control = list && (await waitFor(() => controlAt(list, step), signal, CONTROL_MS));
    if (!control) {
      throw new PosternError('profile_mismatch', `The page offers no control for "${as}" here.`, {
        next: `Open the ${as === 'new' ? 'mailbox' : 'message'} first. If it is open, ask the owner to press "Teach this site" in Postern's popup, or to run \`postern site check\`.`,
      });
    }
    const address = clickWithoutWindow(profile, control);
    if (address) return address;
  }
  return undefined;
}

/** Waits for the composer that an opener brings, in this document or in the one that it led to. */
export async function awaitComposer(
  { profile, as, ms }: ParamsOf<'awaitComposer'>,
  signal: AbortSignal,
): Promise<string | undefined> {
  const isNew = (composer: Composer): boolean => opening?.before.get(composer.root) !== stateOf(composer);
  const fresh = (): Composer[] => (document.readyState === 'complete' ? openComposers(profile).filter(isNew) : []);
  if (!(await waitFor(() => fresh().length > 0, signal, ms))) return undefined;
  await sleep(REST_MS);
  const [composer, ...others] = fresh();
  if (!composer) throw noComposer(profile);
  if (others.length > 0) throw which(others.length + 1);

  forget(composer);
  noteDrafted(composer);
  const authorship = authorshipOf(composer);
  // A thread's composer may come back with the owner's saved words, which are no template.
  const body = profile.composer.channel ? '' : bodyText(composer);
  authorship.opened = { as, message: opening?.message, body, at: performance.now() };
  authorship.subject = subjectOf(composer);
  return handleOf(alone(composer).root);
}
