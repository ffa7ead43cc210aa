// Reads a composer's recipients.
import { PosternError } from '../../../actions/errors.ts';
import type { RecipientsHooks } from '../../../actions/profile.ts';
import { RECIPIENT_FIELDS, type RecipientField } from '../../../actions/recipient-fields.ts';
import type { Recipients } from '../../shared/page-calls/sites.ts';
import { addressesIn, named, parseEntry, type Recipient, splitEntries } from '../../shared/sites/addresses.ts';
import { isRendered } from '../visibility/index.ts';
import { type Composer, partsOf } from './composers.ts';
import { contentOf, mismatch, soleValue, theOne, theValue } from './selectors.ts';

function unfinished(field: RecipientField, text: string): PosternError {
  return new PosternError('invalid_request', `\`${field}\` holds text that is not a finished recipient.`, {
    next: `Call \`draft\` with \`${field}\`, or clear that text with \`fill\`.`,
    page: JSON.stringify(text),
  });
}

function parseAll(field: RecipientField, text: string): Recipient[] {
  return splitEntries(text).map((entry) => {
    const recipient = parseEntry(entry);
    if (!recipient) throw unfinished(field, entry);
    return recipient;
  });
}

export function boxOf(composer: Composer, field: RecipientField, hooks: RecipientsHooks): Element | undefined {
  const boxes = partsOf(composer, hooks.input);
  return boxes.length === 0 && hooks.optional ? undefined : theOne(boxes, `composer.${field}.input`);
}

function chipRecipients(field: RecipientField, { chips }: RecipientsHooks, chip: Element): Recipient[] {
  if (!chips) return [];
  const recipients = parseAll(field, theValue(chips.address, chip, `composer.${field}.chips.address`));
  return recipients.map(({ address, name }) => named(address, name ?? soleValue(chips.name, chip)));
}

/** Throws for half-typed text, which sites deliver to or drop as they please. */
export function readField(composer: Composer, field: RecipientField, hooks: RecipientsHooks): Recipient[] {
  const box = boxOf(composer, field, hooks);
  const typed = box ? contentOf(box).trim() : '';
  if (hooks.chips && typed) throw unfinished(field, typed);
  const shown = hooks.chips
    ? partsOf(composer, hooks.chips.chip).flatMap((chip) => chipRecipients(field, hooks, chip))
    : parseAll(field, typed);
  if (!hooks.submitted) return shown;

  const holder = theOne(partsOf(composer, hooks.submitted), `composer.${field}.submitted`);
  const submitted = parseAll(field, contentOf(holder));
  const stray = shown.find(({ address }) => !submitted.some((each) => each.address === address));
  if (stray) throw unfinished(field, stray.address);
  return submitted;
}

export function readRecipients(composer: Composer): Recipients {
  const entries = RECIPIENT_FIELDS.flatMap((field) => {
    const hooks = composer.profile.composer[field];
    return hooks ? [[field, readField(composer, field, hooks)]] : [];
  });
  return Object.fromEntries(entries);
}

/** Whether anything at all is in a recipient field, finished or not. */
export function isAddressed(composer: Composer): boolean {
  return RECIPIENT_FIELDS.some((field) => {
    const { input, chips } = composer.profile.composer[field] ?? {};
    return partsOf(composer, chips?.chip).length > 0 || partsOf(composer, input).some((box) => contentOf(box).trim());
  });
}

/** A recipient that the profile's hooks miss would be sent unseen, so any sign of one is a mismatch. */
export function checkMarks(composer: Composer, recipients: Recipients, account: string): void {
  const hooks = composer.profile.composer;
  const chips = RECIPIENT_FIELDS.flatMap((field) => partsOf(composer, hooks[field]?.chips?.chip));
  // A summary keeps recipients that were removed, until it shows again.
  const notRecipients = [
    ...partsOf(composer, hooks.suggestions),
    ...partsOf(composer, hooks.summary).filter((summary) => !isRendered(summary)),
  ];
  const read = Object.values(recipients).flat();
  const explained = new Set([account.toLowerCase(), ...read.map(({ address }) => address)]);
  for (const mark of partsOf(composer, hooks.recipientMarks)) {
    if ([...chips, ...notRecipients].some((part) => part.contains(mark))) continue;
    const isField = mark.matches('input, textarea');
    const attributes = isField ? [] : [...mark.attributes].map(({ value }) => value);
    const addresses = addressesIn([...attributes, contentOf(mark)].join(' '));
    if (addresses.length > 0 ? !addresses.every((address) => explained.has(address)) : !isField) {
      throw mismatch('the composer has a recipient outside the fields that the profile reads');
    }
  }
}
