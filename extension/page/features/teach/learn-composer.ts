// Works out a composer's hooks at the instant that the owner sends from it, and tries them.

import { PosternError } from '../../../../actions/errors.ts';
import type { Fallbacks, SiteProfile } from '../../../../actions/profile.ts';
import type { SentByHand } from '../../../shared/page-calls/teaching.ts';
import { addressesIn } from '../../../shared/sites/addresses.ts';
import { alternativesOf, type Finder } from '../../../shared/sites/fallbacks.ts';
import { mended } from '../../../shared/sites/overlay.ts';
import { plainText } from '../../dom/plain-text.ts';
import { ACTING_BUTTON } from '../../dom/submission.ts';
import { nameOf } from '../../elements/names.ts';
import { accountIfKnown } from '../../profile/account.ts';
import { alone, type Composer, isPlain, openComposers, partsOf, sendControl } from '../../profile/composers.ts';
import { readMessage } from '../../profile/message.ts';
import { contentOf, findAll } from '../../profile/selectors.ts';
import { isRendered } from '../../visibility/index.ts';
import { headerOf, isAddressBox, learnRecipients } from './learn-recipients.ts';
import { isTelling, ownSelector, selectorFor } from './selector-for.ts';

type Hooks = SiteProfile['composer'];

/** What the owner did in one composer. */
export interface Writing {
  surface: HTMLElement;
  /** The other fields that they typed in, in order. */
  typed: Element[];
  /** What was in the editor, could not be edited, and went when they typed. */
  hint?: Element;
  /** Absent if they pressed Enter. */
  control?: Element;
  /** The composer came with its document. */
  isPage: boolean;
}

export type LearntComposer = Pick<SentByHand, 'kind' | 'composer' | 'sendLabel' | 'text' | 'mends'>;

const NEARBY = 5;
/** Its label may stand for anything, and one message does not show where the site keeps that. */
const CHIP = {
  selector: '[contenteditable=false]',
  reason: 'holds a chip, such as a mention or a link, that the profile cannot read',
};

function unfit(problem: string): PosternError {
  return new PosternError('profile_mismatch', problem);
}

function required(selector: string | undefined, what: string): string {
  if (!selector) throw unfit(`Nothing tells ${what} from the rest of the page.`);
  return selector;
}

export function textOf(surface: HTMLElement): string {
  return isPlain(surface) ? surface.value : plainText([surface]);
}

/** In the top document: the field itself, or its frame. */
export function editorOf(surface: HTMLElement): Element {
  return surface.ownerDocument.defaultView?.frameElement ?? surface;
}

/** The button that Enter stands for: the only one nearby that submits, or whose markup says "send". */
function sendButtonNear(editor: Element): Element | undefined {
  const saysSend = (button: Element): boolean =>
    [...button.attributes].some(({ value }) => /(^|[^a-z])(send|submit)([^a-z]|$)/i.test(value));
  let scope = editor.parentElement;
  for (let depth = 0; scope && depth < NEARBY; depth++, scope = scope.parentElement) {
    const buttons = findAll(scope, ACTING_BUTTON).filter(
      (button) => isRendered(button) && saysSend(button) && !button.ariaHasPopup,
    );
    if (buttons.length > 0) return buttons.length === 1 ? buttons[0] : undefined;
  }
  return undefined;
}

function around(editor: Element, parts: Element[]): Element {
  let root = editor.parentElement ?? document.body;
  while (root.parentElement && !parts.every((part) => root.contains(part))) root = root.parentElement;
  // A part that tells nothing of itself would be found only by its Send button, which may come and go.
  for (
    let up = root, depth = 0;
    depth < 3 && up.parentElement && up !== document.body;
    up = up.parentElement, depth++
  ) {
    if (!isTelling(ownSelector(up))) continue;
    if (findAll(up, 'textarea, [contenteditable=true]').length <= 1) root = up;
    break;
  }
  // A form submits all its fields, however far from the editor.
  return (root !== document.body && root.closest('form')) || root;
}

/** An address may also have been typed to find a conversation, which is done in another part of the page. */
function isBeside(box: Element, editor: Element): boolean {
  const both = around(editor, [box]);
  return both.matches('form') || !both.querySelector('nav, aside, [role=navigation], [role=log]');
}

function rootHook(root: Element, editor: Element, parts: (string | undefined)[]): string {
  const own = ownSelector(root);
  const byParts = own + parts.flatMap((part) => (part ? `:has(${part})` : [])).join('');
  const candidates = isTelling(own) || root === document.body ? [own, byParts] : [byParts];
  return required(
    candidates.find((each) => editor.parentElement?.closest(each) === root),
    'the composer',
  );
}

/** Files, quotes and the like would show in a list that is empty now. */
function emptyLists(root: Element, surface: Element): string | undefined {
  const lists = findAll(root, 'ul, ol, [role=list], [class*=attach i], [id*=attach i]').filter(
    (list) =>
      list.matches('ul, ol, div, tbody') &&
      list.childElementCount === 0 &&
      !list.textContent?.trim() &&
      !surface.contains(list),
  );
  const selectors = lists
    .filter((list) => isTelling(ownSelector(list)))
    .flatMap((list) => selectorFor(list, root) ?? []);
  return (
    selectors
      .slice(0, 10)
      .map((list) => `${list} > *`)
      .join(', ') || undefined
  );
}

function mailHooks(toBox: Element, subjectBox: Element | undefined, root: Element, editor: Element): Partial<Hooks> {
  const subject = subjectBox && selectorFor(subjectBox, root);
  const sender = findAll(root, 'select, input').find(
    (field) => addressesIn(contentOf(field)).length > 0 && (headerOf(field) === 'from' || field.matches('select')),
  );
  const from = sender && selectorFor(sender, root);
  // An editor's frame keeps a copy of the body in a text area.
  const fields = editor.matches('iframe') ? 'input' : ':is(input, textarea)';
  const marks = `${fields}:not(${['[type=search]', subject, from].filter(Boolean).join(', ')})`;
  return { from: from ? { selector: from } : undefined, ...learnRecipients(toBox, root, marks), subject };
}

function hooksFor({ surface, typed, hint, isPage }: Writing, send: Element | undefined, known?: Element): Hooks {
  const editor = editorOf(surface);
  const boxes = typed.filter(
    (field) => field.isConnected && field !== surface && !field.matches('[type=search], [role=search] *'),
  );
  const toBox = boxes.find((box) => isAddressBox(box) && isBeside(box, editor));
  const subjectBox =
    toBox && boxes.findLast((box) => box !== toBox && !isAddressBox(box) && contentOf(box).trim() !== '');
  const root =
    known ??
    (toBox && isPage ? document.body : around(editor, [send ?? editor, toBox ?? editor, subjectBox ?? editor]));
  const namedSubject = findAll(root, 'input:not([type=hidden])').find((field) => headerOf(field) === 'subject');
  const mail = toBox && mailHooks(toBox, namedSubject ?? subjectBox, root, editor);
  const sendHook = send && required(selectorFor(send, root, 'shown'), 'the Send button');
  const settings = 'select, input[type=checkbox], input[type=radio]';
  return {
    root: known ? '' : rootHook(root, editor, [sendHook, mail?.to?.input]),
    ...mail,
    unread: emptyLists(root, surface),
    body: {
      editor: required(selectorFor(editor, root, 'shown'), 'the editor'),
      insert: !isPlain(surface) && (toBox || editor !== surface) ? 'nodes' : undefined,
      kept: toBox && !isPlain(surface) ? 'blockquote' : undefined,
      refuse: isPlain(surface) ? undefined : [CHIP],
      ignore: hint && isTelling(ownSelector(hint)) ? ownSelector(hint) : undefined,
    },
    options: mail?.from ? `:is(${settings}):not(${mail.from.selector})` : settings,
    send: sendHook ?? 'Enter',
  };
}

function composerWith(profile: SiteProfile, surface: Element): Composer | undefined {
  return openComposers(profile).find((composer) => composer.surface === surface);
}

/** A hook misses where it finds nothing. One that finds something else is left alone: the owner may have taken another way. */
function mendsFor(base: SiteProfile, writing: Writing, learnt: Hooks, send: Element | undefined): Fallbacks {
  const { surface, hint } = writing;
  const editor = editorOf(surface);
  const isFound = (name: string, test: (hook: string) => unknown): boolean => alternativesOf(base, name).some(test);
  const mends: Record<string, Finder | false | undefined> = {
    'composer.body.editor': !isFound('composer.body.editor', (hook) => editor.matches(hook)) && learnt.body.editor,
    'composer.root': !isFound('composer.root', (hook) => editor.parentElement?.closest(hook)) && learnt.root,
  };
  const listed = (): Fallbacks =>
    Object.fromEntries(Object.entries(mends).flatMap(([name, finder]) => (finder ? [[name, [finder]]] : [])));
  const composer = composerWith(mended(base, listed()), surface);
  if (!composer) throw unfit('The composer could not be told from the rest of the page.');
  const hooks = hooksFor(writing, send, composer.root);
  const { to, subject, send: sendHook } = composer.profile.composer;
  const misses = (hook: string | undefined): boolean => hook !== undefined && partsOf(composer, hook).length === 0;
  const missesChips = misses(to?.chips?.chip);
  Object.assign(mends, {
    'composer.send': !partsOf(composer, sendHook).some((each) => isRendered(each)) && hooks.send,
    'composer.subject': misses(subject) && hooks.subject,
    'composer.to.input': misses(to?.input) && hooks.to?.input,
    'composer.to.submitted': misses(to?.submitted) && hooks.to?.submitted,
    'composer.to.chips.chip': missesChips && hooks.to?.chips?.chip,
    'composer.to.chips.address': missesChips && hooks.to?.chips?.address,
    'composer.body.ignore': hint && !isFound('composer.body.ignore', (hook) => hint.matches(hook)) && hooks.body.ignore,
  });
  return listed();
}

/** Reads the message through the hooks as a seal would. A chat's conversation is not known yet. */
function tryOut(profile: SiteProfile, { surface }: Writing, base: SiteProfile | undefined): void {
  const composer = composerWith(profile, surface);
  if (!composer) throw unfit('The composer could not be told from the rest of the page.');
  sendControl(alone(composer));
  if (!profile.composer.to) return;
  try {
    readMessage(composer, (base && accountIfKnown(base, document)) ?? '');
  } catch (thrown) {
    // The press itself may finish a half-typed address.
    if (!(thrown instanceof PosternError) || thrown.code !== 'invalid_request') throw thrown;
  }
}

/** Throws `profile_mismatch`, in words for the owner, where the hooks would not read this composer. */
export function learnComposer(writing: Writing, base: SiteProfile | undefined): LearntComposer {
  const { surface, control } = writing;
  const known = base && composerWith(base, surface);
  const knownSend = known && partsOf(known, known.profile.composer.send).find((each) => isRendered(each));
  const send = control ?? knownSend ?? sendButtonNear(editorOf(surface));
  const isByKey = !send && !base && surface.ownerDocument === document;
  if (!send && !isByKey)
    throw unfit('Postern found no Send button. Send another message with that button, not with Enter.');
  const composer = hooksFor(writing, send);
  if (isByKey && composer.to) throw unfit('Send the mail with its Send button.');
  const mends = base ? mendsFor(base, writing, composer, send) : {};
  tryOut(base ? mended(base, mends) : ({ composer, controls: {}, account: {} } as SiteProfile), writing, base);
  const kind = (base?.composer ?? composer).to ? 'mail' : 'chat';
  return { kind, composer, mends, sendLabel: send ? nameOf(send) : 'Enter', text: textOf(surface) };
}
