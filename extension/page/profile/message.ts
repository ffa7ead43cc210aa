// Reads all that a composer would send.
import { PosternError } from '../../../actions/errors.ts';
import type { MessageReading } from '../../../actions/page-answers.ts';
import type { MarkupNotes, SendExternal } from '../../../actions/payload.ts';
import type { ValueHook } from '../../../actions/profile.ts';
import { RECIPIENT_FIELDS } from '../../../actions/recipient-fields.ts';
import type { Envelope } from '../../shared/page-calls/sites.ts';
import { formatRecipient } from '../../shared/sites/addresses.ts';
import { alternativesOf } from '../../shared/sites/fallbacks.ts';
import { handleOf } from '../dom/handles.ts';
import { labelsOf } from '../dom/labels.ts';
import { plainText } from '../dom/plain-text.ts';
import { isTextField } from '../dom/roles.ts';
import { checkedOf } from '../elements/field-state.ts';
import { nameOf } from '../elements/names.ts';
import { changedFields } from '../elements/touched.ts';
import { isRendered } from '../visibility/index.ts';
import { readAttachments } from './attachments.ts';
import {
  bodyText,
  type Composer,
  checkBody,
  checkEditor,
  isPlain,
  isReply,
  openComposers,
  partsOf,
  sendControl,
  subjectField,
} from './composers.ts';
import { markupNotes } from './markup.ts';
import { checkMarks, readRecipients } from './recipients.ts';
import { contentOf, findAll, mismatch, scopeOf, soleValue, theOne, theValue, valuesOf } from './selectors.ts';
import { sentMarkup } from './sent-nodes.ts';

type Destination = Pick<SendExternal, 'channel' | 'thread'>;

export function destinationOf(composer: Composer): Destination {
  const { channel, thread } = composer.profile.composer;
  return {
    channel: soleValue(channel, composer.root) || undefined,
    thread: soleValue(thread, composer.root) || undefined,
  };
}

export function channelName(composer: Composer): string | undefined {
  const id = CSS.escape(destinationOf(composer).channel ?? '');
  return alternativesOf<ValueHook>(composer.profile, 'composer.channelName')
    .map((hook) => soleValue({ ...hook, selector: hook.selector?.replaceAll('{channel}', () => id) }, composer.root))
    .find(Boolean);
}

export function subjectOf(composer: Composer): string | undefined {
  const { defaultSubject } = composer.profile.composer;
  const field = subjectField(composer);
  const typed = field && contentOf(field);
  return typed || !defaultSubject ? typed : theValue(defaultSubject, composer.root, 'composer.defaultSubject');
}

function readConversation(composer: Composer): Partial<Envelope> {
  const { root, profile } = composer;
  const hooks = profile.composer;
  const { channel, thread } = destinationOf(composer);
  if (hooks.channel && !channel) throw mismatch('`composer.channel` names no single conversation');
  const named = hooks.channel?.in === 'near' && scopeOf(hooks.channel, root);
  if (named && openComposers(profile).some((other) => other.root !== root && named.contains(other.root))) {
    throw new PosternError('profile_mismatch', "Several composers are under one conversation's name.", {
      next: 'Close the others, such as a thread or a message that is being edited.',
    });
  }
  if (hooks.thread && !thread && (isReply(composer) || valuesOf(hooks.thread, root).length > 1)) {
    throw mismatch('`composer.thread` names no single thread');
  }
  const boxes = partsOf(composer, hooks.alsoToChannel);
  const box = hooks.alsoToChannel && (thread || boxes.length > 0) ? theOne(boxes, 'composer.alsoToChannel') : undefined;
  return { channel, channel_name: channelName(composer), thread, also_to_channel: box && checkedOf(box) === true };
}

/** What a person typed or ticked in a field that the profile does not read would leave unseen. */
function checkOtherFields(composer: Composer): void {
  const { composer: hooks, controls } = composer.profile;
  const recipients = RECIPIENT_FIELDS.flatMap((field) => [hooks[field]?.input, hooks[field]?.submitted]);
  const known = [hooks.subject, hooks.alsoToChannel, hooks.options, hooks.from?.selector, ...(controls.search ?? [])];
  const isOther = (field: Element): boolean => ![...known, ...recipients].some((hook) => hook && field.matches(hook));
  const isSet = (field: Element): boolean =>
    isTextField(field) ? field.value.trim() !== '' : checkedOf(field) === true;
  const holdsFile = (input: Element): boolean => Boolean((input as HTMLInputElement).files?.length);
  const hasFile = !hooks.attachments && partsOf(composer, 'input[type=file]').some(holdsFile);
  if (hasFile || partsOf(composer, hooks.unread).some((each) => isRendered(each))) {
    throw mismatch('the composer holds something, such as a file, that no hook reads');
  }
  if (partsOf(composer, 'input, textarea').some((field) => isSet(field) && isRendered(field) && isOther(field))) {
    throw mismatch('the composer has a filled field that no hook reads, not even `composer.options`');
  }
}

/** Who a message is from and for, with its subject and files. Throws wherever the page leaves room for doubt. */
export function readEnvelope(composer: Composer, account: string): Envelope {
  const { from } = composer.profile.composer;
  const recipients = readRecipients(composer);
  checkMarks(composer, recipients, account);
  checkOtherFields(composer);
  const headers = Object.entries(recipients).filter(([field, list]) => list.length > 0 || field === 'to');
  return {
    account,
    account_name: soleValue(composer.profile.account.name, document) || undefined,
    from: from && (theValue(from, composer.root, 'composer.from') || account),
    ...Object.fromEntries(headers.map(([field, list]) => [field, list.map(formatRecipient)])),
    ...readConversation(composer),
    subject: subjectOf(composer),
    attachments: readAttachments(composer).files,
  };
}

/** Whether the page must say what its trimmed quote is, if only that there is none. */
export function mayHaveTrimmed(composer: Composer): boolean {
  const { trimmedMark } = composer.profile.composer.body;
  return !trimmedMark || partsOf(composer, trimmedMark).some((each) => isRendered(each));
}

function trimmedMarkup(composer: Composer): string {
  const { trimmed } = composer.profile.composer.body;
  const values = trimmed ? valuesOf(trimmed, composer.root) : [''];
  if (mayHaveTrimmed(composer)) return theOne(values, 'composer.body.trimmed');
  // A quote that was opened into the editor may stay in its field too, and is sent once.
  const outside = values.filter((markup) => !composer.surface.innerHTML.includes(markup));
  return outside.length === 0 ? '' : theOne(outside, 'composer.body.trimmed');
}

function readBody(composer: Composer): Pick<SendExternal, 'body' | 'markup'> & { notes?: MarkupNotes } {
  const { surface, profile } = composer;
  const hooks = profile.composer.body;
  if (hooks.emoji && findAll(surface, 'img').some((image) => !plainText([image], hooks.emoji))) {
    throw mismatch('`composer.body.emoji` does not say what an image in the body is sent as');
  }
  const trimmed = trimmedMarkup(composer);
  const quote = trimmed ? [new DOMParser().parseFromString(trimmed, 'text/html').documentElement] : [];
  const body = [bodyText(composer), plainText(quote)].filter(Boolean).join('\n\n');
  if (isPlain(surface) && !trimmed) return { body };
  const rich = isPlain(surface) ? [] : [surface];
  const markup = rich.map((editor) => sentMarkup(editor, hooks).innerHTML).join('') + trimmed;
  return { body, markup, notes: markupNotes([...rich, ...quote], hooks) };
}

/** A box that was never ticked alters nothing. A list is always shown, since nothing says which choice is the plain one. */
function readOptions(composer: Composer): SendExternal['options'] {
  const changed = changedFields();
  const options = partsOf(composer, composer.profile.composer.options).flatMap((field) => {
    const checked = checkedOf(field);
    const value = checked === undefined ? contentOf(field).trim() : checked ? 'checked' : 'not checked';
    const isSet = changed.has(field) || (checked ?? value !== '');
    const label = nameOf(field) || labelsOf(field)[0]?.textContent?.trim() || field.getAttribute('name') || 'Option';
    return isSet && !field.matches('[type=hidden]') ? { label, value } : [];
  });
  return options.length > 0 ? options : undefined;
}

function checkSendable({ to, cc = [], bcc = [], channel, body, markup = '', attachments }: SendExternal): void {
  const next = 'Call `draft` with what is missing.';
  if (!channel && [...(to ?? []), ...cc, ...bcc].length === 0) {
    throw new PosternError('invalid_request', 'The draft has no recipient.', { next });
  }
  if (channel && !body.trim() && !markup.includes('<img') && attachments.length === 0) {
    throw new PosternError('invalid_request', 'The draft is empty.', { next });
  }
}

/** All that the composer would send now. */
export function readMessage(composer: Composer, account: string): MessageReading {
  const hooks = composer.profile.composer;
  sendControl(composer);
  const { notes, ...body } = readBody(composer);
  const payload: SendExternal = {
    type: 'SendExternal',
    site: location.origin,
    ...readEnvelope(composer, account),
    ...body,
    options: readOptions(composer),
  };
  checkBody(hooks, payload.body);
  checkEditor(composer);
  checkSendable(payload);
  // Two senders can have one label, so the field's own value is covered too.
  const options = [...partsOf(composer, hooks.options), ...partsOf(composer, hooks.from?.selector)];
  const values = options.map((field) =>
    String(checkedOf(field) ?? ('value' in field ? field.value : contentOf(field))),
  );
  const rows = readAttachments(composer).rows.map(({ element }) => handleOf(element));
  return { payload, notes, concealed: [...values, ...rows] };
}
