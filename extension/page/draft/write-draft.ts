// Writes a draft's fields into its composer.
import { PosternError } from '../../../actions/errors.ts';
import { RECIPIENT_FIELDS } from '../../../actions/recipient-fields.ts';
import type { ComposerId, Recipients } from '../../shared/page-calls/sites.ts';
import type { ParamsOf, ResultOf } from '../../shared/page-protocol.ts';
import type { Recipient } from '../../shared/sites/addresses.ts';
import { sleep, waitFor } from '../dom/timing.ts';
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

/** Gmail may clear recipients that are set this soon after a composer opens. */
const EARLY_MS = 200;
const LANDING_MS = 1000;

function rejected(field: string): PosternError {
  return new PosternError('fill_rejected', `The site did not keep \`${field}\` as it was given.`, {
    next: 'See what the composer holds in a `snapshot`, then call `draft` again.',
  });
}

function checkConversation(composer: Composer, conversation: string): void {
  const bare = (name = ''): string => name.trim().replace(/^[#@]/, '').toLowerCase();
  const names = [destinationOf(composer).channel, channelName(composer)];
  if (names.map(bare).includes(bare(conversation))) return;
  throw new PosternError('invalid_request', 'to: here a message goes to the conversation that is open.', {
    next: 'Open the conversation with `activate`, then call `draft` without `to`.',
  });
}

function checkSubject(composer: Composer, subject: string): void {
  const field = subjectField(composer);
  const current = subjectOf(composer);
  if ((current ?? '') === subject) return;
  if (!field || !isRendered(field)) {
    throw new PosternError('not_editable', 'This composer does not offer its subject for editing.', {
      next: 'Leave out `subject`.',
    });
  }
  if (!current || current === authorshipOf(composer).subject) return;
  throw new PosternError('not_editable', "The subject may be the owner's own, so nothing was overwritten.", {
    next: 'Leave out `subject`, or change it with `fill` if the owner asked for that.',
  });
}

async function writeSubject(composer: Composer, subject: string): Promise<void> {
  const field = subjectField(composer);
  if (!field || subjectOf(composer) === subject) return;
  await setText(field, subject);
  authorshipOf(composer).subject = contentOf(field);
  if (contentOf(field) !== subject) throw rejected('subject');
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

/** Writes the fields given, and says whether the text went after words of the owner's. Refusals come before any change. */
export async function writeDraft(
  { fields, ...id }: ParamsOf<'writeDraft'>,
  signal: AbortSignal,
): Promise<ResultOf<'writeDraft'>> {
  const composer = composerOf(id);
  const { recipients, conversation, subject, body } = fields;
  if (!maySendBeMissing(composer)) sendControl(composer);
  if (conversation !== undefined) checkConversation(composer, conversation);
  if (subject !== undefined) checkSubject(composer, subject);
  if (body !== undefined) {
    checkBody(id.profile.composer, body);
    planBody(composer);
  }
  noteDrafted(composer);

  if (subject !== undefined) await writeSubject(composer, subject);
  await writeRecipients(composer, recipients, signal);
  if (body === undefined) return {};
  signal.throwIfAborted();
  // Some editors drop a hint when they get the focus.
  composer.surface.focus();
  const { afterOwner, write } = planBody(composer);
  const plainMentions = await write(body, signal);
  const landed = await waitFor(
    () => normalizeBody(bodyText(composer)).includes(normalizeBody(body)),
    signal,
    LANDING_MS,
  );
  if (!landed) throw rejected('body');
  return { afterOwner, plainMentions };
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
export function composerContents(id: ComposerId): string {
  const composer = composerOf(id);
  const fields = [...composer.root.querySelectorAll('input:not([type=hidden]), textarea')].map(contentOf);
  return JSON.stringify([destinationOf(composer), bodyText(composer), fields]);
}
