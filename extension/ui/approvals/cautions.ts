import { mailboxOf } from '../../../actions/digest.ts';
import type { MarkupNotes, Payload, SealedFile } from '../../../actions/payload.ts';

const HOST_IN_TEXT = /^(?:https?:\/\/)?((?:[\p{L}\d-]+\.)+\p{L}{2,})(?:[/:?#]\S*)?$/iu;

function hostIn(address: string): string | undefined {
  return URL.canParse(address) ? new URL(address).hostname.replace(/^www\./, '') : undefined;
}

/** The link's text names one site, and it leads to another. */
export function isMisleading({ text, target }: MarkupNotes['links'][number]): boolean {
  const named = HOST_IN_TEXT.exec(text.trim())?.[1];
  return named !== undefined && hostIn(`https://${named}`) !== hostIn(target);
}

/** Letters from outside ASCII can pass for others. A display name may have any. */
export function hasUnusualLetters(address: string): boolean {
  return /[^ -~]/.test(mailboxOf(address));
}

export function isAnotherSender(from: string, account: string): boolean {
  return account.includes('@') && mailboxOf(from) !== mailboxOf(account);
}

function filesOf(payload: Payload): SealedFile[] {
  return payload.type === 'SendExternal' ? payload.attachments : payload.fields.flatMap(({ files }) => files ?? []);
}

/** What the owner could miss in a long read-back, in whole sentences. */
export function cautionsFor(payload: Payload, notes: MarkupNotes | undefined): string[] {
  const cautions = [
    notes?.hiddenText.length && 'The message holds text that a reader would not see. It is shown below.',
    notes?.links.some(isMisleading) && 'A link leads to a different site than its text names.',
    filesOf(payload).some(({ sha256 }) => sha256 === null) &&
      'Postern did not upload every file, so it cannot vouch for those marked unverified.',
  ];
  return cautions.filter((caution) => typeof caution === 'string');
}
