import { strictest } from '../../../authz/strictest.ts';
import type { Allowed, Description, Intent, Terms } from '../../page/acting/intent.ts';
import type { Change, TabContext } from '../context.ts';
import type { Frame } from '../frames/frames.ts';
import { profileIn } from '../sites/recognise.ts';

function termsUnder(context: TabContext, frame: Frame, profile: Terms['profile']): Terms {
  const site = context.site(frame.origin);
  return { profile, development: site?.development, mayAsk: profile !== undefined || site?.mode !== 'act' };
}

/** Runs `describe` under the site's terms. Most sites have no profile, so it starts while the page is still asked that. */
export async function describeUnderTerms<Answer>(
  context: TabContext,
  frame: Frame,
  describe: (terms: Terms) => Promise<Answer>,
): Promise<{ terms: Terms; answer: Answer }> {
  const recognising = profileIn(context, frame);
  const plain = termsUnder(context, frame, undefined);
  const early = context.site(frame.origin)?.profile ? undefined : describe(plain);
  early?.catch(() => undefined);
  const profile = await recognising;
  if (early && !profile) return { terms: plain, answer: await early };
  const terms = termsUnder(context, frame, profile);
  return { terms, answer: await describe(terms) };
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
    const { terms, answer: description } = await describeUnderTerms(context, frame, (terms) =>
      frame.call('describeIntent', { ...given, terms }),
    );
    allowed = { ...given, terms, stakes: description.stakes };
    return changeOf(frame.origin, [description], { summary: phrase(`the ${description.subject}`), values });
  });
  return allowed;
}
