import type { JournalEntry } from '../../../actions/journal.ts';

/** A journal entry in plain words. Without `agent`, the deed is the owner's. */
export interface Told {
  agent?: string;
  deed: string;
  /** Why an agent was let. */
  ground?: string;
}

const SWITCHES: Record<string, string> = {
  enabled: 'Enabled',
  pageControl: 'Allow page control',
  sending: 'Allow sending',
};

const GROUNDS: Record<string, string> = {
  'allow: mode act': 'by Act mode',
  'allow: hour grant': 'by an hour grant',
  'allow: owner': 'you approved',
  'deny: owner': 'you denied',
};

function spaced(code: string): string {
  return code.replaceAll('_', ' ');
}

function answerTo(agent: string, decision: string): string {
  if (decision.startsWith('deny')) return `denied a request from ${agent}`;
  return decision === 'allow: hour' ? `allowed ${agent} for 1 hour` : `allowed a request from ${agent}`;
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
    send_page: 'sent a page',
    start_copilot: `started ${agent}`,
    pause: 'paused Postern',
    site_check: 'checked the site',
  };
  if (Object.hasOwn(deeds, action)) return deeds[action];
  return action.endsWith('_request') ? answerTo(agent, decision) : undefined;
}

export function tell(entry: JournalEntry): Told {
  const deed = ownersDeed(entry);
  if (deed) return { deed };
  const { agent, action, decision = '' } = entry;
  return { agent, deed: spaced(action), ground: decision.startsWith('ask') ? 'you were asked' : GROUNDS[decision] };
}

export function outcomeTag(outcome: string): { label: string; tone: string } {
  if (outcome === 'ok' || outcome === 'sent') return { label: outcome === 'ok' ? 'done' : outcome, tone: 'good' };
  return { label: spaced(outcome), tone: /pending|dispatched|unknown/.test(outcome) ? 'warn' : 'bad' };
}
