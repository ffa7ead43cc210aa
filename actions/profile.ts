import * as z from 'zod';

function compiles(source: string): boolean {
  try {
    return Boolean(new RegExp(source, 'u'));
  } catch {
    return false;
  }
}

const words = z.string().min(1).max(200);
/** The `format` marks every selector, so that a tool can find them all by walking the schema. */
const selector = z.string().min(1).max(2000).meta({ format: 'css-selector' });
const selectors = z.array(selector).max(200);
const pattern = z.string().min(1).max(500).refine(compiles, 'expected a regular expression');
const path = z
  .string()
  .max(500)
  .regex(/^(\?|\.\/|\/(?![/\\]))\S*$/, 'expected an address on the same site, starting with "/", "./" or "?"');

const valueSchema = z.strictObject({
  in: z
    .enum(['page', 'url', 'near'])
    .optional()
    .describe('Read the whole page, its address, or the nearest ancestor with a match, and not the enclosing part.'),
  selector: selector.optional().describe('The element to read. Without it, the enclosing part itself.'),
  visible: z.boolean().optional().describe('Pass over matches that are hidden.'),
  attribute: words.optional().describe("Read this attribute, and not the element's value or text."),
  label: z
    .boolean()
    .optional()
    .describe("Read the element's `aria-label` or `title`, if it has one, and not its text."),
  pattern: pattern.optional().describe('The value is what its first group matches. No match is no value.'),
});
export type ValueHook = z.infer<typeof valueSchema>;

const accountSchema = z.strictObject({
  page: path.optional().describe("A page that names the account, if the composer's does not. Fetched at each check."),
  parts: z
    .array(
      z
        .array(valueSchema.extend({ optional: z.boolean().optional().describe('The page may lack this source.') }))
        .min(1)
        .max(8)
        .describe('The sources of one part. At least one must be found, and all that are found must agree.'),
    )
    .min(1)
    .max(4)
    .describe('The account is these parts joined by "/": an address, say, or a workspace and then a member.'),
  name: valueSchema.optional().describe('Its display name, to show the owner beside an ID. It proves nothing.'),
  unknownAt: pattern.optional().describe('Addresses at which the sources do not name the sender.'),
});

const openerSchema = z.strictObject({
  go: path.optional().describe('An address that shows a fresh composer.'),
  click: selectors.optional().describe('Controls to click, in order.'),
  orClick: selectors
    .optional()
    .describe("Where a message lacks the first of `click`: its own menu's button, then the items to click, in order."),
});

const recipientsSchema = z.strictObject({
  input: selector.describe('The box in which a person types addresses.'),
  optional: z.boolean().optional().describe('The box is not in the page until it is revealed.'),
  reveal: selectors.optional().describe('Controls to click, in order, while the box is hidden.'),
  chips: z
    .strictObject({
      chip: selector.describe('One accepted recipient of this field.'),
      address: valueSchema.describe('Its address, read within the chip.'),
      name: valueSchema.optional().describe('The display name that is sent with it, where `address` lacks it.'),
      remove: selector.optional().describe('The control, within the chip, that removes it.'),
      enter: z.boolean().optional().describe('Enter in the box makes a chip and never sends. It is tried last.'),
    })
    .optional()
    .describe('Set where typed addresses turn into chips. Text left in the box then prevents a seal.'),
  submitted: selector.optional().describe('A hidden field that holds what is sent. `draft` writes to it.'),
});
export type RecipientsHooks = z.infer<typeof recipientsSchema>;

const bodySchema = z.strictObject({
  editor: selector.describe('A textarea, an editable element, or a frame whose body is editable. One is visible.'),
  insert: z
    .enum(['typing', 'nodes'])
    .optional()
    .describe('How text enters an editable element: as if typed (the default), or as one <div> for each line.'),
  kept: selector.optional().describe('Signature and quote, within the editor. `draft` writes above them.'),
  rich: selector.optional().describe('The control that turns a plain editor into one that takes formatting.'),
  line: selector.optional().describe("A line in the owner's default font. `draft` gives its lines the same look."),
  ignore: selector.optional().describe('Nodes in the editor that are not sent, such as a hint. Never within `kept`.'),
  unwrap: selector.optional().describe('Wrappers that are not sent, though their text is, such as a spelling mark.'),
  link: z
    .strictObject({
      selector: selector.describe('A link that shows a label in place of its address, within the editor.'),
      attribute: words.describe('Its attribute that holds the address.'),
    })
    .optional(),
  trimmed: valueSchema.optional().describe('The HTML of a quote that is sent but kept outside the editor.'),
  trimmedMark: selector
    .optional()
    .describe('Shows whenever there is such a quote. While it does not, the page may lack `trimmed`.'),
  mention: z
    .strictObject({
      selector: selector.describe('A resolved mention, within the editor.'),
      attribute: words.describe('Its attribute that says who is meant.'),
      suggestion: selector.optional().describe('A row of the list that "@" opens. `draft` picks an exact match.'),
    })
    .optional(),
  emoji: words.optional().describe('The attribute of an image that holds the text it is sent as.'),
  refuse: z
    .array(
      z
        .strictObject({
          pattern: pattern.optional().describe('What the text must not match.'),
          selector: selector.optional().describe('What the editor must not be or hold, outside `kept`.'),
          reason: words.describe('Follows "The body".'),
        })
        .refine((refusal) => refusal.pattern ?? refusal.selector, 'expected `pattern` or `selector`'),
    )
    .max(20)
    .optional()
    .describe('Bodies that the site would not send as a plain message.'),
});

const attachmentsSchema = z.strictObject({
  input: selector.describe('The file input.'),
  row: selector.describe('One attached file, finished or not.'),
  name: valueSchema.describe("The file's name, read within the row."),
  size: valueSchema.optional().describe('Its size as shown. A row without one has not finished.'),
  busy: selector.optional().describe('Shows in the composer while an upload runs, or after one failed.'),
  remove: selector.optional().describe('The control, within the row, that removes the file.'),
});

const finishSchema = z.strictObject({
  click: selectors.min(1).describe('Controls to click, in order. One after the first may fail to appear.'),
  notice: selector.optional().describe('The notice that it was done. Without it, the composer must close.'),
});

const savedCopySchema = z.strictObject({
  id: valueSchema.describe("The saved copy's number. Empty while there is none."),
  folder: valueSchema.describe('The folder that it is in.'),
  go: path.describe('The address that shows it, with `{id}` and `{folder}`.'),
  remove: selector.describe('The control there that deletes it, and then leaves the page.'),
});

const composerSchema = z.strictObject({
  root: selector.describe("The editor's nearest ancestor that matches is the composer. Other hooks are within it."),
  reply: selector.optional().describe('Matches the root of a composer that answers a message or is in a thread.'),
  id: valueSchema
    .optional()
    .describe("The draft's ID, where the server keeps part of a draft and two tabs could show the same one."),
  from: valueSchema.optional().describe("The sender's address. Empty means the account's own."),
  identities: z
    .strictObject({
      choice: selector.describe('One sender to choose from: an option of a list, or an item of a menu.'),
      address: valueSchema.describe('Its address, read within the choice.'),
      reveal: selectors.optional().describe('Controls to click, in order, to show the choices.'),
    })
    .optional()
    .describe('How `draft` sets `from`.'),
  to: recipientsSchema.optional(),
  cc: recipientsSchema.optional(),
  bcc: recipientsSchema.optional(),
  reply_to: recipientsSchema.optional(),
  followup_to: recipientsSchema.optional(),
  recipientMarks: selector
    .optional()
    .describe('Anything that stands for a recipient. One that the fields above do not explain prevents a seal.'),
  suggestions: selector.optional().describe('People whom the site only suggests. Nothing in it is such a mark.'),
  summary: selector.optional().describe('The folded list of recipients. Its marks count only while it shows.'),
  unread: selector.optional().describe('Something that would be sent and that no hook reads. It prevents a seal.'),
  subject: selector.optional().describe('The subject field.'),
  defaultSubject: valueSchema.optional().describe('The subject that is sent while that field is empty.'),
  channel: valueSchema.optional().describe('The ID of the conversation that a chat message goes to.'),
  channelName: valueSchema.optional().describe('Its name. In the selector, {channel} stands for that ID.'),
  thread: valueSchema.optional().describe('The ID of the thread. It must be found in a `reply` composer.'),
  alsoToChannel: selector.optional().describe('The checkbox that also posts a thread reply to the channel.'),
  body: bodySchema,
  attachments: attachmentsSchema.optional(),
  options: selector
    .optional()
    .describe('Other fields that affect the message. A seal covers their values, and shows those that are set.'),
  windowParameter: words
    .optional()
    .describe("Marks the composer's address as a window of its own. `draft` loads it in the tab, without this."),
  save: finishSchema.optional().describe('How a draft is saved.'),
  discard: finishSchema.optional().describe('How a draft is thrown away.'),
  savedCopy: savedCopySchema.optional().describe('Where `discard` leaves the copy that was saved, how to delete that.'),
  send: selector.describe(
    'The control that sends. Exactly one is visible. "Enter" where only that key in the editor does.',
  ),
  sendNeedsText: z.boolean().optional().describe('That control is there only while the editor holds something.'),
});

const noticeSchema = z.strictObject({
  type: z.literal('notice'),
  selector: selector.describe('The notice that a message was sent. Its text must be made after the click.'),
  text: pattern.optional().describe('What its text must match, where the selector also fits other notices.'),
  progress: valueSchema.optional().describe('The notice that a message is on its way. No other is sent meanwhile.'),
  undo: selector
    .optional()
    .describe('The offer to take a message back. The notice is awaited for as long as it shows.'),
  closes: z.boolean().describe('A composer goes away once its message is sent. This ties the notice to it.'),
});
export type NoticeHooks = z.infer<typeof noticeSchema>;

const logSchema = z.strictObject({
  type: z.literal('log'),
  row: selector.describe('One message in the conversation.'),
  text: selector.describe('Its text, within the row.'),
  sender: valueSchema
    .optional()
    .describe("Who wrote it. It must equal the account's last part. Without it, `row` must match one's own alone."),
  followUp: selector.optional().describe('Matches a row that has the sender of the row before it.'),
  key: valueSchema.optional().describe('An ID that grows with time. Needed where old rows can be drawn anew.'),
  keyIsTime: z.boolean().optional().describe('The key is the time of sending, in seconds since 1970.'),
  pane: selector.optional().describe("A thread's pane. The row must be in the composer's, or both in none."),
  channel: valueSchema.optional().describe("The row's conversation, to compare with the composer's."),
  unsettled: selector.optional().describe('Matches a row, or something in it, that the server has not confirmed.'),
});
export type LogHooks = z.infer<typeof logSchema>;

const controlsSchema = z.strictObject({
  browsing: selectors.describe('Search, open, start a reply. Free under "Ask". The composer\'s fields are implied.'),
  housekeeping: selectors.describe('Archive, label, move. Follows the mode.'),
  sending: selectors.describe("Refused without a seal, with all that is in them. The composer's `send` is implied."),
  enabled: selector.optional().describe('Controls that work, though the site marks them `aria-disabled`.'),
  search: selectors.optional().describe('Text fields in which typing and Enter only search.'),
  received: selector.optional().describe('Markup that others wrote. Nothing in it is free, whatever it imitates.'),
  inReceived: selector
    .optional()
    .describe("The site's own toggles there. One is browsing only while no link, form or field is in or around it."),
});

const addressRuleSchema = z.strictObject({
  path: pattern.optional().describe('What the whole path must match. Without it, the path is "/".'),
  query: z
    .record(words, pattern)
    .optional()
    .describe('Every parameter that may be there, and what its whole value must match. A missing one counts as empty.'),
  fragment: pattern.optional().describe('What all that follows "#" must match. Without it, anything may.'),
});
export type AddressRule = z.infer<typeof addressRuleSchema>;
const addressRules = z.array(addressRuleSchema).max(100);

const addressesSchema = z.strictObject({
  showing: addressRules.describe('Addresses that only show things. Free in every mode.'),
  composing: addressRules
    .optional()
    .describe('Those that open a composer. Free, but not under "Read". `go` is implied.'),
  recognise: pattern
    .optional()
    .describe(
      "A parameter name that only this software uses. It applies these rules before any of a site's pages is seen.",
    ),
  neverAt: pattern.optional().describe('Paths that this software never serves, where `recognise` does not apply.'),
});

export const fallbacksSchema = z
  .record(words, z.array(z.union([selector, valueSchema])).max(8))
  .describe(
    'By a hook\'s place, such as "composer.send": what to try, in order, where it finds nothing. "account" takes values.',
  );
export type Fallbacks = z.infer<typeof fallbacksSchema>;

export const siteProfileSchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(1).describe('The version of this format.'),
    id: z.string().regex(/^[a-z][a-z0-9-]{0,39}$/, 'expected lower-case letters, digits and hyphens'),
    name: words.describe("The site's name, as the owner is shown it."),
    origins: z
      .array(z.string().regex(/^https?:\/\/[^/*\s]+$/, 'expected an origin such as https://chat.example.com'))
      .max(20)
      .describe('The exact origins that it is for. Empty for software that anyone can host.'),
    recognise: selectors.min(1).optional().describe('For such software: each of its pages matches all of these.'),
    account: accountSchema.describe('Who is signed in.'),
    open: z
      .strictObject({
        message: selector.optional().describe('One received message. A reply control is sought in it first.'),
        new: openerSchema.optional(),
        reply: openerSchema.optional(),
        reply_all: openerSchema.optional(),
        forward: openerSchema.optional(),
      })
      .optional()
      .describe('How `draft` opens a composer. Leave it out where one is always there.'),
    composer: composerSchema.describe('Where a message is written. Mail has `to`; chat has `channel`.'),
    acknowledgement: z.discriminatedUnion('type', [noticeSchema, logSchema]).describe('What shows that it was sent.'),
    failure: selector.optional().describe('An error notice or a question that the site shows in its place.'),
    controls: controlsSchema.describe('What the controls do. One that is in no list asks the owner each time.'),
    addresses: addressesSchema
      .optional()
      .describe('What loading an address does. One that is in no list asks each time. Without this key, all are free.'),
    fallbacks: fallbacksSchema.optional(),
  })
  .refine(({ origins, recognise }) => origins.length > 0 || recognise, {
    path: ['origins'],
    message: 'expected an origin, or `recognise`',
  })
  .refine(({ composer }) => composer.to || composer.channel, {
    path: ['composer'],
    message: 'expected `to` or `channel`, so that a seal can say where the message goes',
  })
  .describe('A Postern site profile: where a mail or chat site keeps its account, composer and controls.');
export type SiteProfile = z.infer<typeof siteProfileSchema>;
