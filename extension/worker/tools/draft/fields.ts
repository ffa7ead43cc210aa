// Checks a draft's arguments against the site's profile.
import type { Args } from '../../../../actions/catalog.ts';
import { PosternError } from '../../../../actions/errors.ts';
import type { SiteProfile } from '../../../../actions/profile.ts';
import type { DraftFields } from '../../../shared/page-calls/sites.ts';
import { parseRecipients } from '../../../shared/sites/addresses.ts';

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
    if (written && composer[name]) fields.recipients[name] = parseRecipients(name, written);
    else if (written?.length && name === 'to') fields.conversation = written.join();
    else if (written?.length) throw unsupported(profile, name);
  }
  if (args.subject && !composer.subject) throw unsupported(profile, 'subject');
  if (args.attachments?.length && !composer.attachments) throw unsupported(profile, 'attachments');
  if (/[\r\n]/.test(args.subject ?? '')) throw new PosternError('invalid_request', 'subject: expected one line.');
  return { ...fields, subject: args.subject };
}
