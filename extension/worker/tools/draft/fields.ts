// Checks a draft's arguments against the site's profile.
import type { Args } from '../../../../actions/catalog.ts';
import { PosternError } from '../../../../actions/errors.ts';
import type { SiteProfile } from '../../../../actions/profile.ts';
import type { DraftFields } from '../../../shared/page-calls/sites.ts';
import { parseAddressees } from '../../../shared/sites/addresses.ts';
import { markupOf } from '../act/markdown.ts';

function unsupported({ name }: SiteProfile, field: string): PosternError {
  return new PosternError('invalid_request', `${field}: a message on ${name} has no such part.`, {
    next: 'Leave it out.',
  });
}

/** A draft's arguments as the page needs them. Throws for anything that this site cannot take, before it is touched. */
export function draftFields(profile: SiteProfile, args: Args<'draft'>): DraftFields {
  const { composer } = profile;
  const fields: DraftFields = { recipients: {}, body: args.body?.replace(/\r\n?/g, '\n') };
  for (const name of ['to', 'cc', 'bcc'] as const) {
    const written = args[name];
    if (written && composer[name]) fields.recipients[name] = parseAddressees(name, written);
    else if (written?.length && name === 'to') fields.conversation = written.join();
    else if (written?.length) throw unsupported(profile, name);
  }
  if (args.subject && !composer.subject) throw unsupported(profile, 'subject');
  if (args.attachments?.length && !composer.attachments) throw unsupported(profile, 'attachments');
  if (/[\r\n]/.test(args.subject ?? '')) throw new PosternError('invalid_request', 'subject: expected one line.');
  if (args.from && !composer.to) throw unsupported(profile, 'from');
  if (args.finish && !composer[args.finish]) {
    throw new PosternError(
      'invalid_request',
      `finish: Postern knows no way to ${args.finish} a draft on ${profile.name}.`,
      {
        next: "Leave it out, and use the page's own control. To empty a chat's box, give `replace` and an empty `body`.",
      },
    );
  }
  const html = args.format === 'markdown' && fields.body?.trim() ? markupOf(fields.body) : undefined;
  return { ...fields, from: args.from, subject: args.subject, html, replace: args.replace };
}
