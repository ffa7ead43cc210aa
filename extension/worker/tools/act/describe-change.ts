// Asks the page what an action would do, and puts that to `authorize` as one change.
import { strictest } from '../../../../authz/controls.ts';
import { isGuarded } from '../../../../authz/guard.ts';
import { mayAskOwner } from '../../../../authz/sites.ts';
import type { ActionFacts, ActionRequest, AllowedAction, SitePolicy } from '../../../shared/page-calls/input.ts';
import type { Change, TabContext } from '../../core/context.ts';
import type { Frame } from '../../core/frame.ts';
import { previewOf } from './preview.ts';

function sitePolicyOf(context: TabContext, frame: Frame, profile: SitePolicy['profile']): SitePolicy {
  const site = context.site(frame.origin);
  const mayAsk = profile !== undefined || mayAskOwner(site);
  return { profile, development: site?.development, mayAsk, isGuarded: isGuarded(site) };
}

/** Runs `describe` under the site's policy. Most sites have no profile, so it starts while the page is still asked that. */
export async function describeUnderPolicy<Result>(
  context: TabContext,
  frame: Frame,
  describe: (sitePolicy: SitePolicy) => Promise<Result>,
): Promise<{ sitePolicy: SitePolicy; answer: Result }> {
  const recognising = context.profileOf(frame);
  const plain = sitePolicyOf(context, frame, undefined);
  const early = context.site(frame.origin)?.profile ? undefined : describe(plain);
  early?.catch(() => undefined);
  const profile = await recognising;
  if (early && !profile) return { sitePolicy: plain, answer: await early };
  const sitePolicy = sitePolicyOf(context, frame, profile);
  return { sitePolicy, answer: await describe(sitePolicy) };
}

/** A point in an element, for the owner's card. */
export function pointValue(label: string, at: number[] | undefined): Change['values'] {
  const [across, down] = at?.map((share) => Math.round(share * 100)) ?? [];
  return at ? [{ label, value: `${across}% across, ${down}% down` }] : [];
}

/** One change out of all that it does to each of its elements. */
export function changeOf(origin: string, parts: ActionFacts[], shown: Pick<Change, 'summary' | 'values'>): Change {
  const classes = parts.flatMap(({ risk }) => risk.control ?? []);
  const submissions = parts.flatMap(({ risk }) => risk.submits ?? []);
  return {
    origin,
    control: classes.length > 0 ? strictest(classes) : undefined,
    submits: submissions.find(({ method }) => method === 'POST') ?? submissions[0],
    mayPost: parts.some(({ risk }) => risk.mayPost) || undefined,
    plainly: parts.length === 1 ? parts[0]?.risk.plainly : undefined,
    presses: parts.find(({ presses }) => presses)?.presses,
    memorable: parts.length === 1 ? parts[0]?.memorable : undefined,
    summary: shown.summary,
    values: [...shown.values, ...parts.flatMap(({ carried }) => carried)],
    binding: parts.map(({ binding }) => binding).join('\n'),
  };
}

export type GivenAction = Omit<ActionRequest, 'sitePolicy'>;

export async function describeAction<Given extends GivenAction>(
  context: TabContext,
  frame: Frame,
  given: Given,
): Promise<[AllowedAction & Given, ActionFacts]> {
  const ask = (sitePolicy: SitePolicy): Promise<ActionFacts> => frame.call('describeAction', { ...given, sitePolicy });
  const { sitePolicy, answer } = await describeUnderPolicy(context, frame, ask);
  return [{ ...given, sitePolicy, risk: answer.risk }, answer];
}

/** Returns once these may be done to their refs' elements, as one change. `phrase` words it for the owner. */
export async function allow<Given extends GivenAction>(
  context: TabContext,
  actions: [Frame, Given][],
  phrase: (...subjects: string[]) => string,
  values: Change['values'] = [],
): Promise<[AllowedAction & Given, ...AllowedAction[]]> {
  let allowed: (AllowedAction & Given)[] = [];
  await context.authorize(async () => {
    const described = await Promise.all(actions.map(([frame, given]) => describeAction(context, frame, given)));
    const parts = described.map(([, facts]) => facts);
    allowed = described.map(([action]) => action);
    const summary = phrase(...parts.map(({ subject }) => subject));
    const [[frame], action] = [actions[0] as [Frame, Given], allowed[0] as AllowedAction];
    return { ...changeOf(frame.origin, parts, { summary, values }), preview: () => previewOf(context, frame, action) };
  });
  return allowed as [AllowedAction & Given];
}
