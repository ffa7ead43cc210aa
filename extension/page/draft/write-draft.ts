// Writes a draft's fields into its composer.

import { PosternError } from '../../../actions/errors.ts';
import { RECIPIENT_FIELDS } from '../../../actions/recipient-fields.ts';
import type { ComposerId, DraftFields, Recipients, Written } from '../../shared/page-calls/sites.ts';
import type { ParamsOf, ResultOf } from '../../shared/page-protocol.ts';
import type { Recipient } from '../../shared/sites/addresses.ts';
import { redact } from '../dom/secrets.ts';
import { comparable } from '../dom/strings.ts';
import { sleep, waitFor } from '../dom/timing.ts';
import { parsed, textOfMarkup } from '../input/markup.ts';
import { setText } from '../input/text-editing.ts';
import { authorshipOf, noteDrafted } from '../profile/authorship.ts';
import {
  bodyText,
  type Composer,
  checkBody,
  composerOf,
  maySendBeMissing,
  sendControl,
  subjectField,
} from '../profile/composers.ts';
import { normalizeBody } from '../profile/markup.ts';
import { channelName, destinationOf, readEnvelope, subjectOf } from '../profile/message.ts';
import { contentOf } from '../profile/selectors.ts';
import { isRendered } from '../visibility/index.ts';
import { AddressField } from './addressing.ts';
import { planBody } from './body.ts';
import { checkFormats, richSwitchOf, switchToRich } from './formatting.ts';
import { chooseIdentity, findIdentity } from './identity.ts';

/** Gmail may clear recipients that are set this soon after a composer opens. */
const EARLY_MS = 200;
const LANDING_MS = 1000;
const QUOTED = /^(>|-{4,} )/m;
const SIGNATURE_MARK = /^--\s*$/gm;

function rejected(field: string): PosternError {
  return new PosternError('fill_rejected', `The site did not keep \`${field}\` as it was given.`, {
    next: 'See what the composer holds in a `snapshot`, then call `draft` again.',
  });
}

function checkConversation(composer: Composer, conversation: string): void {
  const bare = (name = ''): string => comparable(name).replace(/^[#@]/, '');
  const names = [destinationOf(composer).channel, channelName(composer)];
  if (names.map(bare).includes(bare(conversation))) return;
  throw new PosternError('invalid_request', 'to: here a message goes to the conversation that is open.', {
    next: 'Open the conversation with `activate`, then call `draft` without `to`.',
  });
}

function checkSubject(composer: Composer, subject: string, replace = false): void {
  const field = subjectField(composer);
  const current = subjectOf(composer);
  if ((current ?? '') === subject) return;
  if (!field || !isRendered(field)) {
    throw new PosternError('not_editable', 'This composer does not offer its subject for editing.', {
      next: 'Leave out `subject`.',
    });
  }
  if (replace || !current || current === authorshipOf(composer).subject) return;
  throw new PosternError('not_editable', "The subject may be the owner's own, so nothing was overwritten.", {
    next: 'Leave out `subject`, or give `replace: true` if the owner asked for that.',
  });
}

async function writeSubject(composer: Composer, subject: string): Promise<void> {
  const field = subjectField(composer);
  if (!field || subjectOf(composer) === subject) return;
  await setText(field, subject);
  authorshipOf(composer).subject = contentOf(field);
  if (contentOf(field) !== subject) throw rejected('subject');
}

/** Each recipient once, with contacts' names looked up. All fields suggest alike, and To always shows. */
async function addressesOf(
  composer: Composer,
  recipients: DraftFields['recipients'],
  signal: AbortSignal,
): Promise<Recipients> {
  const { to: hooks } = composer.profile.composer;
  const addressed: Recipients = {};
  for (const field of RECIPIENT_FIELDS) {
    if (!hooks || !recipients[field]) continue;
    const list = new Map<string, Recipient>();
    for (const each of recipients[field]) {
      const recipient =
        'contact' in each ? await new AddressField(composer, 'to', hooks, signal).lookUp(field, each.contact) : each;
      if (!list.has(recipient.address)) list.set(recipient.address, recipient);
    }
    addressed[field] = [...list.values()];
  }
  return addressed;
}

async function writeRecipients(composer: Composer, recipients: Recipients, signal: AbortSignal): Promise<void> {
  for (const name of RECIPIENT_FIELDS) {
    const [hooks, wanted] = [composer.profile.composer[name], recipients[name]];
    if (!hooks || !wanted) continue;
    const early = (authorshipOf(composer).opened?.at ?? -EARLY_MS) + EARLY_MS - performance.now();
    if (hooks.chips && !hooks.submitted && early > 0) await sleep(early);
    const field = new AddressField(composer, name, hooks, signal);
    const lands = async (list: Recipient[]): Promise<boolean | undefined> => {
      signal.throwIfAborted();
      await field.write(list);
      return waitFor(() => field.holds(list), signal, LANDING_MS);
    };
    // A site may clear its fields late, or split a name at its comma. The second try has no names.
    if (!(await lands(wanted)) && !(await lands(wanted.map(({ address }) => ({ address }))))) throw rejected(name);
  }
}

/** A model that has to give every key pads them with `[]` and `""`, so it is told what those take away. */
function aboutToEmpty(composer: Composer, { recipients, subject, body }: DraftFields, signal: AbortSignal): string[] {
  const lists = RECIPIENT_FIELDS.map((name) => {
    const hooks = recipients[name]?.length === 0 && composer.profile.composer[name];
    const addresses = hooks && new AddressField(composer, name, hooks, signal).addresses?.join(', ');
    return addresses && `\`${name}\` (${addresses})`;
  });
  const texts = [
    subject === '' && subjectOf(composer) && '`subject`',
    body === '' && authorshipOf(composer).body?.text && '`body`',
  ];
  return [...lists, ...texts].filter((name): name is string => Boolean(name));
}

/** The site converts what is in the editor, so the text that is to go is taken out first. */
async function enrich(
  composer: Composer,
  control: Element,
  replace: boolean | undefined,
  signal: AbortSignal,
): Promise<[Composer, string?]> {
  const authorship = authorshipOf(composer);
  const { afterOwner, replaced, write } = planBody(composer, replace);
  if (replaced || authorship.body?.text) await write('', signal);
  const rich = await switchToRich(composer, control, signal);
  authorship.body = undefined;
  if (!afterOwner) authorship.opened = { as: 'new', at: 0, ...authorship.opened, body: bodyText(rich) };
  return [rich, replaced];
}

async function writeBody(
  given: Composer,
  body: string,
  { html, replace }: DraftFields,
  signal: AbortSignal,
): Promise<Written> {
  const control = html && richSwitchOf(given);
  const wasConverted = Boolean(control) && QUOTED.test(bodyText(given));
  const [composer, cleared] = control ? await enrich(given, control, replace, signal) : [given];
  // Some editors drop a hint when they get the focus.
  composer.surface.focus();
  const { afterOwner, replaced = cleared, write } = planBody(composer, replace && !control);
  const plainMentions = await write(body, signal, html);
  const hasLanded = (): boolean => normalizeBody(bodyText(composer)).includes(normalizeBody(body));
  if (!(await waitFor(hasLanded, signal, LANDING_MS))) throw rejected('body');
  if (html) checkFormats(composer, html);
  return { afterOwner, plainMentions, wasConverted, replaced: replaced && redact(replaced) };
}

/** Writes the fields given, and says what became of the words that were there. Refusals come before any change. */
export async function writeDraft(
  { fields, account, ...id }: ParamsOf<'writeDraft'>,
  signal: AbortSignal,
): Promise<ResultOf<'writeDraft'>> {
  const composer = composerOf(id);
  const { conversation, from, subject, html, replace } = fields;
  const body = html ? textOfMarkup(parsed(html)) : fields.body;
  if (!maySendBeMissing(composer)) sendControl(composer);
  if (conversation !== undefined) checkConversation(composer, conversation);
  if (subject !== undefined) checkSubject(composer, subject, replace);
  if (body !== undefined) {
    checkBody(id.profile.composer, body);
    planBody(composer, replace);
  }
  if (html) richSwitchOf(composer);
  noteDrafted(composer);
  const emptied = aboutToEmpty(composer, fields, signal);
  const identity = from && (await findIdentity(composer, from, account, signal));
  const recipients = await addressesOf(composer, fields.recipients, signal);

  // An identity can bring recipients of its own, which those given must overrule.
  const signatures = (): number => bodyText(composer).match(SIGNATURE_MARK)?.length ?? 0;
  const before = identity ? signatures() : 0;
  if (identity) await chooseIdentity(composer, identity, account, signal);
  const hasTwoSignatures = before > 0 && signatures() > before;
  if (subject !== undefined) await writeSubject(composer, subject);
  await writeRecipients(composer, recipients, signal);
  signal.throwIfAborted();
  return { hasTwoSignatures, emptied, ...(body !== undefined && (await writeBody(composer, body, fields, signal))) };
}

/** Where the draft would go, or what keeps it from being sealed as it is. */
export function reportDraft({ account, ...id }: ParamsOf<'reportDraft'>): ResultOf<'reportDraft'> {
  try {
    return { draft: readEnvelope(composerOf(id), account) };
  } catch (thrown) {
    if (thrown instanceof PosternError && thrown.code === 'invalid_request') return { obstacle: thrown.message };
    throw thrown;
  }
}

/** What an owner's answer about this composer rests on. */
export function composerContents(id: ComposerId): ResultOf<'composerContents'> {
  const composer = composerOf(id);
  const fields = [...composer.root.querySelectorAll('input:not([type=hidden]), textarea')].map(contentOf);
  const body = bodyText(composer);
  return {
    subject: subjectOf(composer),
    body: redact(body),
    binding: JSON.stringify([destinationOf(composer), body, fields]),
  };
}
