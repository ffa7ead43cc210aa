// The owner's consent to one operation, from the asking to the last input.
import type { Call } from '../../../actions/catalog.ts';
import { PosternError } from '../../../actions/errors.ts';
import { mayRepeatSend } from '../../../authz/around-sends.ts';
import type { AccessRequest, Decision } from '../../../authz/decide.ts';
import { isGuarded } from '../../../authz/guard.ts';
import { controlId } from '../state/remembered-controls.ts';
import type { State } from '../state/state.ts';
import { addressRequest } from './address-change.ts';
import type { Change, Preview, TabAccess } from './context.ts';
import { tryControl } from './control-trial.ts';
import { holdForms } from './form-hold.ts';
import type { Leave } from './guard-causes.ts';
import { armedGuard, guardOf, type TabGuard } from './tab-guard.ts';

/** Who waits for the owner. `open` asks before it has a tab. */
type Asker = TabAccess | (Pick<TabAccess, 'agent' | 'deadline' | 'signal'> & { tab?: undefined });

interface Judgement {
  request: AccessRequest;
  decision: Exclude<Decision, { verdict: 'deny' }>;
  control?: string;
}

function requestFor(
  state: State,
  agent: string,
  { origin, control, submits, mayPost, plainly, address }: Change,
): AccessRequest {
  if (address !== undefined) return addressRequest(state, agent, new URL(address));
  return {
    effect: 'change',
    agent,
    origin,
    control,
    mayPost,
    plainly,
    submitsPost: submits?.method.toUpperCase() === 'POST',
  };
}

/** A call whose form was once held back is known from then on to submit it. */
function withKnownSubmit(change: Change, { tab }: Asker, callKey: () => string): Change {
  const target = tab?.forms.targets.size ? tab.forms.targets.get(callKey()) : undefined;
  return tab && target ? { ...change, submits: { method: 'POST', target: tab.secrets.mask(target) } } : change;
}

/** A free click may take its own row away, so what a card would show of it is read first. */
async function beginUnder(
  guard: TabGuard,
  access: TabAccess,
  callKey: string,
  change: Change,
  leave: Leave,
): Promise<void> {
  const { origin, summary, values } = change;
  const { stake, control } = (leave === 'free' && (await change.preview?.())) || {};
  await guard.begin(
    access,
    { callKey, agent: access.agent, tab: access.tab.id, origin, summary, values, stake, control },
    leave,
  );
}

/** A repeat of the call has the same key, and so picks up the owner's answer. */
export function keyOf({ agent, tab }: TabAccess, call?: Call): () => string {
  return () => (call ? JSON.stringify([agent, tab.id, call]) : crypto.randomUUID());
}

export class Consent {
  #authorized?: { request: AccessRequest; byOwner: boolean };
  /** The next step, as the card that the owner answered showed it. */
  #sequel?: string;

  constructor(
    private readonly state: State,
    /** The operation as a whole, on its tab as that is now. */
    private readonly onTab: () => AccessRequest,
  ) {}

  async authorize(access: Asker, callKey: () => string, describe: () => Promise<Change>): Promise<void> {
    const { policy, requests } = this.state;
    const { agent, tab } = access;
    let preview: Preview | undefined;
    for (;;) {
      const change = withKnownSubmit(await describe(), access, callKey);
      const { origin, submits, summary, values } = change;
      const { remembered } = this.state.profiles;
      const guard = tab && change.address === undefined ? await armedGuard(this.state, tab, origin) : undefined;
      const channels = guard?.channels ?? [];
      const { request, decision, control } = this.#judge(agent, change, guard);
      const grant = async (): Promise<void> => {
        this.#authorized = { request, byOwner: true };
        this.#sequel = change.sequel;
        if (access.tab && guard) return beginUnder(guard, access, callKey(), change, 'allowed');
        await this.#prepare(access, callKey);
        return control && access.tab ? tryControl(this.state, access, control) : undefined;
      };
      const isMoot = (): boolean => JSON.stringify(policy.decide(request)) !== JSON.stringify(decision);
      if (decision.verdict === 'allow') {
        if (access.tab && (await guard?.writes.cards.awaitAnswer(callKey(), access, isMoot))) continue;
        this.#authorized = { request, byOwner: false };
        if (access.tab && guard) {
          const isFree = decision.holdsForms || isGuarded(policy.siteAt(origin));
          return beginUnder(guard, access, callKey(), change, isFree ? 'free' : 'allowed');
        }
        return this.#prepare(access, callKey, decision.holdsForms, decision.holdsWrites && control);
      }

      const agreed = this.#sequel;
      this.#sequel = undefined;
      if (agreed !== undefined && agreed === (await change.terms?.())) {
        requests.dropCall(callKey());
        return grant();
      }

      // The preview scrolls to the control, so the change is read again after it.
      if (change.preview && !preview) {
        preview = await change.preview().catch((refusal: unknown) => {
          if (!access.signal.aborted) requests.dropCall(callKey());
          throw refusal;
        });
        continue;
      }
      const binding = JSON.stringify([change, preview?.binding]);
      const picture = requests.isRaised(callKey(), binding) ? undefined : await preview?.picture();
      access.signal.throwIfAborted();
      const { reason, hour } = decision;
      const always = control && remembered.trials.get(control) ? change.memorable : undefined;
      const shown = { summary, values, submits, stake: preview?.stake, control: preview?.control, picture };
      const card = { kind: 'action', agent, tab: tab?.id, origin, reason, hour, always, channels, ...shown } as const;
      const asked = requests.raise(callKey(), card, binding);
      // An answer counts only if it was there before the page was last read.
      if (asked.answer === 'once' || asked.answer === 'hour') {
        requests.drop(asked);
        return grant();
      }
      await requests.waitForOwner(asked, access, isMoot);
      if (!asked.answer) requests.drop(asked);
      preview = undefined;
    }
  }

  wouldAsk({ agent, tab }: TabAccess, change: Change): boolean {
    return this.#judge(agent, change, guardOf(this.state, tab.chromeId)).decision.verdict === 'ask';
  }

  /** Throws unless input may go ahead at this instant. A frame's origin is judged as well as the tab's. */
  confirm(frameOrigin?: string): void {
    const { policy } = this.state;
    const onTab = this.onTab();
    policy.permit(onTab);
    if (frameOrigin !== undefined) policy.permit({ ...onTab, origin: frameOrigin });
    const { request = onTab, byOwner = false } = this.#authorized ?? {};
    if (policy.permit(request).verdict === 'ask' && request.effect === 'change' && !byOwner) {
      throw new PosternError('approval_pending', "This now needs the owner's answer.", {
        next: 'Repeat the same call to ask.',
      });
    }
  }

  /** Throws a refusal. `control` is the ID under which the owner may always allow it. */
  #judge(agent: string, change: Change, guard?: TabGuard): Judgement {
    const { policy, profiles, ledger } = this.state;
    const control = change.memorable && controlId(change.origin, change.memorable.key);
    const request = {
      ...requestFor(this.state, agent, change),
      isRemembered: control !== undefined && profiles.remembered.has(control),
      hasOpenChannel: Boolean(guard?.channels.length),
    };
    return {
      request,
      control,
      decision: policy.permit({ ...request, unsettledSubmit: mayRepeatSend(ledger.current, change) }),
    };
  }

  /** Puts the tab's form hold in place for input that rests on the hour or on a remembered `control`, and ends it for any other. */
  async #prepare(access: Asker, callKey: () => string, holdsForms = false, control?: string): Promise<void> {
    if (!access.tab) return;
    const { forms } = access.tab;
    // "Are you sure?" is part of the click that the owner allowed.
    if (holdsForms && forms.isByOwner && access.chromeTab.debugger.dialog) return;
    forms.isByOwner = this.#authorized?.byOwner;
    await forms.hold?.settled();
    if (holdsForms) await holdForms(this.state, access, callKey(), control);
    else await forms.hold?.end();
  }
}
