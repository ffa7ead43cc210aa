import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useId, useState } from 'preact/hooks';
import type { Mode, Site } from '../../../actions/policy.ts';
import { attempt } from './toast.tsx';
import { request } from './worker.ts';

const CATCH_UP_MS = 1000;

export const MODES: Record<Mode, { label: string; meaning: string }> = {
  read: { label: 'Read', meaning: 'Agents can look, and change nothing.' },
  ask: { label: 'Ask', meaning: 'Changes wait for your answer.' },
  guard: { label: 'Guard', meaning: 'Agents click and type freely. What would change something asks.' },
  act: { label: 'Act', meaning: 'Agents click and type without asking.' },
};

/** Shows the owner's choice at once, and the stored value again when saving has failed or the view has caught up. */
function useSetting<Value>(stored: Value, save: (value: Value) => Promise<void>): [Value, (value: Value) => void] {
  const [choice, setChoice] = useState<{ value: Value; isSaved: boolean }>();
  useEffect(() => {
    if (!choice?.isSaved) return undefined;
    const forget = (): void => setChoice((latest) => (latest === choice ? undefined : latest));
    const timer = setTimeout(forget, choice.value === stored ? 0 : CATCH_UP_MS);
    return () => clearTimeout(timer);
  }, [choice, stored]);

  async function choose(value: Value): Promise<void> {
    const made = { value, isSaved: false };
    setChoice(made);
    const outcome = (await attempt(save(value))) ? { value, isSaved: true } : undefined;
    setChoice((latest) => (latest === made ? outcome : latest));
  }
  return [choice ? choice.value : stored, choose];
}

interface SwitchProps {
  label: string;
  hint?: ComponentChildren;
  on: boolean;
  save(on: boolean): Promise<void>;
}

export function Switch({ label, hint, on, save }: SwitchProps): VNode {
  const id = useId();
  const [checked, choose] = useSetting(on, save);
  return (
    <div class="setting row">
      <div class="grow">
        <label for={id}>{label}</label>
        <p id={`${id}-hint`} class="hint">
          {hint}
        </p>
      </div>
      <input
        id={id}
        type="checkbox"
        role="switch"
        checked={checked}
        aria-checked={checked}
        aria-describedby={`${id}-hint`}
        onChange={(event) => choose(event.currentTarget.checked)}
      />
    </div>
  );
}

export function ModeSelect({ site, ...naming }: { site: Site; id?: string; 'aria-label'?: string }): VNode {
  const [mode, choose] = useSetting(site.mode, (chosen) => request('setMode', { origin: site.origin, mode: chosen }));
  return (
    <select {...naming} value={mode} onChange={(event) => choose(event.currentTarget.value as Mode)}>
      {Object.entries(MODES).map(([value, { label }]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
