import { strictest } from '../../../authz/strictest.ts';
import type { Allowed, Description, Intent, Terms } from '../../page/acting/intent.ts';
import type { Change, TabContext } from '../context.ts';
import type { Frame } from '../frames/frames.ts';
import { profileIn } from '../sites/recognise.ts';

export async function termsIn(context: TabContext, frame: Frame): Promise<Terms> {
  const profile = await profileIn(context, frame);
  const site = context.site(frame.origin);
  return { profile, development: site?.development, mayAsk: profile !== undefined || site?.mode !== 'act' };
}

/** One change out of all that it does to each of its elements. */
export function changeOf(origin: string, parts: Description[], shown: Pick<Change, 'summary' | 'values'>): Change {
  const classes = parts.flatMap(({ stakes }) => stakes.control ?? []);
  const submissions = parts.flatMap(({ stakes }) => stakes.submits ?? []);
  return {
    origin,
    control: classes.length > 0 ? strictest(classes) : undefined,
    submits: submissions.find(({ method }) => method === 'POST') ?? submissions[0],
    presses: parts.find(({ presses }) => presses)?.presses,
    summary: shown.summary,
    values: [...shown.values, ...parts.flatMap(({ carried }) => carried)],
    binding: parts.map(({ binding }) => binding).join('\n'),
  };
}

/** Returns once this may be done to the ref's element. `phrase` words it for the owner. */
export async function allow<Given extends Omit<Intent, 'terms'>>(
  context: TabContext,
  frame: Frame,
  given: Given,
  phrase: (subject: string) => string,
  values: Change['values'] = [],
): Promise<Allowed & Given> {
  let allowed!: Allowed & Given;
  await context.authorize(async () => {
    const intent = { ...given, terms: await termsIn(context, frame) };
    const description = await frame.call('describeIntent', intent);
    allowed = { ...intent, stakes: description.stakes };
    return changeOf(frame.origin, [description], { summary: phrase(`the ${description.subject}`), values });
  });
  return allowed;
}
