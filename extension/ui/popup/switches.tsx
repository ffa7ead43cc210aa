import type { VNode } from 'preact';
import type { Switches as SwitchStates } from '../../../actions/policy.ts';
import type { OwnerView } from '../../shared/view.ts';
import { Switch } from '../common/settings.tsx';
import { Sentence } from '../common/text.tsx';
import { request } from '../common/worker.ts';

function masterHint({ switches, paused }: OwnerView): string {
  if (switches.enabled) return 'Agents work in the tabs and sites you allow.';
  return paused ? 'Paused by `postern pause`. Turn on to resume.' : 'No agent can see or do anything.';
}

export function Switches({ view }: { view: OwnerView }): VNode {
  const { enabled, pageControl, sending, readingFiles } = view.switches;
  const toggle = (name: keyof SwitchStates, label: string, hint: string): VNode => (
    <Switch
      label={label}
      hint={<Sentence text={hint} />}
      on={view.switches[name] ?? false}
      save={(on) => request('setSwitch', { name, on })}
    />
  );
  return (
    <section class={`panel stack switches ${enabled ? '' : 'off'}`} aria-label="Switches">
      {toggle('enabled', 'Enabled', masterHint(view))}
      {toggle(
        'pageControl',
        'Allow page control',
        pageControl ? 'Agents can open, click and type.' : 'Agents can only look.',
      )}
      {toggle(
        'sending',
        'Allow sending',
        sending ? 'Each send still waits for your approval.' : 'Agents can draft, but not ask to send.',
      )}
      {toggle(
        'readingFiles',
        'Allow reading files',
        readingFiles ? 'Agents can download and read attachments.' : 'Agents cannot see inside files.',
      )}
    </section>
  );
}
