// The whole policy: a request and the time give allow, ask or deny. Both the bridge and the extension ask it.
import type { Effect } from '../actions/action.ts';
import type { ErrorCode } from '../actions/errors.ts';
import { PosternError } from '../actions/errors.ts';
import type { ControlClass, Policy, Risk, Site, Switches } from '../actions/policy.ts';
import type { AddressClass } from './addresses.ts';
import { isGuarded } from './guard.ts';

export interface AccessRequest {
  effect: Effect;
  agent: string;
  /** Where it would happen. Ignored when the effect is `none`. */
  origin: string;
  /** How the site's profile sorts the control. Only the extension sees the page, so the bridge leaves it out. */
  control?: ControlClass;
  /** A file's content would reach the agent. */
  readsFile?: boolean;
  /** The owner always allows this unknown control, and the page is one on which that counts. */
  isRemembered?: boolean;
  submitsPost?: boolean;
  mayPost?: boolean;
  plainly?: Risk['plainly'];
  /** The page has a way to write that cannot be stopped, such as an open WebSocket. */
  hasOpenChannel?: boolean;
  /** For a `move`: the address carries an anti-forgery token. */
  hasToken?: boolean;
  /** For a `move`: how the site's profile sorts the address. Only the extension has the profiles. */
  address?: AddressClass;
  /** A `move` through the tab's history, which may start anywhere. The extension judges where it would land. */
  throughHistory?: boolean;
  /** A send in this tab is waiting for the owner. */
  sendWaiting?: boolean;
  /** It could repeat a sealed submit that is not settled. */
  unsettledSubmit?: boolean;
}

export type Decision =
  /** `holdsForms` allows it only while no POST form can leave, and `holdsWrites` only while no write at all can. */
  | { verdict: 'allow'; reason: string; holdsForms?: true; holdsWrites?: true }
  /** `hour` says whether "Allow for 1 hour" would cover this. */
  | { verdict: 'ask'; reason: string; hour: boolean }
  | { verdict: 'deny'; reason: string; code: ErrorCode; next?: string };

const allow = (reason: string): Decision => ({ verdict: 'allow', reason });
const askEachTime = (reason: string): Decision => ({ verdict: 'ask', reason, hour: false });
const deny = (code: ErrorCode, reason: string, next?: string): Decision => ({ verdict: 'deny', code, reason, next });

/** The site with exactly this origin, unless it has lapsed. */
export function allowedSite(policy: Policy, origin: string, now: number): Site | undefined {
  return policy.sites.find((site) => site.origin === origin && (site.until === undefined || now < site.until));
}

function refusalBySwitch(switches: Switches, { effect, readsFile }: AccessRequest): Decision | undefined {
  const { enabled, pageControl, sending, readingFiles } = switches;
  if (!enabled) return deny('disabled', '"Enabled" is off.');
  if (readsFile && !readingFiles) return deny('disabled', '"Allow reading files" is off.');
  if (effect === 'none' || effect === 'observe') return undefined;
  if (!pageControl) return deny('disabled', '"Allow page control" is off.');
  if (effect === 'send' && !sending) return deny('sending_disabled', '"Allow sending" is off.');
  return undefined;
}

function decideChange(policy: Policy, site: Site, request: AccessRequest, now: number): Decision {
  const { agent, control, submitsPost, mayPost, plainly, hasOpenChannel } = request;
  if (control === 'sending') return deny('send_requires_seal', 'This would send, so it needs a seal.');
  if (control === 'unknown' && request.isRemembered && !submitsPost)
    return { verdict: 'allow', reason: 'remembered control', holdsForms: true, holdsWrites: true };
  if (control === 'unknown') return askEachTime("unknown to the site's profile");
  if (control === 'browsing' && !site.gateOnly) return allow('browsing');
  if (site.mode === 'act') return allow('mode act');
  if (submitsPost) return askEachTime('submits a form');
  if (isGuarded(site)) {
    if (plainly === 'commits' || plainly === 'acts by link') return askEachTime(plainly);
    if (plainly === 'leads on' || !hasOpenChannel) return allow('mode guard');
  }
  if (mayPost) return askEachTime('may post');
  const granted = policy.grants.some(
    (grant) => grant.agent === agent && grant.origin === site.origin && now < grant.until,
  );
  if (granted) return { verdict: 'allow', reason: 'hour grant', holdsForms: true };
  return { verdict: 'ask', reason: isGuarded(site) ? 'open channel' : 'mode ask', hour: true };
}

function decideMove(site: Site, { address = 'showing', hasToken }: AccessRequest): Decision {
  const { mode, origin } = site;
  if (hasToken && isGuarded(site)) return askEachTime('acts by link');
  if (address === 'showing') return allow(`mode ${mode}`);
  if (mode !== 'read') return address === 'composing' ? allow('sends nothing') : askEachTime('an address that may act');
  const what =
    address === 'composing' ? 'opens a composer' : "is not one that the site's profile knows to only show things";
  const next = "Open one of the site's ordinary pages, or ask the owner to change the mode.";
  return deny('read_only', `${origin} is in mode "Read", and this address ${what}.`, next);
}

function decideBySettings(policy: Policy, request: AccessRequest, now: number): Decision {
  const { effect, origin } = request;
  const refusal = refusalBySwitch(policy.switches, request);
  if (refusal) return refusal;
  if (effect === 'none') return allow('touches no page');
  if (effect === 'move' && request.throughHistory) return allow('judged where it lands');

  const site = allowedSite(policy, origin, now);
  if (!site) return deny('site_not_allowed', `The owner has not allowed ${origin}.`);
  if (effect === 'observe') return allow(`mode ${site.mode}`);
  if (effect === 'move') return decideMove(site, request);
  if (site.mode === 'read') return deny('read_only', `${origin} is in mode "Read".`);
  if (effect === 'send') return askEachTime('every send is approved');
  if (effect === 'prepare') return allow('sends nothing');
  return decideChange(policy, site, request, now);
}

function refusalBySends({ effect, sendWaiting, unsettledSubmit }: AccessRequest): Decision | undefined {
  if (unsettledSubmit) return deny('unresolved_send', 'A sealed submit to the same target is not settled yet.');
  if (!sendWaiting) return undefined;
  const [which, next] =
    effect === 'send'
      ? ['Another', 'Wait for its outcome, or prepare this one in a tab of its own.']
      : ['A', 'Wait for it with `send`, work in another tab, or withdraw it with a new `draft` or `seal`.'];
  return deny('approval_pending', `${which} send in this tab is waiting for the owner.`, next);
}

/** A refusal is a `deny` decision, never an exception. */
export function decide(policy: Policy, request: AccessRequest, now: number): Decision {
  const decision = decideBySettings(policy, request, now);
  return decision.verdict === 'deny' ? decision : (refusalBySends(request) ?? decision);
}

/** As `decide`, but a refusal is thrown. */
export function permit(policy: Policy, request: AccessRequest, now: number): Exclude<Decision, { verdict: 'deny' }> {
  const decision = decide(policy, request, now);
  if (decision.verdict === 'deny') throw new PosternError(decision.code, decision.reason, { next: decision.next });
  return decision;
}
