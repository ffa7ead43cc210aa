import { failureOf } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { Payload } from '../../../actions/payload.ts';
import type { Settlement } from '../../../actions/wire/sends.ts';
import { onTab } from '../commands/on-tab.ts';
import { permit } from '../consent/authority.ts';
import type { TabContext } from '../context.ts';
import { ledger, type Seal } from './ledger.ts';
import { report, update } from './report.ts';
import { approvedSeal, endAttempt, markAttempt } from './rules.ts';
import { readBack, sealerOf } from './seal.ts';
import type { Attempt } from './sealer.ts';

/** What an error before the click means for a send, where its code would not say. */
const REASONS: Record<string, string> = {
  account_unknown: 'account_changed',
  browser_disconnected: 'interrupted',
  element_changed: 'draft_changed',
  invalid_request: 'draft_changed',
  profile_mismatch: 'draft_changed',
  stale_ref: 'draft_changed',
  tab_not_found: 'tab_closed',
};

/** And one after the click. */
const DOUBTS: Record<string, string> = {
  not_reachable: 'page_failed',
  site_not_allowed: 'page_left',
  tab_not_found: 'tab_closed',
  timeout: 'no_acknowledgement',
};

const running = new Map<string, Promise<void>>();

function notSent(reason: string): Settlement {
  return { outcome: 'not_sent', reason: REASONS[reason] ?? reason };
}

function accountOf(payload: Payload): string | undefined {
  return payload.type === 'SendExternal' ? payload.account : undefined;
}

function settlementOf(attempt: Attempt): Settlement {
  if (attempt.result === 'acknowledged') return { outcome: 'sent' };
  const reason = attempt.reason.slice(0, LIMITS.nameChars) || attempt.result;
  if (attempt.result === 'blocked') return notSent(reason);
  const appeared = attempt.appeared?.slice(0, LIMITS.phraseChars).toWellFormed();
  return { outcome: 'unknown', reason: DOUBTS[reason] ?? reason, appeared };
}

/** Checks the page against the seal, stores the marker, and only then activates. Never throws. */
async function attempt(id: string, seal: Seal): Promise<Settlement> {
  const { tab, agent, site, target, digest } = seal;
  let isMarked = false;
  let hadInput = false;

  async function activate(given: TabContext): Promise<Settlement> {
    const context = { ...given, beforeInput };
    function beforeInput(): void {
      // The tab's own origin is checked for every action; the seal may be in a frame of another.
      permit({ effect: 'send', agent, origin: site });
      given.beforeInput();
      hadInput ||= isMarked;
    }
    const reading = await readBack(context, target);
    if (accountOf(reading.payload) !== accountOf(seal.payload)) return notSent('account_changed');
    if (reading.digest !== digest) return notSent('draft_changed');
    const fire = await sealerOf(target).arm(context, target, reading);
    isMarked = await update((draft) => markAttempt(draft, id, digest));
    return isMarked ? settlementOf(await fire()) : notSent('not_approved');
  }

  return onTab({ tab, agent, effect: 'send', withinMs: LIMITS.callMs }, activate).catch((thrown: unknown) =>
    hadInput ? { outcome: 'unknown', reason: 'interrupted' } : notSent(failureOf(thrown, 'not_reachable').error),
  );
}

async function run(id: string, digest: string): Promise<void> {
  const seal = approvedSeal(ledger(), id, digest);
  const settlement = seal ? await attempt(id, seal) : notSent('not_approved');
  await update((draft, now) => endAttempt(draft, id, settlement, now));
  await report();
}

/** Activates a send if the owner approved it here, and reports the outcome. A repeat only joins the first. */
export function dispatch(id: string, digest: string): Promise<void> {
  const started = running.get(id) ?? run(id, digest).finally(() => running.delete(id));
  running.set(id, started);
  return started;
}
