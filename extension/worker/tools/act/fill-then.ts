// `fill` with `activate` or `key`. Each step is checked as if it were a call of its own, and one card can ask for both.
import type { Args } from '../../../../actions/catalog.ts';
import { PosternError } from '../../../../actions/errors.ts';
import type { Reply } from '../../../../actions/reply.ts';
import { strictest } from '../../../../authz/controls.ts';
import { ENTER_PRESSES } from '../../../shared/page-calls/input.ts';
import type { Change, Preview, TabContext } from '../../core/context.ts';
import type { Frame } from '../../core/frame.ts';
import { frameOfRef } from '../../core/frames.ts';
import { changeOf, describeAction } from './describe-change.ts';
import { fill } from './fill.ts';
import { activate, press } from './gestures.ts';
import { previewOf } from './preview.ts';
import { bothSteps, fillFailed, refuseInterrupted, type SequelCall, sequelFailed } from './two-steps.ts';

/** Runs a step with all that a call of its own would go through. */
type RunStep = (step: () => Promise<Reply>) => Promise<Reply>;

/** The sequel as it would be with the call's fields left out. */
interface Ahead {
  change: Change;
  /** Undefined while it cannot be reached. */
  preview(): Promise<Preview | undefined>;
}

export function sequelOf({ fields, activate: ref, key }: Args<'fill'>): SequelCall | undefined {
  const last = fields.at(-1);
  if (key && last) return { action: 'press', args: { ref: last.ref, key } };
  return ref ? { action: 'activate', args: { ref } } : undefined;
}

async function describeAhead(context: TabContext, frame: Frame, call: SequelCall, aheadOf: string[]): Promise<Ahead> {
  const key = call.action === 'press' ? call.args.key : undefined;
  const interaction = key ? { key, isChord: false } : ('click' as const);
  const [action, facts] = await describeAction(context, frame, { ref: call.args.ref, interaction, aheadOf });
  const summary = key ? `press ${key} on ${facts.subject}` : `click ${facts.subject}`;
  return {
    change: changeOf(frame.origin, [facts], { summary, values: [] }),
    preview: () => previewOf(context, frame, action).catch(() => undefined),
  };
}

function termsOf({ origin, control, submits, mayPost }: Change, { summary, values }: Change, seen: Preview): string {
  const { link, typed } = seen.stake ?? {};
  return JSON.stringify([origin, control, submits, mayPost, summary, values, seen.binding, link, typed]);
}

/** Where the fields need no answer, the sequel asks by itself, with the page as they left it. */
async function joined(context: TabContext, fields: Change, { change, preview }: Ahead): Promise<Change> {
  context.wouldAsk(change);
  const seen = change.origin === fields.origin && context.wouldAsk(fields) && (await preview());
  if (!seen) return fields;
  const classes = [fields.control, change.control].filter((each) => each !== undefined);
  return {
    origin: fields.origin,
    control: classes.length > 0 ? strictest(classes) : undefined,
    submits: fields.submits?.method === 'POST' ? fields.submits : (change.submits ?? fields.submits),
    mayPost: fields.mayPost ?? change.mayPost,
    presses: change.presses,
    summary: `${fields.summary}, then ${change.summary}`,
    values: [
      ...fields.values,
      ...change.values.map(({ label, value }) => ({
        label: label === ENTER_PRESSES ? label : `${label} (unchanged)`,
        value,
      })),
    ],
    binding: `${fields.binding}\n${change.binding}`,
    sequel: termsOf(change, change, seen),
    async preview() {
      await fields.preview?.();
      return (await preview()) ?? seen;
    },
  };
}

export async function fillThen(
  context: TabContext,
  args: Args<'fill'>,
  call: SequelCall,
  run: RunStep,
): Promise<Reply> {
  const filled = args.fields.map(({ ref }) => ref);
  const [frame, ...frames] = await Promise.all([
    frameOfRef(context, call.args.ref),
    // `fill` says what is wrong with a field's ref.
    ...filled.map((ref) => frameOfRef(context, ref).catch(() => undefined)),
  ]);
  const holding = filled.filter((_ref, index) => frames[index]?.documentId === frame.documentId);
  const ahead = (): Promise<Ahead> => describeAhead(context, frame, call, holding);

  async function join(describing: Promise<Change>): Promise<Change> {
    const sequel = ahead();
    await Promise.allSettled([describing, sequel]);
    return joined(context, await describing, await sequel);
  }
  async function withTerms(change: Change): Promise<Change> {
    await Promise.all(filled.map((ref, index) => holding.includes(ref) || frames[index]?.call('requireValues', [ref])));
    async function terms(): Promise<string | undefined> {
      const now = await ahead();
      const seen = await now.preview();
      return seen && termsOf(change, now.change, seen);
    }
    return { ...change, terms };
  }
  function makeSequel(): Promise<Reply> {
    const step: TabContext = {
      ...context,
      authorize: (describe) => context.authorize(() => describe().then(withTerms), call),
    };
    return call.action === 'press'
      ? press(step, call.args, { filled, holding })
      : activate(step, call.args, { filled, holding });
  }

  // The operation words an abort by itself.
  const first = await run(() => fill(context, args, join)).catch((thrown: unknown) => {
    throw context.signal.aborted ? thrown : fillFailed(call, thrown, context.input.hasStarted);
  });
  refuseInterrupted(call, first);
  const second = await run(makeSequel).catch(async (thrown: unknown) => {
    if (context.signal.aborted) throw thrown;
    // Input that is held back says only that something had changed.
    const isHeldBack = thrown instanceof PosternError && thrown.code === 'element_changed';
    const loss = isHeldBack ? await frame.call('requireValues', holding).catch((found: unknown) => found) : undefined;
    throw sequelFailed(call, first, thrown, loss);
  });
  return bothSteps(first, second);
}
