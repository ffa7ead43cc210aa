// The `draft` tool: opens a composer and writes in it. It never sends.
import type { Args } from '../../../../actions/catalog.ts';
import { PosternError } from '../../../../actions/errors.ts';
import type { FileFacts } from '../../../../actions/files.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import type { DraftKind } from '../../../../actions/tools/drafting.ts';
import { isDraftAChange } from '../../../../authz/sites.ts';
import type { ComposerChoice, ComposerId } from '../../../shared/page-calls/sites.ts';
import type { Change, TabContext } from '../../core/context.ts';
import { readyDebugger } from '../../core/debugger.ts';
import type { Frame } from '../../core/frame.ts';
import { following, topFrame } from '../../core/frames.ts';
import { outwards, type ProfileFrame, profileFrameOf } from '../../send/profile-frame.ts';
import { sendFiles } from '../act/file-transfer.ts';
import { load } from '../navigate/navigate.ts';
import { draftFields } from './fields.ts';

const OPENING_MS = 10_000;

function factsOf({ name, size, sha256 }: FileFacts): FileFacts {
  return { name, size, sha256 };
}

function choose(place: ProfileFrame, { as, to, subject }: Args<'draft'>): Promise<[ProfileFrame, ComposerChoice]> {
  const sets = { to: to !== undefined, subject: subject !== undefined };
  return outwards(place, ({ frame, profile, ref }) => frame.call('chooseComposer', { profile, ref, as, sets }));
}

async function describe(context: TabContext, start: ProfileFrame, args: Args<'draft'>): Promise<Change> {
  const [{ frame, profile }, { handle, open }] = await choose(start, args);
  const { to, cc, bcc, subject, body } = args;
  const files = context.files.map(({ name }) => name);
  const given = { To: to, Cc: cc, Bcc: bcc, Subject: subject, Body: body, Attachments: args.attachments && files };
  return {
    origin: frame.origin,
    control: 'browsing',
    summary: 'draft a message, without sending it',
    values: Object.entries(given).flatMap(([label, value]) =>
      value ? { label, value: [value].flat().join(', ') } : [],
    ),
    binding: [frame.documentId, handle ? await frame.call('composerContents', { profile, handle }) : open].join(),
  };
}

async function openComposer(context: TabContext, place: ProfileFrame, as: DraftKind): Promise<[Frame, string]> {
  const { profile, ref } = place;
  const opener = profile.open?.[as];
  if (!opener) throw new PosternError('invalid_request', `as: ${profile.name} has no "${as}".`);
  let { frame } = place;
  if (opener.go) {
    const { url } = await context.chromeTab.info();
    await load(context, new URL(opener.go, url).href);
    frame = await topFrame(context);
    if (frame.origin !== place.frame.origin) throw new PosternError('account_unknown', 'The site led to another one.');
  }
  if (opener.click) {
    await context.input.call(frame, 'clickOpener', { profile, ref, as });
  }
  return following(frame, async (current) => {
    const handle = await current.call('awaitComposer', { profile, as, ms: OPENING_MS });
    if (handle) return [current, handle];
    throw new PosternError('profile_mismatch', `No composer appeared for "${as}".`);
  });
}

/** One at a time, so that each new row can only be that file's. */
async function attach(context: TabContext, frame: Frame, id: ComposerId): Promise<void> {
  const missing = await context.input.call(frame, 'keepAttachments', { ...id, wanted: context.files.map(factsOf) });
  for (const file of context.files.filter((_file, index) => missing.includes(index))) {
    const transferId = await sendFiles(frame, [file]);
    await context.input.call(frame, 'attachFile', { ...id, transferId, file: factsOf(file) });
  }
}

export async function draft(context: TabContext, args: Args<'draft'>): Promise<ReplyTo<'draft'>> {
  const start = await profileFrameOf(context, args.ref);
  const { profile } = start;
  const fields = draftFields(profile, args);
  if (isDraftAChange(context.site(start.frame.origin))) await context.authorize(() => describe(context, start, args));

  const [place, choice] = await choose(start, args);
  const [account] = await Promise.all([place.frame.call('readAccount', { profile }), readyDebugger(context)]);
  const [frame, handle] = choice.open ? await openComposer(context, place, choice.open) : [place.frame, choice.handle];
  const id = { profile, handle };
  const { afterOwner, plainMentions = [] } = await context.input.call(frame, 'writeDraft', { ...id, fields });
  if (args.attachments) await attach(context, frame, id);

  const report = await frame.call('reportDraft', { ...id, account });
  const notes = [
    afterOwner && "The owner's own words were in the body. They stay, above yours, and would be sent too.",
    plainMentions.length > 0 && `No single member matched ${plainMentions.join(', ')}, which stays plain text.`,
    report.draft?.subject === '' && 'It has no subject, so the site may ask a question and not send.',
    report.obstacle && `It cannot be sealed yet. ${report.obstacle}`,
  ].filter((note) => typeof note === 'string');
  return { head: { tab: context.tab.id, draft: report.draft, notes: notes.length > 0 ? notes : undefined } };
}
