// The report of a site check, which holds nothing of the page.
import type { SiteProfile } from '../../../actions/profile.ts';
import { VERSION } from '../../../actions/version.ts';
import type { HookCheck, SiteReport } from '../../../actions/wire/site-check.ts';
import type { Findings } from '../../shared/page-calls/sites.ts';
import { BUILT_IN_PROFILES } from '../../shared/sites/built-in.ts';

const CONCLUSIONS: Record<SiteReport['verdict'], string> = {
  fits: 'The profile fits this page. Only a real send can test the acknowledgement.',
  partial: 'Nothing is broken so far. Open a composer and check again to test the rest.',
  broken:
    'The profile does not fit this page. See the lines marked "broken". "Teach this site" in the popup can mend most.',
  no_profile: 'No profile is bound to this site or recognises this page.',
};

/** A list of controls has dozens of selectors, most of them for other pages, so it gets one line. */
function withListsJoined(checks: HookCheck[]): HookCheck[] {
  const lists = Map.groupBy(checks, ({ hook }) => /^controls\.\w+/.exec(hook)?.[0] ?? hook);
  return [...lists].flatMap(([hook, members]): HookCheck[] => {
    if (!hook.startsWith('controls.')) return members;
    const idle = members.flatMap(({ status }, index) => (status === 'fits' ? [] : `[${index}]`));
    const matching = members.length - idle.length;
    const note = `${matching} of ${members.length} selectors match${matching && idle.length ? `; not ${idle.join(' ')}` : ''}.`;
    return [{ hook, status: matching > 0 ? 'fits' : 'absent', note }];
  });
}

function textOf({ site, profile, verdict, hooks }: Omit<SiteReport, 'text'>): string {
  const chrome = /Chrome\/(\d+)/.exec(navigator.userAgent)?.[1];
  const width = Math.max(0, ...hooks.map(({ hook }) => hook.length));
  const rows = hooks.map(({ hook, status, note }) => `${status.padEnd(6)}  ${hook.padEnd(width)}  ${note}`);
  const heading = [
    `Postern ${VERSION} in Chrome ${chrome}`,
    `Site: ${site}`,
    ...(profile ? [`Profile: ${profile.name} (${profile.source})`] : []),
  ];
  return [heading.join('\n'), rows.join('\n'), CONCLUSIONS[verdict]].filter(Boolean).join('\n\n');
}

export function reportOf(origin: string, checked?: Findings & { profile: SiteProfile; source?: string }): SiteReport {
  const site = BUILT_IN_PROFILES.some(({ origins }) => origins.includes(origin)) ? origin : '(address left out)';
  // A taught profile is named after its site.
  const isNamed = checked !== undefined && !checked.profile.id.startsWith('taught-');
  const { id, name } = isNamed ? checked.profile : { id: 'taught', name: 'Taught' };
  const hooks = withListsJoined(checked?.checks ?? []);
  const isBroken = hooks.some(({ status }) => status === 'broken');
  const report: Omit<SiteReport, 'text'> = {
    site,
    profile: checked && { id, name, source: checked.source ?? 'imported' },
    verdict: !checked ? 'no_profile' : isBroken ? 'broken' : checked.hasComposer ? 'fits' : 'partial',
    hooks,
  };
  return { ...report, text: textOf(report) };
}
