import { Paperclip } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { summaryOf } from '../../../actions/digest.ts';
import type { MarkupNotes, Payload, SealedFile, SendExternal, SubmitForm } from '../../../actions/payload.ts';
import { Exact, Name } from '../common/text.tsx';
import { fileSize } from '../common/words.ts';
import { hasUnusualLetters, isAnotherSender, isMisleading } from './cautions.ts';
import { Changed } from './changes.tsx';
import { Bounded, Destination, Fact, Folded, Value } from './facts.tsx';
import { Formatted } from './formatted.tsx';
import type { Range } from './formatting.ts';
import { addedRanges, differenceOf } from './likeness.ts';

const HASH_DIGITS = 12;
const INLINE_IMAGE = /^(data:[^,]{0,60},).{60,}$/s;

function Addresses({ label, list, note }: { label: string; list?: string[]; note?: string }): VNode | null {
  if (!list?.length) return null;
  return (
    <Fact label={label}>
      <ul>
        {list.map((address) => (
          <li key={address}>
            <Exact text={address} /> {note && <span class="tag warn">{note}</span>}{' '}
            {hasUnusualLetters(address) && <span class="tag warn">unusual letters</span>}
          </li>
        ))}
      </ul>
    </Fact>
  );
}

function Files({ files }: { files: SealedFile[] }): VNode {
  return (
    <ul class="files">
      {files.map(({ name, size, sha256, source }) => (
        <li key={name}>
          <Paperclip class="muted" /> <Exact text={name} />{' '}
          <span class="hint">
            <Exact text={typeof size === 'number' ? fileSize(size) : size} />
            {sha256 && <span title={sha256}> · SHA-256 {sha256.slice(0, HASH_DIGITS)}…</span>}
          </span>{' '}
          {!sha256 && <span class="tag warn">unverified</span>}
          {source && (
            <div class="hint">
              Downloaded from <Exact text={source.site} /> as <Exact text={source.name} />
            </div>
          )}
        </li>
      ))}
    </ul>
  );
}

function Markup({ notes: { links, images, hiddenText } }: { notes: MarkupNotes }): VNode {
  return (
    <>
      {hiddenText.map((text) => (
        <Fact key={text} label="Hidden text">
          <div class="concealed warn">
            <Exact text={text} />
          </div>
        </Fact>
      ))}
      {links.map((link) => (
        <Fact key={link} label="Link">
          {link.text !== link.target && (
            <>
              <Value text={link.text} /> <span class="muted">leads to</span>{' '}
            </>
          )}
          <Exact text={link.target} /> {isMisleading(link) && <span class="tag bad">different site</span>}
        </Fact>
      ))}
      {images.map((source) => (
        <Fact
          key={source}
          label="Image"
          text={source.replace(INLINE_IMAGE, `$1… (embedded, ${source.length} characters)`)}
        />
      ))}
    </>
  );
}

interface MessageProps {
  message: SendExternal;
  notes?: MarkupNotes;
  marks?: Range[];
}

function Conversation({ message: { channel, channel_name, thread, also_to_channel } }: MessageProps): VNode {
  return (
    <>
      {channel !== undefined && (
        <Fact label="Channel">
          <Exact text={channel_name ?? channel} />{' '}
          {channel_name && (
            <span class="hint">
              <Exact text={channel} />
            </span>
          )}
        </Fact>
      )}
      {thread !== undefined && (
        <Fact label="Thread">
          <Exact text={thread} /> {also_to_channel && <span class="tag warn">also sent to the channel</span>}
        </Fact>
      )}
    </>
  );
}

function Extras({ message: { attachments }, notes }: MessageProps): VNode | null {
  if (attachments.length === 0 && !Object.values(notes ?? {}).some((list) => list.length > 0)) return null;
  return (
    <dl class="facts">
      {attachments.length > 0 && (
        <Fact label="Attachments">
          <Files files={attachments} />
        </Fact>
      )}
      {notes && <Markup notes={notes} />}
    </dl>
  );
}

/** Shows whom it is for, and where it differs from `model`, which is on the page whole. */
export function LikeMessage({ message, notes, model }: MessageProps & { model: SendExternal }): VNode {
  const difference = useMemo(() => differenceOf(model.body, message.body), [model, message]);
  return (
    <>
      <dl class="facts">
        <Addresses label="To" list={message.to} />
        <Conversation message={message} />
        {message.subject !== undefined && (
          <Fact label="Subject">
            <strong>
              <Formatted
                text={message.subject}
                marks={addedRanges(differenceOf(model.subject ?? '', message.subject))}
              />
            </strong>
          </Fact>
        )}
        <Fact label="Message">
          {message.body === model.body ? <span class="muted">The same text</span> : <Changed difference={difference} />}
        </Fact>
      </dl>
      <Extras message={message} notes={notes} />
      <Folded summary={<Name text={`All else is as in the message to ${summaryOf(model)}. Show it whole`} />}>
        <Message message={message} marks={addedRanges(difference)} />
      </Folded>
    </>
  );
}

function Message({ message, notes, marks }: MessageProps): VNode {
  const { from, subject } = message;
  return (
    <>
      <dl class="facts">
        {from && (
          <Addresses
            label="From"
            list={[from]}
            note={isAnotherSender(from, message.account) ? "not the account's own address" : undefined}
          />
        )}
        <Addresses label="To" list={message.to} />
        <Addresses label="Cc" list={message.cc} />
        <Addresses label="Bcc" list={message.bcc} note="hidden from the others" />
        <Addresses label="Reply-To" list={message.reply_to} note="replies go here" />
        <Addresses label="Followup-To" list={message.followup_to} />
        <Conversation message={message} />
        {message.options?.map(({ label, value }) => (
          <Fact key={label} label={label} text={value} />
        ))}
        {subject !== undefined && (
          <Fact label="Subject">
            <strong>
              <Value text={subject} />
            </strong>
          </Fact>
        )}
      </dl>
      <Bounded label="Message">
        <Formatted text={message.body} markup={message.markup} marks={marks} />
      </Bounded>
      <Extras message={message} notes={notes} />
    </>
  );
}

function Form({ form }: { form: SubmitForm }): VNode {
  return (
    <>
      {form.fields.length > 0 && (
        <Bounded label="Fields">
          <dl class="facts fields">
            {form.fields.map((field) => (
              <Fact key={field} label={field.label}>
                {field.files?.length ? <Files files={field.files} /> : <Value text={field.value} />}{' '}
                {field.secret && <span class="tag">secret</span>}{' '}
                {field.set_earlier && <span class="tag warn">set earlier</span>}
              </Fact>
            ))}
          </dl>
        </Bounded>
      )}
      <dl class="facts">
        {form.context && <Fact label="Page says" text={form.context} />}
        <Fact label={form.key ? `${form.key} in` : 'Button'} text={form.control} />
        <Destination method={form.method} target={form.target} />
        {form.hidden_fields > 0 && <Fact label="Hidden fields">{form.hidden_fields}, sealed with the rest</Fact>}
        {form.expect && <Fact label="Confirmed by" text={form.expect} />}
      </dl>
    </>
  );
}

/** What the extension read from the page. None of the message's markup is rendered or fetched. */
export function ReadBack({ payload, ...shown }: Omit<MessageProps, 'message'> & { payload: Payload }): VNode {
  return payload.type === 'SubmitForm' ? <Form form={payload} /> : <Message message={payload} {...shown} />;
}
