import type { JournalEntry } from '../../../actions/journal.ts';
import { conjugated, deedOf } from '../../shared/deed-words.ts';

export type ActivityEntry = JournalEntry & { deed?: string };

/** One thing that was done. Without `agent`, the owner did it. */
export interface Row {
  at: number;
  agent?: string;
  site?: string;
  /** What follows the doer's name. */
  words: string;
  /** How often in a row. */
  times: number;
  /** Why an agent was let. */
  ground?: string;
  /** Unless it simply worked. */
  tag?: { label: string; tone: string };
}

/** Calls that only look. A run of them is one row. */
const LOOKING = new Set(['snapshot', 'read', 'screenshot', 'wait', 'scroll', 'tabs']);

const SWITCHES: Record<string, string> = {
  enabled: 'Enabled',
  pageControl: 'Allow page control',
  sending: 'Allow sending',
  readingFiles: 'Allow reading files',
};

const GROUNDS: Record<string, string> = {
  'allow: hour grant': 'under an hour grant',
};

function spaced(code: string): string {
  return code.replaceAll('_', ' ');
}

function ownersDeed({ action, agent = 'an agent', decision = '' }: JournalEntry): string | undefined {
  const [first = '', second = ''] = decision.split(' ');
  const deeds: Record<string, string> = {
    allow_site:
      { 'deny: owner': 'declined the site', 'allow: owner': 'allowed the site' }[decision] ??
      'allowed reading for 1 hour',
    remove_site: second === 'lapsed' ? 'let the hour lapse' : 'removed the site',
    set_mode: `set the mode to ${second}`,
    set_switch: `turned "${SWITCHES[first] ?? first}" ${second}`,
    set_development: `turned "Development site" ${decision}`,
    share_tab: 'shared a tab',
    hand_tab: `handed a tab to ${agent}`,
    take_back_tab: `took a tab back from ${agent}`,
    remove_grant: `revoked the grant of ${agent}`,
    confirm_profile: "accepted the site's profile",
    import_profile: `imported the ${decision}`,
    remove_profile: `removed the ${decision}`,
    mend_profile: `mended the ${decision}`,
    forget_control: 'stopped always allowing a control',
    mark_look_up: 'marked a request as a look-up',
    forget_look_up: 'took the mark off a look-up',
    send_page: 'sent a page',
    start_copilot: `started ${agent}`,
    pause: 'paused Postern',
    site_check: 'checked the site',
  };
  if (Object.hasOwn(deeds, action)) return deeds[action];
  if (decision === 'allow: always') return 'chose to always allow a control';
  return decision === 'allow: hour' ? `allowed ${agent} for 1 hour` : undefined;
}

function agentsDeed({
  action,
  outcome,
  decision = '',
  deed = deedOf(action),
}: ActivityEntry): Pick<Row, 'words' | 'tag'> {
  const asked = (label: string, tone: string): Pick<Row, 'words' | 'tag'> => ({
    words: `asked to ${deed}`,
    tag: { label, tone },
  });
  if (outcome === undefined) return { words: `is ${conjugated(deed, 'progressive')}` };
  if (outcome === 'ok') return { words: conjugated(deed, 'past') };
  if (outcome === 'sent') return { words: conjugated(deed, 'past'), tag: { label: 'sent', tone: 'good' } };
  if (outcome === 'denied' || decision === 'deny: owner') return asked('you denied it', '');
  if (outcome === 'approval_pending') return asked('not done: it had to wait for you', 'warn');
  if (outcome === 'pending') return asked('waiting for you', 'warn');
  if (outcome === 'dispatched') return asked('on its way', 'warn');
  return {
    words: `tried to ${deed}`,
    tag: { label: spaced(outcome), tone: outcome.includes('unknown') ? 'warn' : 'bad' },
  };
}

/** Both are newest first. A send's entries make one row, and so do a request, its answer and the call that picks that up. */
export function rowsOf(entries: ActivityEntry[]): Row[] {
  const rows: Row[] = [];
  const sends = new Set<string>();
  const latest = new Map<string | undefined, { entry: ActivityEntry; row: Row }>();
  const nextChange = new Map<string | undefined, ActivityEntry>();
  for (const entry of entries) {
    const { at, agent, site, action, grant = '', decision = '', outcome } = entry;
    const owners = ownersDeed(entry);
    if (owners) rows.push({ at, site, words: owners, times: 1 });
    if (owners || action.endsWith('_request') || sends.has(grant)) continue;
    if (action === 'send' && grant) sends.add(grant);
    const [later, repeat] = [latest.get(agent), nextChange.get(agent)];
    if (outcome === 'approval_pending' && repeat?.action === action && repeat.deed === entry.deed) continue;
    const isLook = (each: ActivityEntry): boolean => LOOKING.has(each.action) && each.outcome === 'ok';
    if (later && isLook(entry) && isLook(later.entry) && (!site || !later.row.site || site === later.row.site)) {
      const words = later.entry.action === action ? later.row.words : 'looked at the page';
      Object.assign(later.row, { words, times: later.row.times + 1, site: later.row.site ?? site });
      continue;
    }
    const row = { at, agent, site, times: 1, ...agentsDeed(entry), ground: GROUNDS[decision] };
    rows.push(row);
    latest.set(agent, { entry, row });
    if (!LOOKING.has(action)) nextChange.set(agent, entry);
  }
  return rows;
}
