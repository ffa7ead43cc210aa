import type { Args } from '../../../actions/catalog.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { FileFacts } from '../../../actions/files.ts';
import type { ReplyTo } from '../../../actions/reply.ts';
import type { DraftKind } from '../../../actions/tools/drafting.ts';
import type { Choice } from '../../page/sites/choosing.ts';
import type { ComposerId } from '../../page/sites/composers.ts';
import { sendFiles } from '../acting/parcel.ts';
import type { Change, TabContext, TabHandlers } from '../context.ts';
import { debuggerFor } from '../debugger/session.ts';
import { type Frame, topFrame } from '../frames/frames.ts';
import { load } from '../loading/load.ts';
import { draftFields } from './fields.ts';
import { following } from './follow.ts';
import { outwards, type Place, placeOf } from './place.ts';

const OPENING_MS = 10_000;

function factsOf({ name, size, sha256 }: FileFacts): FileFacts {
  return { name, size, sha256 };
}

function choose(place: Place, { as, to, subject }: Args<'draft'>): Promise<[Place, Choice]> {
  const sets = { to: to !== undefined, subject: subject !== undefined };
  return outwards(place, ({ frame, profile, ref }) => frame.call('chooseComposer', { profile, ref, as, sets }));
}

async function describe(context: TabContext, start: Place, args: Args<'draft'>): Promise<Change> {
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

async function openComposer(context: TabContext, place: Place, as: DraftKind): Promise<[Frame, string]> {
  const { profile, ref } = place;
  const opener = profile.open?.[as];
  if (!opener) throw new PosternError('invalid_request', `as: ${profile.name} has no "${as}".`);
  let { frame } = place;
  if (opener.go) {
    const { url } = await chrome.tabs.get(context.tab.chromeId);
    await load(context, new URL(opener.go, url).href);
    frame = await topFrame(context);
    if (frame.origin !== place.frame.origin) throw new PosternError('account_unknown', 'The site led to another one.');
  }
  if (opener.click) {
    context.beforeInput();
    await frame.call('clickOpener', { profile, ref, as });
  }
  return following(context, frame, async (current) => {
    const handle = await current.call('awaitComposer', { profile, as, ms: OPENING_MS });
    if (handle) return [current, handle];
    throw new PosternError('profile_mismatch', `No composer appeared for "${as}".`);
  });
}

/** One at a time, so that each new row can only be that file's. */
async function attach(context: TabContext, frame: Frame, id: ComposerId): Promise<void> {
  context.beforeInput();
  const missing = await frame.call('keepAttachments', { ...id, wanted: context.files.map(factsOf) });
  for (const file of context.files.filter((_file, index) => missing.includes(index))) {
    const parcel = await sendFiles(frame, [file]);
    context.beforeInput();
    await frame.call('attachFile', { ...id, parcel, file: factsOf(file) });
  }
}

async function draft(context: TabContext, args: Args<'draft'>): Promise<ReplyTo<'draft'>> {
  const start = await placeOf(context, args.ref);
  const { profile } = start;
  const fields = draftFields(profile, args);
  if (context.site(start.frame.origin)?.gateOnly) await context.authorize(() => describe(context, start, args));

  const [place, choice] = await choose(start, args);
  const [account] = await Promise.all([place.frame.call('readAccount', { profile }), debuggerFor(context)]);
  const [frame, handle] = choice.open ? await openComposer(context, place, choice.open) : [place.frame, choice.handle];
  const id = { profile, handle };
  context.beforeInput();
  const { afterOwner, plainMentions = [] } = await frame.call('writeDraft', { ...id, fields });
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

export const draftHandlers: TabHandlers<'draft'> = { draft };
