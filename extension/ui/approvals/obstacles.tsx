import type { VNode } from 'preact';
import type { Switches } from '../../../actions/policy.ts';
import type { OwnerView, SendCard } from '../../shared/view.ts';
import { showPage } from '../common/chrome.ts';
import { attempt } from '../common/toast.tsx';
import { request } from '../common/worker.ts';

interface Obstacle {
  cause: string;
  remedy: string;
  mend(): Promise<void>;
}

const SWITCHES: [keyof Switches, cause: string, remedy: string][] = [
  ['enabled', 'Postern is switched off.', 'Turn Postern on'],
  ['pageControl', 'Page control is switched off.', 'Allow page control'],
  ['sending', 'Sending is switched off.', 'Allow sending'],
];

/** Why approving this send could only end in its not going. */
export function obstacleTo({ switches, sites }: OwnerView, { payload }: SendCard): Obstacle | undefined {
  const [name, cause, remedy] = SWITCHES.find(([each]) => !switches[each]) ?? [];
  if (name && cause && remedy) return { cause, remedy, mend: () => request('setSwitch', { name, on: true }) };
  const site = sites.find(({ origin }) => origin === payload.site);
  if (site && site.mode !== 'read') return undefined;
  const why = site ? 'This site is in mode "Read".' : 'This site is no longer allowed.';
  return { cause: why, remedy: 'Open the settings', mend: () => showPage('options.html') };
}

export function ObstacleNotice({ obstacle: { cause, remedy, mend } }: { obstacle: Obstacle }): VNode {
  return (
    <div class="notice warn row">
      <span class="grow">{cause} This cannot go until that changes.</span>
      <button type="button" onClick={() => attempt(mend())}>
        {remedy}
      </button>
    </div>
  );
}
