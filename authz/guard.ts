// "Guard": which requests may leave a tab, and which controls plainly commit.
import type { Site } from '../actions/policy.ts';
import type { Write } from './request-fields.ts';
import { isGraphqlQuery } from './writes.ts';

/** A site with a profile keeps its gate, and is then as under "Ask". */
export function isGuarded(site: Site | undefined): boolean {
  return site?.mode === 'guard' && site.profile === undefined;
}

/** Whether the owner's choice for a site has replaced its guard. Taking a site away frees no write. */
export function endsGuard(site: Site | undefined): boolean {
  return site !== undefined && site.mode !== 'read' && !isGuarded(site);
}

/** What is known around a write as it leaves. */
export interface Circumstances {
  /** The owner has marked its kind as a look-up. */
  isMarked: boolean;
  /** The agent's input that it answers. Absent for what the page does by itself. */
  input?: 'free' | 'allowed';
  /** A card showed it, the owner allowed it, and it has not left since. */
  isShown: boolean;
}

const TELEMETRY = /(^|[\W_])(analytics|telemetry|metrics|track(ing)?|collect|beacon|stats|rum)([\W_]|$)/i;

export function isTelemetry(url: string): boolean {
  return TELEMETRY.test(new URL(url).pathname);
}

/** `spend` uses up the owner's answer. `ask` stops it and raises a card, and `stop` only lists it. */
export function judgeWrite(
  write: Write,
  { isMarked, input, isShown }: Circumstances,
): 'pass' | 'spend' | 'ask' | 'stop' {
  if (isMarked || isGraphqlQuery(write)) return 'pass';
  if (!input) return 'stop';
  if (isShown) return 'spend';
  if (input === 'allowed') return 'pass';
  // Many pages report each click. "/tracks/5" may be a song, though, so only a POST is taken for a report.
  const isReport = write.type === 'CSPViolationReport' || (write.method === 'POST' && isTelemetry(write.url));
  return isReport ? 'stop' : 'ask';
}

const COMMITTING =
  /^(save|send|submit|post|publish|update|create|comment|reply|pay|buy|order|place|confirm|book|commit|sign (in|up))\b/i;
const HARMLESS =
  /^(cancel|close|back|clear|reset|discard|preview|search|find|filter|show|hide|more|next|add|edit|attach|copy|help)\b/i;

/** What the page says of a button. */
export interface ButtonFacts {
  name: string;
  /** An agent has filled a field that goes with it, other than a search box. */
  hasFilledFields: boolean;
  /** It opens, folds or switches something, by its own account. */
  isWidget: boolean;
  /** It submits its form, or is the only button that follows its fields. */
  isDefault: boolean;
}

/** Whether a button plainly commits what was filled. A wrong "no" is safe: the write is then stopped as it leaves. */
export function commitsFields({ name, hasFilledFields, isWidget, isDefault }: ButtonFacts): boolean {
  return hasFilledFields && !isWidget && (COMMITTING.test(name) || (isDefault && !HARMLESS.test(name)));
}
