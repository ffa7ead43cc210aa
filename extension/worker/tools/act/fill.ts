// The `fill` tool: gets consent for all its fields at once, sets them, and reports what landed.
import type { Args } from '../../../../actions/catalog.ts';
import { type Failure, PosternError } from '../../../../actions/errors.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import type { ActionFacts, FieldEntry, FieldValue } from '../../../shared/page-calls/input.ts';
import type { Change, Preview, TabContext } from '../../core/context.ts';
import type { Frame } from '../../core/frame.ts';
import { frameOfRef } from '../../core/frames.ts';
import type { TabWatch } from '../navigate/tab-watch.ts';
import type { InputReply } from './action-result.ts';
import { changeOf, describeUnderPolicy } from './describe-change.ts';
import { markupOf } from './markdown.ts';
import { onceAllowed } from './prepare-tab.ts';
import { previewOf } from './preview.ts';
import { type Field, isOwnFault, type Located, setFields } from './set-fields.ts';

/** For a click or a key that follows in the same call: adds it to the fields' change, where one card is to ask for both. */
type Sequel = (change: Promise<Change>) => Promise<Change>;

function noting(field: Field): (thrown: unknown) => undefined {
  return (thrown) => {
    if (!isOwnFault(thrown)) throw thrown;
    field.failure = thrown.failure;
  };
}

function shown(value: FieldValue, { isSecret }: ActionFacts): string {
  return isSecret ? '[secret]' : Array.isArray(value) ? value.join(', ') : String(value);
}

/** The owner is told where the value goes, and in what form. */
function labelOf(label: string, { replace, at, html }: FieldEntry): string {
  const notes = [
    at && `added at the ${at}`,
    replace !== undefined && 'new passage',
    html !== undefined && 'as Markdown',
  ];
  return notes.some(Boolean) ? `${label} (${notes.filter(Boolean).join(', ')})` : label;
}

function valuesOf(entry: FieldEntry, facts: ActionFacts): Change['values'] {
  const old =
    entry.replace === undefined
      ? []
      : [{ label: `${facts.label} (passage to replace)`, value: shown(entry.replace, facts) }];
  return [...old, { label: labelOf(facts.label, entry), value: shown(entry.value, facts) }];
}

function fieldOf({ ref, format, ...entry }: Args<'fill'>['fields'][number]): Field {
  return { ref, entry: format === 'markdown' ? { ...entry, html: markupOf(String(entry.value)) } : entry };
}

/** For the fields of one document. */
async function describeIn(context: TabContext, frame: Frame, fields: Located[]): Promise<void> {
  const refs = fields.map(({ ref }) => ref);
  const { sitePolicy, answer: answers } = await describeUnderPolicy(context, frame, (sitePolicy) =>
    frame.call('describeFields', { refs, sitePolicy }),
  );
  for (const [index, answer] of answers.entries()) {
    const field = fields[index] as Located;
    if ('error' in answer) field.failure = answer;
    else {
      field.description = answer;
      field.allowed = { ref: field.ref, interaction: 'fill', sitePolicy, risk: answer.risk };
    }
  }
}

function byDocument(fields: Located[]): [Frame, Located[]][] {
  const groups = Map.groupBy(fields, ({ frame }) => frame.documentId).values();
  return [...groups].map((group) => [(group[0] as Located).frame, group]);
}

/** Of the first field that could be filled now. That may make the others ready, so they are not judged. */
async function previewFields(context: TabContext, fields: Located[], all: Field[]): Promise<Preview> {
  for (const field of fields) {
    const { frame, allowed, entry } = field;
    const preview = allowed && (await previewOf(context, frame, { ...allowed, entry }).catch(noting(field)));
    if (preview) return preview;
  }
  throw errorOf(all);
}

async function allowFields(context: TabContext, fields: Located[], all: Field[], sequel?: Sequel): Promise<void> {
  const describe = async (): Promise<Change> => {
    for (const field of fields)
      Object.assign(field, { description: undefined, allowed: undefined, failure: undefined });
    await Promise.all(
      byDocument(fields).map(([frame, group]) =>
        describeIn(context, frame, group).catch((thrown: unknown) => group.map((field) => noting(field)(thrown))),
      ),
    );
    const parts = fields.flatMap(({ description, entry }) => (description ? { description, entry } : []));
    const [first] = parts;
    if (!first) throw errorOf(all);
    const summary = parts.length === 1 ? `fill ${first.description.subject}` : `fill ${parts.length} fields`;
    const values = parts.flatMap(({ entry, description }) => valuesOf(entry, description));
    const descriptions = parts.map(({ description }) => description);
    const preview = (): Promise<Preview> => previewFields(context, fields, all);
    return { ...changeOf(fields[0]?.frame.origin ?? '', descriptions, { summary, values }), preview };
  };
  await context.authorize(() => sequel?.(describe()) ?? describe());
}

/** A field stays unread if a dialog or a navigation comes first. */
async function readFields(fields: Located[], { hasUsedSocket }: TabWatch, hasSequel: boolean): Promise<void> {
  await Promise.allSettled(
    byDocument(fields.filter(({ isSet }) => isSet)).map(async ([frame, group]) => {
      const readBacks = await frame.call('readBack', { refs: group.map(({ ref }) => ref), hasSequel, hasUsedSocket });
      for (const field of group) field.readBack = readBacks.find(({ ref }) => ref === field.ref);
    }),
  );
}

async function restoreFields(context: TabContext, fields: Located[]): Promise<void> {
  for (const field of fields.filter(({ readBack }) => readBack?.refusal))
    field.isRestored = await context.input.call(field.frame, 'restoreField', field.ref).catch(() => false);
}

function failureIn({ failure, readBack, isSet }: Field): Failure | undefined {
  if (failure) return failure;
  if (readBack?.refusal) return new PosternError('fill_rejected', readBack.refusal).failure;
  return isSet
    ? undefined
    : new PosternError('outcome_unknown', 'It was not tried, as an earlier field ended the call.').failure;
}

function remarksOn({ ref, readBack, isRestored, failure }: Field): string[] {
  const { holds, remark } = readBack ?? {};
  const given = isRestored ? 'has its earlier text again. Given the value, it ' : '';
  const lost = isRestored === false && 'could not be given its earlier text again';
  return [holds !== undefined && `${given}holds ${JSON.stringify(holds)}`, lost, remark, failure?.page].flatMap(
    (each) => (each ? `${ref} ${each}` : []),
  );
}

function pageOf(fields: Field[], changes?: string): string | undefined {
  return [...fields.flatMap(remarksOn), ...(changes ? [changes] : [])].join('\n') || undefined;
}

function errorOf(fields: Field[], { head, page }: Partial<InputReply> = {}): PosternError | undefined {
  const failed = fields.flatMap((field) => {
    const failure = failureIn(field);
    return failure ? [{ ref: field.ref, ...failure }] : [];
  });
  const [first] = failed;
  if (!first) return undefined;
  const landed = fields.filter((field) => !failureIn(field)).map(({ ref }) => ref);
  const tally = { landed, failed: failed.map(({ ref, error, message }) => ({ ref, error, message })) };
  const isOne = fields.length === 1;
  const message = isOne ? first.message : `${landed.length} of ${fields.length} fields landed. ${first.message}`;
  const details = { ...first.details, ...head, ...(!isOne && tally) };
  return new PosternError(first.error, message, { next: first.next, details, page: pageOf(fields, page) });
}

export async function fill(context: TabContext, args: Args<'fill'>, sequel?: Sequel): Promise<ReplyTo<'fill'>> {
  const fields: Field[] = args.fields.map(fieldOf);
  if (new Set(fields.map(({ ref }) => ref)).size < fields.length) {
    throw new PosternError('invalid_request', 'fields: each ref may be given once.', {
      next: 'To change several passages of one field, make a call for each.',
    });
  }
  await Promise.all(
    fields.map(async (field) =>
      Object.assign(field, { frame: await frameOfRef(context, field.ref).catch(noting(field)) }),
    ),
  );
  const located = fields.filter((field): field is Located => field.frame !== undefined);
  const frame = located[0]?.frame;
  if (!frame) throw errorOf(fields);
  if (located.some((field) => field.frame.origin !== frame.origin)) {
    throw new PosternError('invalid_request', 'These fields are in frames of different sites.', {
      next: 'Fill them with one call for each site.',
    });
  }
  const allowing = allowFields(context, located, fields, sequel);

  const act = async (_consent: unknown, watch: TabWatch): Promise<void> => {
    await setFields(context, watch, located);
    const last = located.findLast(({ isSet }) => isSet);
    if (last) await context.input.call(last.frame, 'commitField', last.ref).catch(() => undefined);
  };
  const { head, page } = await onceAllowed(context, frame, allowing, act, async (watch) => {
    await readFields(located, watch, sequel !== undefined);
    await restoreFields(context, located);
    const filled = fields.filter(({ readBack }) => readBack && !readBack.refusal).map(({ ref }) => ref);
    return sequel && filled.length === fields.length ? 'later' : { filled };
  });
  const error = errorOf(fields, { head, page });
  if (error) throw error;
  const unread = fields.filter(({ readBack }) => !readBack).map(({ ref }) => ref);
  const sizes = fields.flatMap(({ ref, readBack }) => (readBack?.replaced ? [[ref, readBack.replaced] as const] : []));
  const replaced = sizes.length > 0 && { replaced: Object.fromEntries(sizes) };
  return {
    head: { ...head, filled: fields.length, ...replaced, ...(unread.length > 0 && { unread }) },
    page: pageOf(fields, page),
  };
}
