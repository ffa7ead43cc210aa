// The `draft` tool: opens a composer and writes in it. It never sends.
import type { Args } from '../../../../actions/catalog.ts';
import { PosternError } from '../../../../actions/errors.ts';
import type { FileFacts } from '../../../../actions/files.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import type { DraftKind } from '../../../../actions/tools/drafting.ts';
import { isDraftAChange } from '../../../../authz/sites.ts';
import type { ComposerChoice, ComposerId, Written } from '../../../shared/page-calls/sites.ts';
import { CONFIRM_EVENT } from '../../../shared/page-protocol.ts';
import type { Change, TabContext } from '../../core/context.ts';
import { readyDebugger } from '../../core/debugger.ts';
import { unlessBlocked } from '../../core/dialogs.ts';
import type { Frame } from '../../core/frame.ts';
import { following, topFrame } from '../../core/frames.ts';
import { outwards, type ProfileFrame, profileFrameOf } from '../../send/profile-frame.ts';
import { sendFiles } from '../act/file-transfer.ts';
import { load } from '../navigate/navigate.ts';
import { offerNewWindows } from '../navigate/window-open.ts';
import { draftFields } from './fields.ts';
import { finish } from './finish.ts';

const OPENING_MS = 10_000;
const REPLACED_CHARS = 4000;

/** Runs in the page's own world. A question that nobody takes is put to the user as ever. */
function wrapConfirm(eventName: string): void {
  window.confirm = new Proxy(window.confirm, {
    apply: (ask, self, args) =>
      !dispatchEvent(new Event(eventName, { cancelable: true })) || Reflect.apply(ask, self, args),
  });
}

function factsOf({ name, size, sha256 }: FileFacts): FileFacts {
  return { name, size, sha256 };
}

function choose(place: ProfileFrame, { as, to, subject }: Args<'draft'>): Promise<[ProfileFrame, ComposerChoice]> {
  const sets = { to: to !== undefined, subject: subject !== undefined };
  return outwards(place, ({ frame, profile, ref }) => frame.call('chooseComposer', { profile, ref, as, sets }));
}

async function describe(context: TabContext, start: ProfileFrame, args: Args<'draft'>): Promise<Change> {
  const [{ frame, profile }, { handle, open }] = await choose(start, args);
  const { from, to, cc, bcc, subject, body, finish } = args;
  const writes = [to, cc, bcc, subject, body, args.attachments].some(Boolean);
  if (open && finish && (finish === 'discard' || !writes))
    throw new PosternError('invalid_request', `finish: no composer is open to ${finish}.`, {
      next: 'Open the draft first.',
    });
  const files = context.files.map(({ name }) => name);
  const held = handle ? await frame.call('composerContents', { profile, handle }) : undefined;
  const given = {
    'Its subject now': finish && held?.subject,
    'Its text now': finish && held?.body.trim(),
    From: from,
    To: to,
    Cc: cc,
    Bcc: bcc,
    Subject: subject,
    Body: body,
    Attachments: args.attachments && files,
  };
  return {
    origin: frame.origin,
    control: finish ? 'housekeeping' : 'browsing',
    summary: finish ? `${finish} a draft, without sending it` : 'draft a message, without sending it',
    values: Object.entries(given).flatMap(([label, value]) =>
      value ? { label, value: [value].flat().join(', ') } : [],
    ),
    binding: [frame.documentId, held?.binding ?? open].join(),
  };
}

async function openComposer(context: TabContext, place: ProfileFrame, as: DraftKind): Promise<[Frame, string]> {
  const { profile, ref } = place;
  const opener = profile.open?.[as];
  if (!opener) throw new PosternError('invalid_request', `as: ${profile.name} has no "${as}".`);
  let { frame } = place;
  const goTo = async (address: string): Promise<void> => {
    await load(context, address);
    frame = await topFrame(context);
    if (frame.origin !== place.frame.origin) throw new PosternError('account_unknown', 'The site led to another one.');
  };
  if (opener.go) await goTo(new URL(opener.go, (await context.chromeTab.info()).url).href);
  if (opener.click) {
    // A window of its own would be blocked as a pop-up, or take the owner's focus. So that composer is loaded here.
    await unlessBlocked(context, offerNewWindows(frame));
    const address = await context.input.call(frame, 'clickOpener', { profile, ref, as });
    if (address) await goTo(address);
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

function notesOn(written: Written): (string | false | undefined)[] {
  const { afterOwner, plainMentions = [], replaced, wasConverted, hasTwoSignatures, emptied = [] } = written;
  const names = plainMentions.join(', ');
  return [
    emptied.length > 0 &&
      `An empty argument cleared ${emptied.join(', ')}. To keep a field as it is, leave it out or give null.`,
    afterOwner &&
      "The owner's own words were in the body. They stay, above yours, and would be sent too. To rewrite them, give `replace: true`.",
    replaced &&
      `It replaced ${replaced.length} characters, ${replaced.length > REPLACED_CHARS ? 'whose start is' : 'which are'} below. A signature and a quote stay.`,
    wasConverted &&
      'The site made HTML of the quoted mail from its plain text, so tables and struck-out words may be lost.',
    hasTwoSignatures && "The last identity's signature is still in the body. Take it out with `fill` and `replace`.",
    names && `No single member matched ${names}, which stays plain text.`,
  ];
}

export async function draft(context: TabContext, args: Args<'draft'>): Promise<ReplyTo<'draft'>> {
  const tab = context.tab.id;
  const start = await profileFrameOf(context, args.ref);
  const { profile } = start;
  const fields = draftFields(profile, args);
  if (args.finish || isDraftAChange(context.site(start.frame.origin)))
    await context.authorize(() => describe(context, start, args));

  const [place, choice] = await choose(start, args);
  const [account] = await Promise.all([place.frame.call('readAccount', { profile }), readyDebugger(context)]);
  const [frame, handle] = choice.open ? await openComposer(context, place, choice.open) : [place.frame, choice.handle];
  const id = { profile, handle };
  if (fields.html && profile.composer.body.rich)
    await unlessBlocked(context, context.chromeTab.runInPage(frame.documentId, wrapConfirm, CONFIRM_EVENT));
  const written = await context.input.call(frame, 'writeDraft', { ...id, fields, account });
  if (args.attachments) await attach(context, frame, id);

  const report = args.finish === 'discard' ? {} : await frame.call('reportDraft', { ...id, account });
  const { note, ...outcome } = args.finish ? await finish(context, frame, id, args.finish) : {};
  const notes = [
    ...notesOn(written),
    !args.finish && report.draft?.subject === '' && 'It has no subject, so the site may ask a question and not send.',
    args.attachments &&
      report.draft?.attachments.some(({ sha256 }) => !sha256) &&
      'Files that were already in the draft stay. Remove one with its own control.',
    report.obstacle && `It cannot be sealed yet. ${report.obstacle}`,
    note,
  ].filter((note): note is string => Boolean(note));
  return {
    head: { tab, draft: report.draft, ...outcome, notes: notes.length > 0 ? notes : undefined },
    page: written.replaced?.slice(0, REPLACED_CHARS) || undefined,
  };
}
