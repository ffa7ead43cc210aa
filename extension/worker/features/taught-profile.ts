// Makes a profile of what the owner showed. Whatever they did not show asks, or is refused.
import type { AddressRule, Fallbacks, SiteProfile } from '../../../actions/profile.ts';
import type { Pointed, Press, Row, SentByHand } from '../../shared/page-calls/teaching.ts';
import { hookAt } from '../../shared/sites/fallbacks.ts';
import { KEPT_PER_HOOK } from '../../shared/sites/overlay.ts';
import { literal } from '../../shared/sites/patterns.ts';
import { sendKeyOf } from '../../shared/sites/send-key.ts';

export interface Shown {
  /** Where the teaching began. */
  address: string;
  sent: SentByHand;
  account: Pointed;
  conversation?: Pointed;
  row?: Row;
  reply?: Press;
  /** What an earlier teaching learnt in another kind of conversation. */
  elsewhere?: Fallbacks;
}

export const COMMAND = { pattern: '^[\\s\\p{Cf}]*/', reason: 'starts with "/", which this site may run as a command' };
const LINES = { pattern: '[\\n\\r]', reason: 'has several lines, which this site may send as several messages' };
const ID_CHARS = 40;
const LONGEST_PATTERN = 200;

function idFor(origin: string): string {
  const slug = new URL(origin).host.toLowerCase().replace(/[^a-z0-9]+/g, '-');
  return `taught-${slug.slice('taught-'.length - ID_CHARS)}`;
}

function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/** Just this page, with or without each of its parameters. */
function ruleFor({ pathname, searchParams }: URL): AddressRule[] {
  const query = [...searchParams].map(([name, value]) => [name, `(${literal(value)})?`] as const);
  const isPlain = [pathname, ...query.flat()].every((part) => part.length > 0 && part.length < LONGEST_PATTERN);
  return isPlain ? [{ path: literal(pathname), ...(query.length > 0 && { query: Object.fromEntries(query) }) }] : [];
}

/** A refusal goes once a message of its kind has come back whole, now or in an earlier teaching of the same composer. */
function refusalsFor({ sent, row }: Shown, earlier: SiteProfile | undefined): (typeof LINES)[] {
  const before = earlier?.composer.body;
  const stood = ({ pattern }: typeof LINES): boolean =>
    before?.editor !== sent.composer.body.editor || (before.refuse ?? []).some((each) => each.pattern === pattern);
  const isShownSafe = ({ pattern }: typeof LINES): boolean =>
    row?.isWhole === true && new RegExp(pattern, 'u').test(sent.text.trimEnd());
  return [COMMAND, LINES].filter((refusal) => stood(refusal) && !isShownSafe(refusal));
}

/** A key has no fallback, since a seal says how it is sent. */
function withFallbacks(profile: SiteProfile, elsewhere: Fallbacks): SiteProfile {
  const entries = Object.entries(elsewhere).flatMap(([name, finders]) => {
    const others = distinct([hookAt(profile, name), ...finders]).slice(1, KEPT_PER_HOOK + 1);
    return others.length === 0 || (name === 'composer.send' && sendKeyOf(profile)) ? [] : [[name, others]];
  });
  return entries.length > 0 ? { ...profile, fallbacks: Object.fromEntries(entries) } : profile;
}

/** `earlier` is the owner's own profile for this site, which this one replaces. What was not shown again stays. */
export function taughtProfile(shown: Shown, earlier?: SiteProfile): SiteProfile {
  const { address, sent, account, conversation, row, reply, elsewhere = {} } = shown;
  const { origin, host } = new URL(address);
  const opener = sent.kind === 'mail' ? sent.opener : undefined;
  const acknowledgement = row?.hooks ?? sent.notice?.hooks;
  if (!acknowledgement) throw new Error('Postern saw nothing on the page that says that the message was sent.');
  const pages = [origin, address, account.page ?? origin].flatMap((page) => ruleFor(new URL(page, origin)));
  const refuse = [...(sent.kind === 'chat' ? refusalsFor(shown, earlier) : []), ...(sent.composer.body.refuse ?? [])];
  const controls = earlier?.controls ?? { browsing: [], housekeeping: [], sending: [] };
  const openers = [opener, reply].flatMap((press) => press?.selector ?? []);
  const profile: SiteProfile = {
    version: 1,
    id: earlier?.id ?? idFor(origin),
    name: earlier?.name ?? host,
    origins: earlier?.origins ?? [origin],
    account: { page: account.page, parts: [[account.hook]] },
    open: (opener ?? reply ?? earlier?.open) && {
      ...earlier?.open,
      ...(opener && { new: opener.go ? { go: opener.go } : { click: [opener.selector] } }),
      ...(reply && { reply: { click: [reply.selector] } }),
    },
    composer: {
      ...sent.composer,
      channel: conversation?.hook,
      body: { ...sent.composer.body, refuse },
    },
    acknowledgement,
    controls: { ...controls, browsing: distinct([...controls.browsing, ...openers]) },
    addresses: { ...earlier?.addresses, showing: distinct([...(earlier?.addresses?.showing ?? []), ...pages]) },
  };
  return withFallbacks(profile, elsewhere);
}
